package eventlog

import "downshift/pkg/eventlog/logfile"

// kinds lists every type of record. A record is a struct that embeds Header. Each of its other fields has a json tag
// with omitempty, and is a string, a bool, an int64 that is never negative, or a list of strings or of such structs.
var kinds = append(logfile.Kinds{
	{Name: "compaction", Record: &Compaction{}},
	{Name: "redaction", Record: &Redaction{}},
	{Name: "stash", Record: &Stash{}},
	{Name: "guard", Record: &Guard{}},
}, logfile.RouteKinds...)

// The ways in which ds-compact gets at a command's output.
const (
	Wrapped  = "wrapped"
	Filtered = "filtered"
)

// Compaction is one run of a known command. Its sizes are of what the reader would really have been shown.
type Compaction struct {
	Header
	Call   string `json:"call,omitempty"` // Hash(session, call), for a filtered result
	Family string `json:"family,omitempty"`
	How    string `json:"how,omitempty"` // Wrapped or Filtered
	Exit   int64  `json:"exit,omitempty"`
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
	// Refused is set when a call was stopped, because a placeholder could not be restored safely.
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
	Action string `json:"action,omitempty"`
	Cause  string `json:"cause,omitempty"`  // why the store failed, such as "locked"
	Before int64  `json:"before,omitempty"` // bytes that the model would have read
	After  int64  `json:"after,omitempty"`  // bytes that it did read
}

// Guard is one call that ds-guard did not find routine.
type Guard struct {
	Header
	Rule    string `json:"rule,omitempty"`    // the code of the rule that matched
	Outcome string `json:"outcome,omitempty"` // "passed", "asked" or "denied"
	// Judge is "safe", "unsafe", "failed", "capped" or "off" for a call that went to review.
	Judge  string `json:"judge,omitempty"`
	Cached bool   `json:"cached,omitempty"` // the judge's verdict was remembered, so no call was made
	Millis int64  `json:"millis,omitempty"` // the time that the judge took
	Micros int64  `json:"micros,omitempty"` // the judge's cost by its own report, in millionths of a USD
}
