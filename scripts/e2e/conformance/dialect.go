// Package conformance sends the same scenes to every hook binary, in the wire format of every client.
//
// Each client has one file here, which adds its Dialect to Dialects. No real client runs.
package conformance

import "downshift/scripts/e2e/world"

// A Scene is a moment in an agent's work, in no client's terms. One of its first four fields is set.
type Scene struct {
	Task    string // A subagent is about to start on this, in plain text, under a parent on a frontier model.
	Command string // This is about to run or, if there is Output, has run.
	Path    string // This file is about to be written with Text.
	Prompt  string // The user has typed this.

	Output, Text string
}

// An Outcome is what a client would make of a hook's reply. The zero Outcome changes nothing.
type Outcome struct {
	Model   string // the subagent's new model
	Command string // the new command
	Shown   string // what the model reads in place of the output or the prompt
	Verdict string // "ask" or "deny"
	Reason  string
}

// A HookRun gives one event to the binary under test.
type HookRun func(event string) (stdout, stderr string, code int)

// A Dialect is a client's side of its wire format.
type Dialect struct {
	// Package is the client's name in package.json, if "make e2e" runs the real client.
	Package string
	// Prepare writes the files of an account that has a model in every tier, and in which "go test" may be wrapped.
	Prepare func(w *world.World)
	// Play sends a scene as the client would, in one event or several, and reads the replies as the client would. It
	// fails the test on a reply that the client would reject.
	Play func(w *world.World, run HookRun, s Scene) Outcome
}

// Dialects has every client's dialect, by the client's name.
var Dialects = map[string]Dialect{}
