package report

// Move is one change of a subagent's model: at its spawn, or by an escalation while it ran.
type Move struct {
	From, To string
	// Cause is set only for an escalation, which has none of the fields below.
	Cause string

	Up    bool
	Class string
	Rules []string
	// Running is set while the subagent's usage is not logged.
	Running bool
	// Ignored is set when the subagent did not run on the model that was sent.
	Ignored bool
}
