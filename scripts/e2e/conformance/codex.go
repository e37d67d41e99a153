package conformance

import (
	"encoding/json"
	"fmt"
	"strings"

	"downshift/scripts/e2e/world"
)

func init() {
	Dialects["codex"] = Dialect{Package: "@openai/codex", Prepare: codexPrepare, Play: codexPlay}
}

func codexPrepare(w *world.World) {
	const efforts = `"supported_reasoning_levels":[{"effort":"low"},{"effort":"medium"},{"effort":"high"}]`
	w.Write("~/.codex/models_cache.json",
		fmt.Sprintf(`{"models":[{"slug":"gpt-5.5",%[1]s},{"slug":"gpt-6.1-terra",%[1]s},{"slug":"gpt-6-luna",%[1]s}]}`, efforts))
	w.Write("~/.codex/rollout-1.jsonl", `{"type":"turn_context","payload":{"approval_policy":"on-request","effort":"high"}}`+"\n")
}

func codexPlay(w *world.World, run HookRun, s Scene) Outcome {
	name := "PreToolUse"
	fields := `"tool_name":"Bash","tool_input":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		fields = `"tool_name":"spawn_agent","tool_input":{"message":` + world.JSON(s.Task) + `}`
	case s.Path != "":
		added := "+" + strings.ReplaceAll(strings.TrimSuffix(s.Text, "\n"), "\n", "\n+")
		patch := "*** Begin Patch\n*** Add File: " + s.Path + "\n" + added + "\n*** End Patch"
		fields = `"tool_name":"apply_patch","tool_input":{"command":` + world.JSON(patch) + `}`
	case s.Prompt != "":
		name = "UserPromptSubmit"
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		name = "PostToolUse"
		fields += `,"tool_response":` + world.JSON(s.Output)
	}
	stdout, stderr, code := run(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","turn_id":"t","tool_use_id":"c",`+
		`"cwd":%s,"transcript_path":%s,"model":"gpt-5.5",%s}`,
		name, world.JSON(w.Project), world.JSON(w.Path("~/.codex/rollout-1.jsonl")), fields))
	var reply struct {
		Decision, Reason, SystemMessage string
		HookSpecificOutput              struct {
			HookEventName, PermissionDecision, PermissionDecisionReason string
			UpdatedInput                                                *struct {
				Model, Command, Message string
				Effort                  string `json:"reasoning_effort"`
			}
		}
	}
	decoder := json.NewDecoder(strings.NewReader(stdout))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&reply); err != nil || code != 0 || stderr != "" {
		w.T.Fatalf("exit %d, %v: %s%s", code, err, stdout, stderr)
	}
	switch r := reply.HookSpecificOutput; {
	case r.PermissionDecision == "allow" && r.UpdatedInput != nil && r.HookEventName == name:
		return Outcome{Model: r.UpdatedInput.Model, Command: r.UpdatedInput.Command}
	case r.PermissionDecision == "deny" && r.PermissionDecisionReason != "" && r.HookEventName == name:
		return Outcome{Verdict: "deny", Reason: r.PermissionDecisionReason}
	case r.PermissionDecision != "" || r.UpdatedInput != nil:
		w.T.Fatalf("the client rejects %s", stdout)
	case reply.Decision == "block" && name == "PostToolUse":
		return Outcome{Shown: reply.Reason}
	case reply.Decision == "block":
		return Outcome{Verdict: "deny", Reason: reply.Reason}
	}
	return Outcome{}
}
