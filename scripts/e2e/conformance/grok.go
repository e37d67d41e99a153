package conformance

import (
	"encoding/json"
	"fmt"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["grok"] = Dialect{Prepare: grokPrepare, Play: grokPlay}
}

func grokPrepare(w *world.World) {
	w.Write("~/.grok/config.toml", "[features]\nsubagent_model_inheritance = false\n")
	w.Write("~/.grok/models_cache.json", `{"models":{"grok-4.6":{"info":{}},"grok-code-fast-1":{"info":{}}}}`)
	w.Write("~/.grok/sessions/%2Fproject/s/summary.json", `{"current_model_id":"grok-4.6"}`)
}

func grokPlay(w *world.World, run HookRun, s Scene) Outcome {
	name := "pre_tool_use"
	fields := `"toolName":"run_terminal_command","toolInput":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		fields = `"toolName":"spawn_subagent","toolInput":{"prompt":` + world.JSON(s.Task) + `}`
	case s.Path != "":
		fields = fmt.Sprintf(`"toolName":"search_replace","toolInput":{"file_path":%s,"old_string":"","new_string":%s}`,
			world.JSON(s.Path), world.JSON(s.Text))
	case s.Prompt != "":
		name = "user_prompt_submit"
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		name = "post_tool_use"
		fields += `,"toolResult":{"output_for_prompt":` + world.JSON(s.Output) + `}`
	}
	stdout, stderr, code := run(fmt.Sprintf(`{"hookEventName":%q,"sessionId":"s","toolUseId":"c","cwd":%s,"workspaceRoot":%[2]s,`+
		`"timestamp":"2026-04-14T12:00:00Z","toolInputTruncated":false,%s}`, name, world.JSON(w.Project), fields))
	var reply struct {
		Decision, Reason   string
		HookSpecificOutput struct {
			PermissionDecision string
			UpdatedInput       struct{ Prompt, Model, Command string }
		}
	}
	err := json.Unmarshal([]byte(stdout), &reply)
	input := reply.HookSpecificOutput.UpdatedInput
	lostTheTask := input.Model != "" && input.Prompt != s.Task
	if err != nil || code != 0 || stderr != "" || lostTheTask {
		w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	verdict := reply.Decision + reply.HookSpecificOutput.PermissionDecision
	return Outcome{Model: input.Model, Command: input.Command, Verdict: verdict, Reason: reply.Reason}
}
