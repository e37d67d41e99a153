package conformance

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"downshift/scripts/e2e/world"
)

type copilotReply struct {
	PermissionDecision, PermissionDecisionReason, ModifiedPrompt string

	ModifiedArgs   struct{ Model string }
	ModifiedResult struct{ ResultType, TextResultForLlm string }
}

func init() {
	Dialects["copilot-cli"] = Dialect{Package: "@github/copilot", Prepare: copilotPrepare, Play: copilotPlay}
}

func copilotPrepare(w *world.World) {
	w.Write("~/.copilot/permissions-config.json", fmt.Sprintf(`{"locations": {%s: {"allowed_directories": [%s]}}}`,
		world.JSON(w.Project), world.JSON(filepath.Dir(w.Built("ds-stash")))))
	w.Setenv("COPILOT_ALLOW_ALL=true")
}

// copilotLogCall writes the session's log up to a call that starts a subagent. Only that says which model the parent has,
// and which others the account can use.
func copilotLogCall(w *world.World, args string) {
	w.Write("~/.copilot/session-state/s/events.jsonl", `{"type":"session.usage_record","data":{"usage":{"model":"claude-haiku-4.5"}}}
{"type":"session.usage_record","data":{"usage":{"model":"claude-opus-4.6"}}}
{"type":"assistant.message","data":{"messageId":"m","toolRequests":[{"toolCallId":"c","name":"task","arguments":`+args+`}]}}
`)
}

func copilotPlay(w *world.World, run HookRun, s Scene) Outcome {
	const status = "<shellId: 0 completed with exit code 0>"
	fields := `"toolName":"bash","toolArgs":{"description":"Run it","command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		args := `{"name":"look","description":"Look","agent_type":"general-purpose","mode":"sync","prompt":` + world.JSON(s.Task) + `}`
		copilotLogCall(w, args)
		fields = `"toolName":"task","toolArgs":` + args
	case s.Path != "":
		fields = fmt.Sprintf(`"toolName":"create","toolArgs":{"path":%s,"file_text":%s}`, world.JSON(w.Path(s.Path)), world.JSON(s.Text))
	case s.Prompt != "":
		fields = `"prompt":` + world.JSON(s.Prompt)
	case s.Output != "":
		fields += `,"toolResult":{"resultType":"success","textResultForLlm":` + world.JSON(s.Output+status) + `}`
	}
	stdout, stderr, code := run(fmt.Sprintf(`{"sessionId":"s","timestamp":1767225600000,"cwd":%s,%s}`, world.JSON(w.Project), fields))
	if strings.HasPrefix(stdout, `{"type":"progress"`) { // a line for the user
		_, stdout, _ = strings.Cut(stdout, "\n")
	}
	var reply copilotReply
	if err := json.Unmarshal([]byte(stdout), &reply); err != nil || code != 0 || stderr != "" {
		w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
	}
	result := reply.ModifiedResult
	if result.TextResultForLlm != "" && (result.ResultType != "success" || !strings.HasSuffix(result.TextResultForLlm, "\n"+status)) {
		w.T.Errorf("a result has lost its type or its exit code: %+v", result)
	}
	return Outcome{
		Model: reply.ModifiedArgs.Model, Shown: result.TextResultForLlm + reply.ModifiedPrompt,
		Verdict: reply.PermissionDecision, Reason: reply.PermissionDecisionReason,
	}
}
