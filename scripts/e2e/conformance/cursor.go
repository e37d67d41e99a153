package conformance

import (
	"encoding/json"
	"fmt"
	"strings"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["cursor"] = Dialect{Prepare: cursorPrepare, Play: cursorPlay}
}

func cursorPrepare(w *world.World) {
	w.Output("", "ds-setup", "config", "set", "cursor.models.small", "gpt-5.6-luna-medium")
}

func cursorPlay(w *world.World, run HookRun, s Scene) Outcome {
	name := "preToolUse"
	fields := `"tool_name":"Shell","tool_input":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		fields = `"tool_name":"Task","tool_input":{"subagent_type":"generalPurpose","prompt":` + world.JSON(s.Task) + `}`
	case s.Path != "":
		fields = fmt.Sprintf(`"tool_name":"Write","tool_input":{"file_path":%s,"content":%s}`, world.JSON(w.Path(s.Path)), world.JSON(s.Text))
	case s.Prompt != "":
		name = "beforeSubmitPrompt"
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		name = "postToolUse"
		fields += `,"tool_output":` + world.JSON(s.Output)
	}
	stdout, stderr, code := run(fmt.Sprintf(`{"hook_event_name":%q,"cursor_version":"3.2.0","conversation_id":"s","tool_use_id":"c",`+
		`"cwd":"","workspace_roots":[%s],"model":"claude-opus-5-thinking-high",%s}`, name, world.JSON(w.Project), fields))
	var reply struct {
		Permission   string
		UserMessage  string          `json:"user_message"`
		AgentMessage string          `json:"agent_message"`
		UpdatedInput json.RawMessage `json:"updated_input"`
	}
	var input struct{ Model, Command string }
	decoder := json.NewDecoder(strings.NewReader(stdout))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&reply); err != nil || code != 0 || stderr != "" {
		w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	_ = json.Unmarshal(reply.UpdatedInput, &input)
	return Outcome{Model: input.Model, Command: input.Command, Verdict: reply.Permission, Reason: reply.AgentMessage}
}
