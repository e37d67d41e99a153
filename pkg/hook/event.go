// Package hook describes what an agent client tells a hook and what the hook answers, in terms that name no client.
//
// A binary supplies a func([Event]) [Reply] and hands it to [Runner.Run], which keeps the promise that a fault
// costs an optimisation and never the task.
package hook

import (
	"iter"

	"downshift/pkg/catalog"
	"downshift/pkg/rawjson"
)

// Kind is the moment at which an event fires.
type Kind int

// The kinds of event. A binary answers Other with the zero Reply.
const (
	Other Kind = iota
	BeforeTool
	AfterTool
	SubagentStop
	SessionStart
	SessionEnd
	BeforeCompaction
	// Prompt is what the user typed. It can be stopped but not changed.
	Prompt

	// The rest come only through a plugin inside the client.

	// ToolCalled is before the harness has checked a call's input.
	ToolCalled
	// ToolRuns is after the rules, the user and any review have passed the call.
	ToolRuns
	// Context is any text on its way to the model. A client whose hooks can change a prompt gives that as one, with no plugin.
	Context
	// ChildStep is a subagent that ds-route watches, at one of its requests.
	ChildStep
)

// Cause is why a session starts or ends. Any other is an ordinary start or exit.
type Cause string

// The causes that matter.
const (
	Resumed   Cause = "resume"
	Compacted Cause = "compact" // the model has lost most of what it was told
	Cleared   Cause = "clear"
)

// Event is one call of a hook.
//
// An Event is safe to use as a Wire decodes it: every function in it can be called, and none changes anything. The
// fields Spawn, Shell, Change, Patch, Step and Spending are nil where they do not apply. Which fields are set depends on Kind:
//
//	every kind                 Harness, Can, Bridged, Claimed, Session, Agent, Owner, Dir, Root, Project, Model, Effort
//	BeforeTool                 Tool, Call, Texts, Attended, Final, Reviewed, and one of Spawn, Shell, Change and Patch
//	ToolCalled, ToolRuns       Tool, Call, Texts, and Shell or Change
//	AfterTool                  as BeforeTool, and Result, FailureSize, CanRun and Spawn.Started
//	SubagentStop               Spending; a client that has no such event sets it at the AfterTool of the spawn
//	SessionStart               Cause, CanRun
//	SessionEnd                 Cause, Spending
//	Prompt                     Texts
//	Context                    Texts, Quiet, Opening
//	ChildStep                  Step
//
// A client leaves out what it does not say. Give a new need a small struct of its own, as Spawn and Shell have, and
// not another flag.
type Event struct {
	Kind Kind
	// Harness names the client, for the log. No decision reads it.
	Harness string
	// Can is what that client lets a hook do.
	Can Capabilities
	// Attended is set when a client that cannot always ask the user can do so for this call. It turns Can.Ask on.
	Attended bool
	// Bridged is set when the event came through our plugin inside the client and not from a command hook.
	Bridged bool
	// Final is set when this BeforeTool is our plugin's last chance to change the call, because the client has no
	// ToolRuns event. The user's rules are then checked against the changed call.
	Final bool
	// Claimed reports whether the named binary must ignore this event, because it gets the same call in another one.
	// For example, our plugin will bring a call that has reached the command hook first.
	Claimed func(binary string) bool
	// Reviewed is set where a rewrite costs another request: a model reviews each call, or must send it again.
	Reviewed bool

	Session string
	Agent   string // a subagent's id, or "" for the main agent
	Call    string // the tool call's id
	// Owner is the process id of the client, or 0.
	Owner int
	// Cause is why a session starts or ends.
	Cause Cause
	// Quiet is set for a Context whose reply cannot carry a Note.
	Quiet bool
	// Opening is set for the context that the client attaches to an agent's first message.
	Opening bool
	// Dir is the directory in which the call runs.
	Dir string
	// Root is the directory in which the session started, or "" if the client does not say.
	Root string
	// Project is the directory whose policy governs the call: Dir, or the project's root if the agent has left it.
	Project string

	// Model and Effort are those of the agent that makes the call.
	Model  string
	Effort catalog.Effort

	Tool Tool
	// Texts returns the strings of a tool's input before the call, and those of its result after the call. For a
	// Prompt or a Context it returns the text itself.
	Texts func() []Text
	// Change is set when the tool writes one file, and Patch when it takes a patch. [Event.Changes] returns either.
	Change *FileChange
	Patch  []FileChange
	// Spawn is set when the tool starts a subagent.
	Spawn *Spawn
	// Step is what a watched subagent has done, or is about to do.
	Step *Step
	// Shell is set when the tool runs a command line.
	Shell *Shell
	// PowerShell is the command line if PowerShell runs it. A tool that runs nothing else has no Shell, whose readers expect POSIX.
	PowerShell string
	// Result returns nil unless this is after a tool whose result the reply can replace.
	Result func() *Result
	// FailureSize is the size of a failed tool's text, which may not be replaceable.
	FailureSize func() int
	// CanRun reports whether the agent has a shell in which no rule stops a command or asks about it.
	CanRun func(command string) bool
	// Spending reads from the client's transcripts what the agents that have ended used.
	Spending iter.Seq[Spending]
	// Commit is called before a change that cannot be taken back. If it is true, the deadline waits for the reply. If it
	// is false, a fault has been answered already, and the change must not be made.
	Commit func() bool

	// Partial is set for a Fallback's event of which parts are missing, such as its long texts.
	Partial bool
	// Payload is the event as it arrived, from which a Wire builds its reply. No decision reads it.
	Payload rawjson.Object
}

// Readable reports whether the event arrived as JSON. A Fallback gets one that is not when stdin had nothing usable.
func (e Event) Readable() bool { return e.Payload != nil }

// Changes returns the changes that the call would make to files.
func (e Event) Changes() []FileChange {
	if e.Change != nil {
		return []FileChange{*e.Change}
	}
	return e.Patch
}

// Complete returns the event with an empty answer for each function that is not set. A Wire ends its Decode with it.
// Shell and Spawn are completed in place.
func (e Event) Complete() Event {
	e.Can.Ask = e.Can.Ask || e.Attended
	if e.Claimed == nil {
		e.Claimed = func(string) bool { return false }
	}
	if e.Texts == nil {
		e.Texts = func() []Text { return nil }
	}
	if e.Result == nil {
		e.Result = func() *Result { return nil }
	}
	if e.FailureSize == nil {
		e.FailureSize = func() int { return 0 }
	}
	if e.CanRun == nil {
		e.CanRun = func(string) bool { return false }
	}
	if e.Commit == nil {
		e.Commit = func() bool { return true }
	}
	if e.Shell != nil && e.Shell.Rules == nil {
		e.Shell.Rules = func() Rules { return unknownRules{} }
	}
	if e.Spawn != nil && e.Spawn.Placement == nil {
		e.Spawn.Placement = func() Placement { return Placement{} }
	}
	return e
}
