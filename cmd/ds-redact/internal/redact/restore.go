package redact

import (
	"errors"
	"slices"

	"downshift/cmd/ds-redact/internal/hide"
	"downshift/cmd/ds-redact/internal/restore"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

// A stage is the point at which a call reaches the hook. It decides what the hook can do about placeholders.
type stage int

const (
	// A plugin may bring one call three times. The values go in only at the last, so that the user's rules, the
	// permission prompt and a reviewing model see nothing but placeholders.
	beforeInputCheck stage = iota // the client has not yet checked the call's input
	beforeApproval                // the rules and the user have not yet passed the call
	afterApproval                 // the call is about to run

	// Otherwise a call comes once, before it is approved.
	pluginOnce          // from a plugin; the user's rules will see the rewritten call
	commandHookOnce     // from a command hook
	commandHookInReview // from a command hook, in a mode that sends a rewritten call to a model
)

func stageOf(e hook.Event) stage {
	switch {
	case e.Kind == hook.ToolCalled:
		return beforeInputCheck
	case e.Kind == hook.ToolRuns:
		return afterApproval
	case e.Final:
		return pluginOnce
	case e.Bridged:
		return beforeApproval
	case e.Reviewed:
		return commandHookInReview
	default:
		return commandHookOnce
	}
}

// A pendingCall is a tool call that has placeholders in it.
type pendingCall struct {
	session
	// fileText is what the files that the call changes hold now.
	fileText string
	// known lists, once each, the call's placeholders that stand for a value in the vault.
	known   []string
	values  *restore.Values
	spelled spelledCall
}

// restore answers a call that has placeholders. The checks are the same at every stage, and the rest differs.
func (s session) restore() (hook.Reply, error) {
	if s.Tool.Reach == hook.Servers && !slices.Contains(s.settings.RestoreInMCP, s.Tool.Name) {
		return s.keepFromServer(), nil
	}
	fileText, err := textOfChangedFiles(s.Event)
	if err != nil {
		return hook.Reply{}, err
	}
	if why := s.whyMisspelt(fileText); why != "" {
		return refuse(s.Event, why), nil
	}
	known, unknown := s.lookUp(fileText)
	if unknown != "" {
		return refuse(s.Event, s.vault.WhyUnknown(unknown)), nil
	}
	if len(known) == 0 {
		return hook.Reply{}, nil
	}
	values, err := restore.NewValues(s.vault)
	if err != nil {
		return hook.Reply{}, err
	}
	c := pendingCall{session: s, fileText: fileText, known: known, values: values}
	if why := c.whyNotRestore(); why != "" {
		return refuse(s.Event, why), nil
	}
	if c.spelled, err = c.spell(values); err != nil {
		return c.finish(hook.Reply{}, err), nil
	}
	if err := values.Keep(); err != nil {
		return hook.Reply{}, err
	}

	switch stageOf(s.Event) {
	case beforeInputCheck:
		return c.anchorEdit()
	case beforeApproval:
		return c.awaitApproval(), nil
	case afterApproval:
		return c.restoreApproved(), nil
	case pluginOnce:
		return c.restoreUnderRules(), nil
	case commandHookInReview:
		return refuse(s.Event, "in this mode a restored value would be sent to the API for review. "+
			"Refer to the value by its file or variable instead, or ask the user to run ds-doctor."), nil
	default:
		return c.restoreAndAsk(), nil
	}
}

// textOfChangedFiles returns what the files that a call changes hold now, one after the other.
func textOfChangedFiles(e hook.Event) (string, error) {
	changes := e.Patch
	if e.Change != nil {
		changes = []hook.FileChange{*e.Change}
	}
	all := ""
	for _, change := range changes {
		text, err := restore.Current(change.Path)
		if err != nil {
			return "", err
		}
		all += text
	}
	return all, nil
}

// anchorEdit helps an edit whose old text has a placeholder. The client would refuse it, because that text is not in
// the file, so the reply gives the client an anchor to look for instead: some text that is in the file.
func (c pendingCall) anchorEdit() (hook.Reply, error) {
	if c.Change == nil {
		return hook.Reply{}, nil
	}
	restored := c.spelled.change
	if restored.Old == c.Change.Old {
		return hook.Reply{}, nil
	}
	if c.Reviewed {
		return refuse(c.Event, "in this mode old_string cannot hold a placeholder. "+
			"Match text beside it instead, or Write the whole file with the placeholders in it."), nil
	}
	if _, err := restored.Apply(c.fileText); err != nil {
		return c.refuseEdit(err), nil
	}
	hidden, _, err := hide.Texts([]hook.Text{{Value: c.fileText}}, hide.Options(c.settings), c.vault)
	if err != nil {
		return hook.Reply{}, err
	}
	anchor, err := restore.Anchor(*c.Change, hidden[0])
	if err != nil {
		return c.refuseEdit(err), nil
	}
	return hook.Reply{Anchor: anchor}, nil
}

func (c pendingCall) refuseEdit(cause error) hook.Reply {
	return refuse(c.Event, cause.Error()+". Read it again, or Write the whole file.")
}

// awaitApproval leaves the call as it is, but for a question to the user. It remembers the file that the call will
// change, because the user may edit that file while the call waits.
func (c pendingCall) awaitApproval() hook.Reply {
	if c.Change != nil {
		c.vault.RememberFile(c.Call, c.fileText)
	}
	return hook.Reply{Objection: c.networkQuestion()}
}

// restoreApproved restores a call that nobody will look at again.
func (c pendingCall) restoreApproved() hook.Reply {
	switch {
	case c.Shell != nil:
		dir := ""
		if c.Agent != "" {
			dir = c.Dir // the plugin would run a subagent's command in the main agent's directory
		}
		command, err := restore.Command(c.spelled.line, dir, c.spelled.fileOf)
		return c.finish(hook.Reply{Command: command}, err)
	case c.Change != nil:
		return c.finish(hook.Reply{Done: true, Original: c.shownFile()}, c.changeFile())
	default:
		return c.restoreTexts()
	}
}

// changeFile makes the call's change in place of the client's own tool.
func (c pendingCall) changeFile() error {
	if c.vault.FileChanged(c.Call, c.fileText) {
		return errors.New("the file has changed since this call was made; read it again")
	}
	if !c.Commit() {
		return errors.New("the time is up")
	}
	c.vault.MarkWrite(c.Change.Path)
	return restore.File(c.spelled.change)
}

// restoreUnderRules restores a call that the user's rules have yet to judge. Such a plugin cannot put a question to
// the user, so a call that needs one is not restored and counts as refused.
func (c pendingCall) restoreUnderRules() hook.Reply {
	if c.Shell == nil {
		return c.restoreTexts()
	}
	if question := c.networkQuestion(); question != nil {
		return hook.Reply{Objection: question, Then: record(c.Event, eventlog.Redaction{Refused: true})}
	}
	command, err := restore.UnderRules(c.spelled.line, c.Shell.Rules(), c.spelled.fileOf)
	return c.finish(hook.Reply{Command: command}, err)
}

// restoreAndAsk restores a call for a command hook, whose one reply must also carry any question to the user.
func (c pendingCall) restoreAndAsk() hook.Reply {
	if c.Shell == nil {
		return c.restoreTexts()
	}
	command, err := restore.Command(c.spelled.line, "", c.spelled.fileOf)
	return c.finish(hook.Reply{Command: command, Objection: c.networkQuestion()}, err)
}

// restoreTexts puts the values themselves into the call's input.
func (c pendingCall) restoreTexts() hook.Reply {
	return c.finish(hook.Reply{Texts: c.spelled.texts}, nil)
}

// finish adds the log record to a reply that restores the call. If restoring failed, it refuses the call instead:
// the agent can fix such an error itself, so it is no fault of the hook.
func (c pendingCall) finish(reply hook.Reply, err error) hook.Reply {
	if err != nil {
		return refuse(c.Event, err.Error()+". Nothing was changed.")
	}
	reply.Then = record(c.Event, eventlog.Redaction{Restored: int64(len(c.known))})
	return reply
}
