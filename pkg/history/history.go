// Package history describes past sessions of an agent client, in terms that name no client.
//
// A [Source] reads one session at a time, and a [Ledger] makes each request count once. Package replay joins the two
// for a report, and package carry says what a text costs.
package history

import (
	"iter"
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/rawjson"
)

// Source is one client's transcripts.
type Source interface {
	// Dir is where the client keeps them, or "" when there is no home.
	Dir() string
	// Find lists the sessions under a folder that have changed since a time. One that another may have copied from
	// comes before that one.
	Find(dir string, since time.Time) (paths []string, skipped Skipped)
	// Read reads one of those sessions. It may be called for several at once.
	Read(path string) *Session
}

// Session is a conversation with its subagents.
type Session struct {
	ID string
	// Project is the directory in which it started.
	Project  string
	Main     *Agent
	Children []*Agent
	Spawns   []Spawn
	// Totals are the client's own sums of what the session has used, oldest first.
	Totals  []Total
	Files   int
	Skipped Skipped
}

// Agents returns the main agent and then the subagents.
func (s *Session) Agents() []*Agent { return append([]*Agent{s.Main}, s.Children...) }

// Agent is the main agent of a session, or a subagent.
type Agent struct {
	// ID, Type and Call are a subagent's: its id, the name of its kind, and the id of the call that started it.
	ID, Type, Call string
	// Description is the few words in which a subagent's task was summed up, where the client keeps them with the subagent.
	Description string
	// Started is the model on which the client says that it started a subagent, or "".
	Started string
	// Requests are the steps of its conversation, in order. Each carries what the one before it did.
	Requests []Request
	// Extra are the requests beside those: an advisor's, and those that only the client's totals show.
	Extra []Request
	// Texts is what its conversation is made of. Only a Source that says so fills it in.
	Texts []Text
	// Calls are a subagent's tool calls, in order. Only a Source that says so fills them in.
	Calls []Call
	// Partial is set when its usage comes from its parent's progress lines, which lack most output tokens.
	Partial bool
	// Finished is set when its last request ended its turn.
	Finished bool
}

// Counted yields the agent's requests that count, the extra ones included.
func (a *Agent) Counted() iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for _, r := range slices.Concat(a.Requests, a.Extra) {
			if r.Counts && !yield(r) {
				return
			}
		}
	}
}

// Counts reports whether one of the agent's Texts was first sent by a request that counts.
func (a *Agent) Counts(t Text) bool { return t.Next < len(a.Requests) && a.Requests[t.Next].Counts }

// Request is one call of a model. One with no Requests in its usage is the sum of several that only [Total]s show.
type Request struct {
	catalog.Usage
	ID   string
	Time time.Time
	// Compacted is set for the first request after a compaction.
	Compacted bool
	// Counts is unset for a request outside the period, and for a copy of another session's, as in a fork.
	Counts bool
}

// Prompt returns the number of tokens that the request sent.
func (r Request) Prompt() int64 { return r.Input + r.CacheRead + r.CacheWrite5m + r.CacheWrite1h }

// Spawn is a call that starts a subagent.
type Spawn struct {
	Call string
	Time time.Time
	// Payload is the event that a hook would have got for it.
	Payload rawjson.Object
	// Counts is as for a Request.
	Counts bool
}

// Call is one use of a tool.
type Call struct {
	// Request is the index of the agent's request that made it.
	Request int
	// File is the path that it changes, and Command the line that it runs. Most calls have neither.
	File, Command string
	// Failed is unset too where the transcript lacks its result.
	Failed bool
}

// TextKind is where a text of a conversation comes from.
type TextKind int

// The kinds of text. The model's own output is no Text: a Request has its size in tokens.
const (
	Prompt   TextKind = iota // what the user or the parent wrote
	Attached                 // what the client added, such as instructions and reminders
	FileRead
	CommandOutput
	OtherResult
)

// Text is something that was added to a conversation.
type Text struct {
	Kind TextKind
	// Size is the number of bytes that the model got.
	Size int
	// Next is the index of the first of the agent's Requests that carries it. It is past the last if none does.
	Next int
	// Tool is the name of the tool that gave a result, and Of what it was asked for: a command line or a path.
	Tool, Of string
	// Ranged is set when only some lines of a file were asked for, and Failed when the tool failed.
	Ranged, Failed bool
	// Preview is set when the client moved a big result to a file, and the model got only its start or a notice.
	Preview bool
	// Body is the text itself, if the Source was asked to keep it.
	Body string
}

// Skipped counts the lines and the Files that could not be read.
type Skipped struct {
	// TornLines are not JSON, and HugeLines are over the size limit.
	TornLines int `json:"torn_lines"`
	HugeLines int `json:"huge_lines"`
	// UnknownLines are of a type that this release does not know, which may have a cost.
	UnknownLines int `json:"unknown_lines"`
	Files        int `json:"files"`
}

// Add adds other counts to these.
func (s *Skipped) Add(other Skipped) {
	s.TornLines += other.TornLines
	s.HugeLines += other.HugeLines
	s.UnknownLines += other.UnknownLines
	s.Files += other.Files
}
