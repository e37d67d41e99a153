package redact

import (
	"fmt"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

// Fallback answers an event on which Hook failed. It fails safe: a text is withheld and a prompt is stopped, unless the
// user would rather have them pass, and a call with a placeholder is refused.
func Fallback(e hook.Event, fault error) hook.Reply {
	cause := strings.Join(strings.Fields(fault.Error()), " ")
	switch e.Kind {
	case hook.BeforeTool, hook.ToolCalled, hook.ToolRuns:
		return refuseUnrestored(e, cause)
	case hook.AfterTool, hook.Context, hook.Prompt:
		return keepFromModel(e, cause)
	}
	return hook.Reply{}
}

// refuseUnrestored refuses a call that has a placeholder, or may have one in a part that was not read.
func refuseUnrestored(e hook.Event, cause string) hook.Reply {
	if needsValues(e) {
		return refuse(e, "its placeholders could not be restored ("+cause+"). Ask the user to run ds-doctor.")
	}
	if e.Partial && e.Can.HideResults {
		return refuse(e, "it could not be checked for placeholders ("+cause+"). Try it again, in smaller parts if it is large.")
	}
	return hook.Reply{}
}

func keepFromModel(e hook.Event, cause string) hook.Reply {
	if !e.Can.HideResults {
		return hook.Reply{}
	}
	settings, _ := config.SessionOf(e).Redact()
	if !settings.Enabled || settings.OnFailure == "pass" {
		return hook.Reply{Notice: Name + ": text was passed on unredacted: " + cause}
	}
	if e.Kind == hook.Prompt {
		reason := Name + ": your prompt could not be checked for secrets: " + cause + ". Send it again, run ds-doctor, or " + wayOut() + "."
		return hook.Reply{
			Objection: &hook.Objection{Verdict: hook.Deny, Reason: reason},
			Then:      record(e, eventlog.Redaction{Refused: true}),
		}
	}
	log := record(e, eventlog.Redaction{Withheld: true})
	if e.Partial && e.Bridged { // our plugins have the whole text, and withhold it when an empty reply comes with an error
		return hook.Reply{Then: log}
	}
	message := fmt.Sprintf("[%s withheld this text because it could not be redacted: %s. The user can run ds-doctor, or %s.]",
		Name, cause, wayOut())
	reply := hook.Reply{DropOverflow: true, Notice: message, Then: log}
	if e.Partial { // the result may be in the part that is missing
		reply.Texts = []string{}
	}
	for _, t := range e.Texts() {
		if t.Value != "" {
			t.Value = message
		}
		reply.Texts = append(reply.Texts, t.Value)
	}
	return reply
}

// wayOut says how to let text pass. A setting is of no use in a file that cannot be read.
func wayOut() string {
	if _, err := config.Load(); err != nil {
		return "start the client with DOWNSHIFT_REDACT_ON_FAILURE=pass to let such text through"
	}
	return `set "redact": {"onFailure": "pass"} in config.json to let such text through`
}
