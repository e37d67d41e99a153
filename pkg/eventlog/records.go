package eventlog

import (
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog/logfile"
)

// kinds lists every type of record. A record is a struct that embeds Header. Each of its other fields has a json tag
// with omitempty, and is a string, a bool, an int64 that is never negative, or a list of strings or of such structs.
var kinds = append(logfile.Kinds{
	{Name: "compaction", Record: &Compaction{}},
	{Name: "redaction", Record: &Redaction{}},
	{Name: "stash", Record: &Stash{}},
	{Name: "guard", Record: &Guard{}},
	{Name: "ping", Record: &Ping{}},
	{Name: "pause", Record: &Pause{}},
}, logfile.RouteKinds...)

// The ways in which ds-compact gets at a command's output.
const (
	Wrapped  = "wrapped"
	Filtered = "filtered"
)

// Compaction is one run of a known command. Its sizes are of what the reader would really have been shown.
// A run by a person or in CI has no Harness.
type Compaction struct {
	Header
	Call   string `json:"call,omitempty"`   // Hash(session, call), for a filtered result
	Family string `json:"family,omitempty"` // the output's format, such as "pytest"
	How    string `json:"how,omitempty"`    // Wrapped or Filtered
	Exit   int64  `json:"exit,omitempty"`   // the command's exit code
	Before int64  `json:"before,omitempty"` // bytes without ds-compact
	After  int64  `json:"after,omitempty"`  // bytes with it
	// Unmeasured is set, and both sizes are 0, when the output went through a program that we could not identify.
	Unmeasured bool `json:"unmeasured,omitempty"`
}

// Redaction is one event in which ds-redact did something.
type Redaction struct {
	Header
	// Secrets, Emails and IPs count the values that were hidden.
	Secrets int64 `json:"secrets,omitempty"`
	Emails  int64 `json:"emails,omitempty"`
	IPs     int64 `json:"ips,omitempty"`
	// Restored counts the placeholders that were turned back into their values.
	Restored int64 `json:"restored,omitempty"`
	// Refused is set when a call or a prompt was stopped, as when a placeholder could not be restored safely.
	Refused bool `json:"refused,omitempty"`
	// Withheld is set when a text was kept from the model, because redaction failed.
	Withheld bool `json:"withheld,omitempty"`
}

// The actions of a Stash record.
const (
	Stored    = "stored"    // a result was replaced by a summary
	Retrieved = "retrieved" // the agent read some of it back
	Guided    = "guided"    // guidance was added to a session
	Passed    = "passed"    // the store failed, and the result went through
)

// Stash is one thing that ds-stash did. The sum of Before less After, over all actions, is the net saving.
type Stash struct {
	Header
	Action string `json:"action,omitempty"` // one of the actions above
	Cause  string `json:"cause,omitempty"`  // why the store failed, such as "locked"
	Before int64  `json:"before,omitempty"` // bytes that the model would have read
	After  int64  `json:"after,omitempty"`  // bytes that it did read
}

// Guard is one call that ds-guard did not find routine.
type Guard struct {
	Header
	Rule    string `json:"rule,omitempty"`    // the code of the worst rule that matched, or "fault"
	Outcome string `json:"outcome,omitempty"` // "passed", "asked" or "denied"
	// Judge is "safe", "unsafe", "failed", "capped" or "off" for a call that went to review, or "approved" if the user's
	// earlier answer settled it.
	Judge  string `json:"judge,omitempty"`
	Cached bool   `json:"cached,omitempty"` // the judge's verdict was remembered, so no call was made
	Millis int64  `json:"millis,omitempty"` // the time that the judge took
	Micros int64  `json:"micros,omitempty"` // the judge's cost by its own report, in millionths of a USD
}

// The outcomes of a Ping and of a Pause.
const (
	Hit    = "hit"    // the request read what was cached
	Missed = "missed" // it read under 90% of that
	Failed = "failed" // the ping got no answer
	Early  = "early"  // the pause ended while the cache would have been alive anyway
	Lapsed = "lapsed" // the pause outlasted the pings
	// Changed is a miss that a change of the conversation explains, such as a compaction or another model.
	Changed = "changed"
)

// Ping is one request that ds-cache had the client send.
type Ping struct {
	Header
	Outcome  string `json:"outcome,omitempty"`  // Hit, Missed or Failed
	Expected int64  `json:"expected,omitempty"` // the tokens that it should have read
	// Models has its usage. One that timed out may have been charged, so it has the usage that was expected.
	Models []catalog.Usage `json:"models,omitempty"`
}

// Pause is written when a request ends a pause in which ds-cache pinged. Its Outcome is that request's.
type Pause struct {
	Header
	Outcome string `json:"outcome,omitempty"` // Hit, Missed, Changed, Early or Lapsed
	Seconds int64  `json:"seconds,omitempty"` // its length
	Pings   int64  `json:"pings,omitempty"`   // how many were sent in it
	// Avoided has the tokens that the next request read only thanks to the pings, as the cache write that they would
	// have been. The saving is the price of that write, less that of reading as many tokens.
	Avoided []catalog.Usage `json:"avoided,omitempty"`
}
