package hook

// Capabilities is what a harness lets a hook do. docs/harnesses.md has the same table, with the evidence.
type Capabilities struct {
	Route  bool // send a spawn to another model
	Effort bool // and set its effort
	Usage  bool // learn what a subagent used

	Wrap    bool // put a prefix before a command, with the user's rules deciding as before
	Replace bool // replace a tool's result, so that the model reads the new text as an ordinary result

	HideResults bool // keep a text in a tool's result from the model
	HidePrompts bool // keep a text in the user's prompt from the model, if only by stopping the prompt
	Restore     bool // give a tool a value that the model does not see

	Block      bool // stop a command
	BlockEdits bool // stop a file change
	Ask        bool // put a call to the user

	Ping bool // have the client repeat its last request, which keeps the prompt cache alive
}

// Enforce returns an objection as the harness can carry it out. One that cannot ask would run the call, so there a
// question becomes a refusal.
func (c Capabilities) Enforce(o *Objection) *Objection {
	if o == nil || o.Verdict != Ask || c.Ask {
		return o
	}
	return &Objection{Verdict: Deny, Reason: o.Reason + " This client cannot ask the user, so the call was not run. " +
		"If it is really wanted, ask the user to do it; do not look for another way to the same end."}
}
