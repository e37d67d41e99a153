package hook

// Reply is a hook's answer. The zero Reply changes nothing.
//
// A reply takes one action: Move, Command, Objection, JudgeAs, Output, Texts, Anchor, Done or Defer. The exception is an
// Objection that asks, which may come with the Command or Texts to use if the user agrees. Watch, Note, Notice, Fault
// and Then go with any action.
type Reply struct {
	// Move sends a spawn to another model.
	Move *Move
	// Watch asks the plugin that brought the event to report each Step of the subagent.
	Watch *Watch
	// Unmoved tells that plugin on which model the spawn would run without ds-route. Its own subagents go by that one.
	Unmoved string
	// Why, with a Move, has that plugin show it to the user. It is the task's class, "rule", or the cause of an escalation.
	Why string
	// Redo, with a Move at a ChildStep, drops the response unexecuted and repeats its request.
	Redo bool
	// Defer asks the plugin to bring the spawn again, once the harness has chosen its model.
	Defer bool
	// Command replaces the command line.
	Command string
	// Substitution, with a Command, has the line replaced only after the harness has permitted the original.
	Substitution *Substitution
	// Objection stops the call, or puts it to the user.
	Objection *Objection
	// JudgeAs asks the plugin that brought the event to hold the call to the user's rules for this command line too.
	JudgeAs string
	// Output replaces the result's text, and with it any pointer to an overflow file.
	Output *string
	// Advice is the end of Output that is our own words. A harness that marks output as untrusted keeps it outside.
	Advice string
	// Texts replaces the event's Texts, one for one.
	Texts []string
	// Of is the Result's Of without its secrets. The later links of a chain find it under OfKey.
	Of string
	// DropOverflow removes the result's pointer to an overflow file.
	DropOverflow bool
	// Anchor, at ToolCalled, is a text that is in the file. It replaces an edit's old text, which has a placeholder, so
	// that the harness does not reject the edit for text that it cannot find.
	Anchor string
	// Done, at ToolRuns, says that the hook has made the file change itself.
	Done bool
	// Original goes with Done. It is the file's old text with its values hidden, against which a plugin draws the change.
	Original *string
	// Note is added to what the model reads.
	Note string
	// Notice is a line for the user, which the model does not see.
	Notice string
	// Fault is why the hook could not do its job. The call goes on unchanged, and the user can read the cause.
	Fault error
	// Then runs once the harness has the reply, so that nothing is logged for a reply that came too late.
	Then func()
	// Late runs if time is up before Then has returned, so that its work is not lost in silence.
	Late func()
}
