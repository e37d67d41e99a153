package conformance

import (
	"encoding/json"
	"fmt"
	"strings"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["claude-code"] = Dialect{Package: "@anthropic-ai/claude-code", Prepare: claudePrepare, Play: claudePlay}
}

func claudePrepare(w *world.World) {
	w.Write("~/.claude/settings.json", `{"permissions": {"allow": ["Bash(go test *)", "Bash(ds-compact -- go test *)"]}}`)
}

func claudePlay(w *world.World, run HookRun, s Scene) Outcome {
	name := "PreToolUse"
	fields := `"tool_name":"Bash","tool_input":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		fields = `"tool_name":"Agent","tool_input":{"prompt":` + world.JSON(s.Task) + `}`
	case s.Path != "":
		fields = fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%s,"content":%s}`, world.JSON(w.Path(s.Path)), world.JSON(s.Text))
	case s.Prompt != "":
		name = "UserPromptSubmit"
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		name = "PostToolUse"
		fields += `,"tool_response":{"stdout":` + world.JSON(s.Output) + `}`
	}
	stdout, stderr, code := run(fmt.Sprintf(
		`{"hook_event_name":%q,"session_id":"s","tool_use_id":"c","cwd":%s,"model":"claude-opus-5-6",%s}`,
		name, world.JSON(w.Project), fields))
	var reply struct {
		Decision, Reason   string
		HookSpecificOutput struct {
			PermissionDecision, PermissionDecisionReason string
			UpdatedInput                                 struct{ Model, Command string }
			UpdatedToolOutput                            struct{ Stdout string }
		}
	}
	if err := json.Unmarshal([]byte(stdout), &reply); err != nil || code != 0 || stderr != "" {
		w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	r := reply.HookSpecificOutput
	return Outcome{
		Model: r.UpdatedInput.Model, Command: r.UpdatedInput.Command, Shown: r.UpdatedToolOutput.Stdout,
		Verdict: r.PermissionDecision + strings.Replace(reply.Decision, "block", "deny", 1), Reason: r.PermissionDecisionReason + reply.Reason,
	}
}
