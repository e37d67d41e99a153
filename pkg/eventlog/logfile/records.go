package logfile

import "downshift/pkg/catalog"

// RouteKinds are the records that ds-route writes. The table in the package eventlog says what a record may hold.
var RouteKinds = Kinds{
	{"decision", &Decision{}},
	{"launch", &Launch{}},
	{"escalation", &Escalation{}},
	{"usage", &Usage{}},
	{"session", &SessionUsage{}},
	{"fault", &Fault{}},
}

// The verdicts of a Decision.
const (
	Down = "down"
	Up   = "up"
	Hold = "hold"
)

// Decision is what ds-route made of one call that starts a subagent. Its Spawn identifies that call in the other records.
type Decision struct {
	Header
	Spawn string `json:"spawn,omitempty"` // Hash(session, call)
	Agent string `json:"agent,omitempty"` // a built-in agent's name, or "custom"
	// Bridged is set when the mod inside the client carried the decision, and not a command hook.
	Bridged bool `json:"bridged,omitempty"`
	// Rechecked is set when the move cost an extra request, as a command hook's does in Claude Code's auto and plan modes.
	// So does a move for which KiroCrew's agent has to send the call again.
	Rechecked bool `json:"rechecked,omitempty"`
	// Late is set when the move was made after the subagent had started. The client then still names the old model at its Launch.
	Late bool `json:"late,omitempty"`

	// Class, Confidence and Risks are the classifier's opinion of the task.
	Class      string   `json:"class,omitempty"`
	Confidence int64    `json:"confidence,omitempty"` // percent
	Risks      []string `json:"risks,omitempty"`
	Rules      []string `json:"rules,omitempty"` // the guardrails that were hit, R1 to R11; rules.go names them

	Verdict string `json:"verdict,omitempty"` // Down, Up, or Hold for a subagent that stayed
	// Control is set for a subagent in the control group. Verdict, To and Effort are then what it would have got.
	Control bool   `json:"control,omitempty"`
	From    string `json:"from,omitempty"`   // the model that it would have run on; OtherModel for a name like a path or an ARN
	To      string `json:"to,omitempty"`     // the model that was sent
	Effort  string `json:"effort,omitempty"` // the effort that was sent
}

// Launch says which subagent a call started. It is written after the Agent call, or when a Workflow starts an agent.
// So it comes before the Usage of a background subagent, and after that of a foreground one.
type Launch struct {
	Header
	Spawn string `json:"spawn,omitempty"` // as in the Decision
	Child string `json:"child,omitempty"` // Hash(agent id), without the session: a background subagent can outlive its session's id
	Model string `json:"model,omitempty"` // as the client resolved it
}

// The causes of an Escalation.
const (
	RequestFailed = "api"      // the API did not answer on the cheaper model
	UnderFloor    = "floor"    // it was about to change a file under min_tier_by_path
	RiskyPath     = "path"     // it was about to change a file whose path names a risk
	RiskyCommand  = "command"  // it was about to run a destructive command
	LookupEdits   = "edit"     // it was taken for a lookup, and was about to change a file
	CallsFailed   = "failures" // several of its calls in a row failed
	RanLong       = "length"   // it made far more requests than such tasks do
)

// Escalation is a subagent that went back up for the rest of its run.
type Escalation struct {
	Header
	Spawn string `json:"spawn,omitempty"` // as in the Launch
	Child string `json:"child,omitempty"` // as in the Launch
	Cause string `json:"cause,omitempty"` // one of the causes above
	From  string `json:"from,omitempty"`  // its model before
	To    string `json:"to,omitempty"`    // its model after
	// Dropped is the usage of a response that was not executed. It is in no transcript, and so not in the subagent's Usage.
	// It may be in the SessionUsage, which includes the client's own totals.
	Dropped []catalog.Usage `json:"dropped,omitempty"`
	// Carried is the number of tokens that the old model had cached, and the new one must write again.
	Carried int64 `json:"carried,omitempty"`
}

// Usage is all that a subagent has used so far. A resumed subagent stops again, so only its last record counts.
type Usage struct {
	Header
	Spawn  string          `json:"spawn,omitempty"`  // empty when the client does not say; the subagent's Launch then has it
	Child  string          `json:"child,omitempty"`  // as in the Launch
	Models []catalog.Usage `json:"models,omitempty"` // in the order of first use
}

// SessionUsage is all that a session's main agent has used so far. Only a session's last record counts.
//
// Claude Code's transcripts do not list the requests of /compact and of ds-cache, nor dropped responses. When a session
// ends, the client writes its own totals for each model, as a "cost-state" line. What these have beyond the listed requests
// is added to Models in a second record. That adds tokens and searches, but no requests. It has these limits:
//   - An unlisted request counts for the main agent at the base price, even if it was a subagent's, fast or long.
//   - Unlisted requests are lost when the client is killed or writes no totals, and in a fork that makes no listed request.
//   - They are lost in the first run after --fork-session, because the fork's total includes its parent's.
//     "ds-stats bill" counts those while the parent's transcript exists.
//   - When a resumed session's totals start anew, only the unlisted requests since then are counted.
//
// The requests that a fork shares with its parent are logged once. They count for the fork if it ends first, or if the
// parent ran before ds-route was set up. They are logged again if the parent's line in requests-YYYY-MM.txt is gone, or
// is in a file from before the last two months.
type SessionUsage struct {
	Header
	Models []catalog.Usage `json:"models,omitempty"` // as in a Usage
}

// Fault is a failure that reports must mention.
type Fault struct {
	Header
	Tool string `json:"tool,omitempty"` // the binary's name
	// Code is "config" when the tool let a call pass because it could not read its settings. It is "usage" when ds-route
	// ran out of time while it read transcripts, so that some usage is not logged.
	Code string `json:"code,omitempty"`
}
