package redact

import (
	"errors"
	"testing"

	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

var (
	afterTool    = hook.Event{Kind: hook.AfterTool}
	loggedSecret = eventlog.Redaction{Secrets: 1}
)

func TestHiding(t *testing.T) {
	both := []string{"<token>", "<email>"}
	loggedBoth := eventlog.Redaction{Secrets: 1, Emails: 1}
	for _, c := range []struct {
		name     string
		settings string
		event    hook.Event
		want     outcome
	}{
		{"a result", `"notify": false`, afterTool, outcome{texts: both, note: guidance, logged: loggedBoth}},
		{
			"the user is told", `"notify": true`, afterTool,
			outcome{texts: both, note: guidance, notice: "ds-redact hid 1 secret, 1 e-mail address", logged: loggedBoth},
		},
		{
			"restoring is off", `"notify": false, "restoreInToolInputs": false`, afterTool,
			outcome{texts: both, note: guidanceWithoutRestoring, logged: loggedBoth},
		},
		{
			"the client cannot restore", `"notify": false`, hook.Event{Kind: hook.AfterTool, Can: hook.Capabilities{HideResults: true}},
			outcome{texts: both, note: guidanceWithoutRestoring, logged: loggedBoth},
		},
		{"the client cannot hide", "", hook.Event{Kind: hook.AfterTool, Can: hook.Capabilities{Block: true}}, outcome{}},
		{"no room for a note", `"notify": false`, hook.Event{Kind: hook.Context, Quiet: true}, outcome{texts: both, logged: loggedBoth}},
		{
			"the opening context keeps addresses", `"notify": false`, hook.Event{Kind: hook.Context, Opening: true},
			outcome{texts: []string{"<token>", "{email}"}, note: guidance, logged: loggedSecret},
		},
		{
			"broken settings", `"notify": 7`, afterTool,
			outcome{texts: both, note: guidance, notice: "…config.json:1…notify…\nds-redact hid…", logged: loggedBoth},
		},
		{"another kind of event", "", hook.Event{Kind: hook.SubagentStop}, outcome{}},
	} {
		t.Run(c.name, func(t *testing.T) { newFixture(t, c.settings).send(c.event, texts("{token}", "{email}"), c.want) })
	}
}

func TestAnOverflowFileIsCleanedToo(t *testing.T) {
	f := newFixture(t, `"notify": false`)
	e := afterTool
	e.Result = func() *hook.Result { return &hook.Result{Overflow: "overflow"} }
	f.send(e, texts("the file is missing"), outcome{})
	f.write("overflow", f.expand("preview, then {token}"))
	f.send(e, texts("preview"), outcome{texts: []string{"preview"}, logged: loggedSecret})
	f.wantFile("overflow", "preview, then <token>")
}

func TestEachAgentIsToldOnceWhatPlaceholdersAre(t *testing.T) {
	f := newFixture(t, "")
	quoting := texts("<token>")
	f.send(afterTool, texts("nothing to hide"), outcome{})
	f.send(afterTool, quoting, outcome{note: guidance})
	f.send(afterTool, quoting, outcome{})
	f.send(hook.Event{Kind: hook.AfterTool, Agent: "subagent"}, quoting, outcome{note: guidance})

	f.send(hook.Event{Kind: hook.SessionStart, Cause: hook.Resumed}, call{}, outcome{})
	f.send(afterTool, quoting, outcome{})
	f.send(hook.Event{Kind: hook.SessionStart, Cause: hook.Compacted}, call{}, outcome{})
	f.send(afterTool, quoting, outcome{note: guidance})
}

func TestTheVaultEndsWithTheSessionEvenUnderBrokenSettings(t *testing.T) {
	f := newFixture(t, `"notify": 7`)
	f.send(hook.Event{Kind: hook.SessionEnd}, call{}, outcome{})
	f.write(f.stateDir+"/config.json", "{}")
	f.send(commandHook, command("echo <token>"), refusal("<token> is not known in this session…"))
}

func TestPrompts(t *testing.T) {
	f := newFixture(t, "")
	for prompt, want := range map[string]outcome{
		"use {token}":                 {deny: "ds-redact: your prompt seems to hold a secret…", logged: loggedRefusal},
		"write to {email}":            {},
		"use <token>":                 {},
		"<task-notification> {token}": {},
	} {
		f.send(hook.Event{Kind: hook.Prompt}, texts(prompt), want)
	}
}

func TestFallback(t *testing.T) {
	const withheld = "[ds-redact withheld this text because it could not be redacted: no disk. …]"
	for _, c := range []struct {
		name     string
		settings string
		event    hook.Event
		call     call
		want     outcome
	}{
		{
			"a result is withheld", "", afterTool, texts("{token}", ""),
			outcome{texts: []string{withheld, ""}, notice: withheld, dropOverflow: true, logged: eventlog.Redaction{Withheld: true}},
		},
		{
			"the user lets it pass", `"onFailure": "pass"`, afterTool, texts("{token}"),
			outcome{notice: "ds-redact: text was passed on unredacted: no disk"},
		},
		{
			"a call with a placeholder", `"onFailure": "pass"`, commandHook, command("echo <token>"),
			refusal("its placeholders could not be restored (no disk). Ask the user to run ds-doctor."),
		},
		{"a call without one", "", commandHook, command("ls"), outcome{}},
		{
			"a call that was not read whole", "", hook.Event{Kind: hook.BeforeTool, Partial: true}, command("..."),
			refusal("it could not be checked for placeholders (no disk)…"),
		},
		{
			"a prompt", "", hook.Event{Kind: hook.Prompt}, texts("{token}"),
			outcome{deny: "ds-redact: your prompt could not be checked for secrets: no disk. …", logged: loggedRefusal},
		},
		{
			"a plugin withholds what was not read whole", "", hook.Event{Kind: hook.Context, Bridged: true, Partial: true}, texts("..."),
			outcome{logged: eventlog.Redaction{Withheld: true}},
		},
		{
			"the advice avoids a broken file", `"notify": }`, afterTool, texts("{token}"),
			outcome{
				texts: []string{"…"}, notice: "…or start the client with DOWNSHIFT_REDACT_ON_FAILURE=pass to let such text through.]",
				dropOverflow: true, logged: eventlog.Redaction{Withheld: true},
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.settings)
			f.check(Fallback(f.event(c.event, c.call), errors.New("no\n disk")), c.want)
		})
	}
}
