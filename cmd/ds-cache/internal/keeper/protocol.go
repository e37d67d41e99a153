package keeper

import "time"

// The kinds of event that the mod sends.
const (
	onRequest = "request" // the main agent's request was answered
	onDue     = "due"     // the wait that the last reply named is over
	onPinged  = "pinged"  // the ping that a reply asked for has ended
	onChanged = "changed" // the next request will not start as the last one did
)

// An instant is a time on the client's clock, in milliseconds since 1970.
type instant int64

func (t instant) add(d time.Duration) instant       { return t + instant(d.Milliseconds()) }
func (t instant) since(other instant) time.Duration { return time.Duration(t-other) * time.Millisecond }

// An event is what the mod sends. cache.js has the same types.
type event struct {
	Kind    string  `json:"cache_event"`
	Session string  `json:"session"`
	Now     instant `json:"now"`
	Client  client  `json:"client"`
	Request request `json:"request"`
	Ping    pinged  `json:"ping"`
	// Memory is that of the last reply. The mod keeps it unread, so no file is left behind for a session.
	Memory memory `json:"memory"`
}

// client is what the client says of the session now.
type client struct {
	Model string `json:"model"`
	TTL   string `json:"ttl"`
	// Turns counts the user's prompts and commands. It falls when they rewind the conversation.
	Turns    int  `json:"turns"`
	Fast     bool `json:"fast"`
	Thinking bool `json:"thinking"`
	// Status is "busy" while a turn or a background agent runs, "waiting" at a question to the user, or "idle".
	Status string `json:"status"`
	// ExpiresAt knows nothing of pings. It does know the client's requests beside the conversation, such as a recap.
	ExpiresAt instant `json:"expires_at"`
	// Rewritten is set from a compaction, or another change of old messages, until the next response.
	Rewritten bool `json:"rewritten"`
	// MissCauses are the client's reasons for its latest miss.
	MissCauses []string `json:"miss_causes"`
	// LimitsUsed has a percentage for each of a subscription's limits.
	LimitsUsed []float64 `json:"limits_used"`
}

func (c client) busy() bool { return c.Status == "busy" }

type request struct {
	SentAt instant `json:"sent_at"`
	// ExpiresAt is the client's, from just before the request.
	ExpiresAt instant `json:"expires_at"`
	Model     string  `json:"model"`
	Effort    string  `json:"effort"`
	Messages  int     `json:"messages"`
	HasText   bool    `json:"has_text"`
	Usage     usage   `json:"usage"`
}

type pinged struct {
	SentAt instant `json:"sent_at"`
	// Reason is why there was no text: "empty-reply", "api-error", "refused" by the client, or "aborted".
	Reason string `json:"reason"`
	// Cut is set if it was aborted because the session ended, and not at its timeout.
	Cut   bool  `json:"cut"`
	Usage usage `json:"usage"`
}

type usage struct {
	// Model is the one that answered.
	Model   string `json:"model"`
	Input   int64  `json:"input_tokens"`
	Output  int64  `json:"output_tokens"`
	Read    int64  `json:"cache_read_input_tokens"`
	Write   int64  `json:"cache_creation_input_tokens"`
	Write5m int64  `json:"ephemeral_5m_input_tokens"`
}

func (u usage) cached() int64 { return u.Read + u.Write }

// A reply has a wait, a ping or neither.
type reply struct {
	Memory memory `json:"memory,omitzero"`
	WaitMS int64  `json:"wait_ms,omitempty"`
	Ping   *order `json:"ping,omitempty"`
	// Notice is a line for the user, which the model does not get.
	Notice string `json:"notice,omitempty"`
}

// An order tells the mod to ping now.
type order struct {
	Prompt    string `json:"prompt"`
	TimeoutMS int64  `json:"timeout_ms"`
}
