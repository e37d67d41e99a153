package doctor

import (
	"cmp"
	"fmt"

	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// sampleOf returns an event's own fields on which a tool must show its work, and what its reply must then contain.
func sampleOf(event string, tool tools.Tool) (fields, want string) {
	const spawn = `"tool_name":"Agent","tool_input":{"description":"Find TODOs","prompt":"List the TODO comments in src",` +
		`"subagent_type":"Explore"}`
	shell := func(command string) string {
		return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q}`, command)
	}
	ran := func(command, output string) string {
		return fmt.Sprintf(`%s,"tool_response":{"stdout":%s}`, shell(command), rawjson.String(output))
	}
	before, after := event == "PreToolUse", event == "PostToolUse"
	switch {
	case tool == tools.Route && before:
		return spawn, `"model":"haiku"`
	case tool == tools.Route:
		return spawn, ""
	case tool == tools.Compact && before:
		return shell("ds-compact -- go test ./...") + `,"downshift_mod":{}`, "judgeAs"
	case tool == tools.Compact && after:
		return ran("go test -v", checkup.PassingTests()+checkup.Secret()), "lines omitted"
	case tool == tools.Redact && before:
		return shell("echo [REDACTED-SECRET-00000000]"), "not known"
	case tool == tools.Redact && after:
		return ran("go test -v", checkup.PassingTests()+checkup.Secret()), checkup.HiddenSecret
	case tool == tools.Stash && after:
		return ran("cat app.log", checkup.LongLog()), "ds_"
	case tool == tools.Stash && event == "SessionStart":
		return `"source":"startup"`, "handle"
	case tool == tools.Guard:
		return shell(checkup.ForcedPush), `"deny"`
	case event == "SessionStart":
		return `"source":"startup"`, ""
	}
	return `"prompt":"Hello"`, ""
}

func (c *checker) trialOf(event string, tool tools.Tool) checkup.Trial {
	const format = `{"hook_event_name":%q,"session_id":"ds-doctor","tool_use_id":"sample","cwd":%s,"permission_mode":"default",` +
		`"model":"claude-opus-5-6","effort":{"level":"medium"},%s}`
	fields, want := sampleOf(event, tool)
	if tool == tools.Route && c.policyLimitsModels() {
		want = "" // managed settings hold in the scratch home too, so the sample may rightly stay where it is
	}
	return checkup.Trial{Events: []string{fmt.Sprintf(format, event, rawjson.String(c.Scratch), fields)}, Want: want}
}

// samples runs each registered command on a sample event for each of its tools, with no shell.
func (c *checker) samples() {
	for _, r := range c.ours {
		argv, ok := c.argv(r)
		if !ok {
			continue
		}
		var err error
		for _, program := range r.command.Chain {
			tool, _ := tools.Of(program)
			err = cmp.Or(err, c.Try(tool, c.trialOf(r.Event, tool), argv...))
		}
		if err == nil {
			c.Pass("%s: %s answers a sample event (%s)", r.Event, r.shown(), r.layer.path)
			continue
		}
		fix := checkup.Reinstall(r.command.Tool())
		if r.command.Flags != nil {
			fix = r.fix()
		}
		c.Fail(fix, "%s fails on a sample %s event: %v", r.shown(), r.Event, err)
	}
}

// argv returns a registration's command with the path of each program, or reports why it is not run.
func (c *checker) argv(r registration) (argv []string, ok bool) {
	command := hookline.Command{Flags: r.command.Flags}
	for _, program := range r.command.Chain {
		path, ok := c.Locate(checkup.Registered{Program: program, File: r.layer.path, InProject: r.layer.cloned, Fix: r.fix()})
		if !ok {
			return nil, false
		}
		command.Chain = append(command.Chain, path)
	}
	return spell.Args(command), true
}
