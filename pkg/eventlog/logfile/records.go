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

// Decision is what ds-route made of one spawn.
type Decision struct {
	Header
	Spawn string `json:"spawn,omitempty"` // Hash(session, call)
	Agent string `json:"agent,omitempty"` // a built-in agent's name, or "custom"
	// Bridged is set when the plugin inside the client carried the decision, and not a command hook.
	Bridged bool `json:"bridged,omitempty"`
	// Rechecked is set when the move cost an extra request, as a command hook's does in Claude Code's auto and plan modes.
	Rechecked bool `json:"rechecked,omitempty"`
	// Late is set when the move was made after the child had started. The client then still names the old model at its Launch.
	Late bool `json:"late,omitempty"`

	Class      string   `json:"class,omitempty"`
	Confidence int64    `json:"confidence,omitempty"` // percent
	Risks      []string `json:"risks,omitempty"`
	Rules      []string `json:"rules,omitempty"` // guardrails hit, R1 to R11

	Verdict string `json:"verdict,omitempty"`
	// Control is set when the spawn passed untouched. Verdict, To and Effort are then what it would have got.
	Control bool   `json:"control,omitempty"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	Effort  string `json:"effort,omitempty"`
}

// Launch says which subagent a spawn started. It comes before the Usage of a background child, and after that of
// a foreground one.
type Launch struct {
	Header
	Spawn string `json:"spawn,omitempty"`
	Child string `json:"child,omitempty"` // Hash(agent id), without the session: a background child can outlive its session's id
	Model string `json:"model,omitempty"` // as the harness resolved it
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
	Spawn string `json:"spawn,omitempty"`
	Child string `json:"child,omitempty"`
	Cause string `json:"cause,omitempty"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
	// Dropped is the usage of a response that was not executed. It is in no transcript, and so not in the child's Usage.
	Dropped []catalog.Usage `json:"dropped,omitempty"`
	// Carried is the number of tokens that the old model had cached, and the new one must write again.
	Carried int64 `json:"carried,omitempty"`
}

// Usage is all that a subagent has used so far. A resumed subagent stops again, so only its last record counts.
type Usage struct {
	Header
	Spawn  string          `json:"spawn,omitempty"` // empty when the client does not say; the child's Launch then has it
	Child  string          `json:"child,omitempty"`
	Models []catalog.Usage `json:"models,omitempty"` // in the order of first use
}

// SessionUsage is all that a session's main agent has used so far. Only a session's last record counts.
type SessionUsage struct {
	Header
	Models []catalog.Usage `json:"models,omitempty"`
}

// Fault is a call that a tool let pass because its settings could not be read.
type Fault struct {
	Header
	Tool string `json:"tool,omitempty"`
	Code string `json:"code,omitempty"`
}
