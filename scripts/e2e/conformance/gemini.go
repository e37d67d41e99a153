package conformance

import (
	"encoding/json"
	"fmt"

	"downshift/scripts/e2e/world"
)

type geminiReply struct {
	Decision, Reason, SystemMessage string
	HookSpecificOutput              struct {
		Request             struct{ Model string } `json:"llm_request"`
		TailToolCallRequest struct {
			Args struct {
				Path string `json:"file_path"`
			}
		}
	}
}

func init() {
	Dialects["gemini-cli"] = Dialect{Package: "@google/gemini-cli", Prepare: geminiPrepare, Play: geminiPlay}
}

func geminiPrepare(w *world.World) {
	w.Write("~/.gemini/settings.json", `{"tools": {"allowed": ["run_shell_command"]}}`)
}

func geminiPlay(w *world.World, run HookRun, s Scene) Outcome {
	send := func(name, fields string) (reply geminiReply) {
		stdout, stderr, code := run(fmt.Sprintf(`{"session_id":"s","transcript_path":%s,"cwd":%s,`+
			`"hook_event_name":%q,"timestamp":"2026-01-01T00:00:00.000Z",%s}`,
			world.JSON(w.Path("~/.gemini/tmp/project/chats/session.jsonl")), world.JSON(w.Project), name, fields))
		if err := json.Unmarshal([]byte(stdout), &reply); err != nil || code != 0 || stderr != "" {
			w.T.Fatalf("exit %d: %s%s", code, stdout, stderr)
		}
		return reply
	}
	var reply geminiReply
	shell := `"tool_name":"run_shell_command","tool_input":{"command":` + world.JSON(s.Command) + `}`
	switch {
	case s.Task != "":
		call := `"tool_name":"invoke_agent","tool_input":{"agent_name":"generalist","prompt":` + world.JSON(s.Task) + `}`
		request := `"llm_request":{"model":"gemini-3.1-pro-preview","messages":[{"role":"user","content":` + world.JSON(s.Task) + `}]}`
		reply = send("BeforeTool", call)
		if reply != (geminiReply{}) {
			break
		}
		reply = send("BeforeModel", request)
		if send("BeforeModel", request) != reply {
			w.T.Errorf("a child's second request went elsewhere than its first, which got %+v", reply)
		}
		send("AfterTool", call+`,"tool_response":{"llmContent":[{"text":"done"}]}`)
	case s.Path != "":
		reply = send("BeforeTool", fmt.Sprintf(`"tool_name":"write_file","tool_input":{"file_path":%s,"content":%s}`,
			world.JSON(s.Path), world.JSON(s.Text)))
	case s.Prompt != "":
		reply = send("BeforeAgent", `"prompt":`+world.JSON(s.Prompt))
	case s.Output != "":
		text := "<untrusted_context>\nOutput: " + s.Output + "\nProcess Group PGID: 7\n</untrusted_context>"
		reply = send("AfterTool", shell+`,"tool_response":{"llmContent":`+world.JSON(text)+`}`)
	default:
		reply = send("BeforeTool", shell)
	}
	o := Outcome{Model: reply.HookSpecificOutput.Request.Model, Verdict: reply.Decision, Reason: reply.Reason}
	if reply.Decision == "ask" {
		o.Reason = reply.SystemMessage
	}
	if path := reply.HookSpecificOutput.TailToolCallRequest.Args.Path; path != "" {
		o.Shown = w.Read(path)
	}
	return o
}
