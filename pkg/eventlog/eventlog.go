// Package eventlog writes and reads the log from which reports are made: one JSON record a line, in one file a month.
//
// Call [Append] to write a record and [Read] to get them back.
// Records hold metadata only. Build their fields with [Hash] and [ModelName], and never from a prompt, a command,
// a path or a tool's output. Readers must ignore keys and kinds that they do not know.
//
// To add a kind, write a struct that embeds [Header], and add a row to kinds in records.go, whose comment says which
// fields a record may have. A kind that ds-route writes goes into RouteKinds in logfile/records.go instead, with an alias
// in this file. The tests write and read back every row. A new kind or key needs no new [Version].
//
// The part that ds-route links is the package logfile. This package has its types under the same names.
package eventlog

import "downshift/pkg/eventlog/logfile"

// Version is the "v" of every record.
const Version = logfile.Version

// OtherModel stands for a model name that may hold something private.
const OtherModel = logfile.OtherModel

// The verdicts of a Decision.
const (
	Down = logfile.Down
	Up   = logfile.Up
	Hold = logfile.Hold
)

type (
	// Record is a pointer to one of the log's record types.
	Record = logfile.Record
	// Header starts every record.
	Header = logfile.Header
	// Decision is what ds-route made of one call that starts a subagent.
	Decision = logfile.Decision
	// Launch says which subagent such a call started.
	Launch = logfile.Launch
	// Escalation is a subagent that went back up for the rest of its run.
	Escalation = logfile.Escalation
	// Usage is all that a subagent has used so far.
	Usage = logfile.Usage
	// SessionUsage is all that a session's main agent has used so far.
	SessionUsage = logfile.SessionUsage
	// Fault is a failure that reports must mention: unreadable settings, or usage that was not logged.
	Fault = logfile.Fault
)

// Append adds a record to this month's file.
func Append(r Record) error { return kinds.Append(r) }

// Later returns a function that appends the record, for a hook.Reply. A failure to log changes nothing else.
func Later(r Record) func() { return kinds.Later(r) }

// Encode returns a record's line, newline included. It returns nil for a type that is not one of the log's kinds.
func Encode(r Record) []byte { return kinds.Encode(r) }

// HeaderOf returns the header for a record of an agent session.
func HeaderOf(harness, session string) Header { return logfile.HeaderOf(harness, session) }

// Sum mixes ids into 64 evenly spread bits.
func Sum(ids ...string) uint64 { return logfile.Sum(ids...) }

// Hash is how the log names a session, a call or an agent. It returns "" when the last id is empty.
func Hash(ids ...string) string { return logfile.Hash(ids...) }

// ModelName returns a model's name if it looks like one, and otherwise OtherModel.
func ModelName(model string) string { return logfile.ModelName(model) }

// RuleName says in a few words what a guardrail's code stands for. It is "" for an unknown code.
func RuleName(code string) string { return logfile.RuleName(code) }
