package hook

import "downshift/pkg/catalog"

// Watch is all that ds-route needs to know of a running subagent. The plugin keeps it unread and sends it with each
// Step, so nothing about a subagent is kept on disk.
type Watch struct {
	// Spawn is the log's name for the spawn.
	Spawn string `json:"spawn"`
	// Model is the name under which the subagent runs, and Tier that of the model for which the name stands.
	Model string       `json:"model"`
	Tier  catalog.Tier `json:"tier"`
	// Parent is its parent's model.
	Parent string `json:"parent"`
	// Targets has the name under which the harness and the user's rules let it run on each tier up to the parent's, or "".
	Targets [catalog.Frontier + 1]string `json:"targets"`
	// Original is the model from which it was moved down. Without one, only a floor for a file sends it up.
	Original string `json:"original,omitempty"`
	// Lookup is set when its task was taken for a lookup.
	Lookup bool `json:"lookup,omitempty"`
}

// Step is a watched subagent before one of its requests, or with the response in hand and not yet executed.
type Step struct {
	Watch Watch
	// Requests counts those of its run that were answered, and FailedCalls its last tool calls in a row that failed.
	Requests, FailedCalls int64
	// Cached is the number of tokens that its last executed request left in the cache.
	Cached int64

	// Failed is set when the request got no answer, or a refusal.
	Failed bool
	// Usage is that of the response.
	Usage catalog.Usage
	// Files are the absolute paths that the response is about to change, and Commands the lines that it is about to run.
	Files, Commands []string
}
