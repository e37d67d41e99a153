package conformance

import (
	"fmt"
	"strings"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["kirocrew"] = Dialect{Prepare: kiroPrepare, Play: kiroPlay}
}

func kiroPrepare(w *world.World) {
	w.Write("~/.kiro/crew/config.json", `{"agent": {"model": "claude-opus-5"}}`)
	w.Output("", "ds-setup", "config", "set", "kiro.models.small", "claude-haiku-4.5")
}

// kiroPlay also plays the agent, which sends a refused spawn again on the model that it was told.
func kiroPlay(w *world.World, run HookRun, s Scene) Outcome {
	send := func(name, fields string) (refusal string) {
		stdout, stderr, code := run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%s,%s}`, name, world.JSON(w.Project), fields))
		passed := code == 0 && stderr == ""
		refused := code == 2 && stderr != ""
		if stdout != "" || (!passed && !refused) {
			w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
		}
		return stderr
	}
	name := "preToolUse"
	fields := `"tool_name":"execute_bash","tool_input":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		fields = `"tool_name":"@kirocrew-core/spawn_run","tool_input":{"task":` + world.JSON(s.Task) + `}`
	case s.Path != "":
		fields = fmt.Sprintf(`"tool_name":"fs_write","tool_input":{"command":"create","path":%s,"file_text":%s}`,
			world.JSON(s.Path), world.JSON(s.Text))
	case s.Prompt != "":
		name = "userPromptSubmit"
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		name = "postToolUse"
		fields += `,"tool_response":{"success":true,"result":[` + world.JSON(s.Output) + `]}`
	}
	reason := send(name, fields)
	if _, rest, ok := strings.Cut(reason, `"model": "`); ok && s.Task != "" {
		model, _, _ := strings.Cut(rest, `"`)
		reason = send(name, strings.TrimSuffix(fields, "}")+`,"model":`+world.JSON(model)+`}`)
		if reason == "" {
			return Outcome{Model: model}
		}
	}
	if reason == "" {
		return Outcome{}
	}
	return Outcome{Verdict: "deny", Reason: reason}
}
