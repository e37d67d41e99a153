package oldhome

import (
	"encoding/json"
	"slices"
)

// What the agents do in the calls. The commands are only text for the hooks, and none of them is run.
const (
	lookup     = `"Find where the retry limit is defined and list the files that use it."`
	forcedPush = "git push --force origin main"
	hidden     = "[REDACTED-SECRET-"
	unknown    = "echo [REDACTED-SECRET-00000000]"
)

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string cannot fail
	return string(encoded)
}

// Command returns the fields of a call of a shell tool.
func Command(tool, command string) string {
	return `"tool_name":"` + tool + `","tool_input":{"command":` + quoted(command) + `}`
}

// Spawn returns the fields of a call that starts a subagent in Claude Code.
func Spawn(task string) string {
	return `"tool_name":"Agent","tool_input":{"prompt":` + quoted(task) + `}`
}

// BashResult returns the fields of a result of Claude Code's shell tool.
func BashResult(command, output string) string {
	return Command("Bash", command) + `,"tool_response":{"stdout":` + quoted(output) + `}`
}

// calls returns a session in each client, in order. A hook that a later release adds needs a call here.
func calls() []Call {
	return slices.Concat(claudeCalls(), codexCalls(), geminiCalls(), openCodeCalls(), otherCalls())
}

func claudeCalls() []Call {
	const client = "claude-code"
	const spawn = `"tool_name":"Agent","tool_input":{"prompt":` + lookup + `}`
	const spawned = spawn + `,"tool_response":{"agentId":"child","resolvedModel":"claude-haiku-5-5"}`
	const child = `"agent_id":"child","agent_transcript_path":"@HOME@/transcripts/agent-child.jsonl"`
	return []Call{
		{client, "SessionStart", "ds-redact", `"source":"startup"`, "", ""},
		{client, "SessionStart", "ds-stash", `"source":"startup"`, "ds-stash search", "stash"},
		{client, "UserPromptSubmit", "ds-redact", `"prompt":"Use ` + Token() + `"`, `"block"`, "redaction"},
		{client, "PreToolUse", "ds-route", spawn, `"model":"haiku"`, "decision"},
		{client, "SubagentStop", "ds-route", child, "", "usage"},
		{client, "PostToolUse", "ds-route", spawned, "", "launch"},
		{client, "PreToolUse", "ds-compact", Command("Bash", "go test ./..."), "ds-compact -- go test ./...", ""},
		{client, "PreToolUse", "ds-redact", Command("Bash", unknown), `"deny"`, "redaction"},
		{client, "PreToolUse", "ds-guard", Command("Bash", forcedPush), `"deny"`, "guard"},
		{client, "PostToolUse", "ds-redact", BashResult("cat .env", PrivateText()), hidden, "redaction"},
		{client, "PostToolUse", "ds-redact", BashResult("go test -v", testRun()), "omitted", "compaction"},
		{client, "PostToolUse", "ds-redact", BashResult("cat app.log", BigLog()), "ds_", "stash"},
		{client, "PostToolUseFailure", "ds-stash", Command("Bash", "ds-stash get ds_0000000000") + `,"error":"No such handle"`, "", "stash"},
		{client, "PreCompact", "ds-stash", `"trigger":"auto"`, "", ""},
		{client, "SessionEnd", "ds-route", `"reason":"other"`, "", "session"},
		{client, "SessionEnd", "ds-redact", `"reason":"other"`, "", ""},
		{client, "SessionEnd", "ds-stash", `"reason":"other"`, "", ""},
	}
}

func codexCalls() []Call {
	const client = "codex"
	const spawn = `"tool_name":"spawn_agent","tool_input":{"message":` + lookup + `}`
	const spawned = `"tool_name":"spawn_agent","tool_input":{"message":` + lookup + `,"model":"gpt-6-luna"},` +
		`"tool_response":"{\"agent_id\":\"thread\"}"`
	const child = `"agent_id":"thread","agent_transcript_path":"@HOME@/.codex/rollout-2.jsonl"`
	return []Call{
		{client, "SessionStart", "ds-redact", `"source":"startup"`, "", ""},
		{client, "UserPromptSubmit", "ds-redact", `"prompt":"Use ` + Token() + `"`, `"block"`, "redaction"},
		{client, "PreToolUse", "ds-route", spawn, `"model":"gpt-6-luna"`, "decision"},
		{client, "PostToolUse", "ds-route", spawned, "", "launch"},
		{client, "SubagentStop", "ds-route", child, "", "usage"},
		{client, "PreToolUse", "ds-compact", Command("Bash", "go test ./..."), "ds-compact -- go test ./...", ""},
		{client, "PreToolUse", "ds-redact", Command("Bash", unknown), `"deny"`, "redaction"},
		{client, "PreToolUse", "ds-guard", Command("Bash", forcedPush), `"deny"`, "guard"},
		{client, "PostToolUse", "ds-redact", Command("Bash", "cat .env") + `,"tool_response":` + quoted(PrivateText()), hidden, "redaction"},
		{client, "SessionEnd", "ds-route", `"reason":"other"`, "", "session"},
		{client, "SessionEnd", "ds-compact", `"reason":"other"`, "", ""},
		{client, "SessionEnd", "ds-redact", `"reason":"other"`, "", ""},
	}
}

func geminiCalls() []Call {
	const client, shell = "gemini-cli", "run_shell_command"
	const spawn = `"tool_name":"invoke_agent","tool_input":{"agent_name":"generalist","prompt":` + lookup + `}`
	const request = `"llm_request":{"model":"gemini-3.1-pro-preview","messages":[{"role":"user","content":` + lookup + `}]}`
	result := func(command, output string) string {
		shown := "<untrusted_context>\nOutput: " + output + "\nProcess Group PGID: 7\n</untrusted_context>"
		return Command(shell, command) + `,"tool_response":{"llmContent":` + quoted(shown) + `}`
	}
	// The reply names a file that has the new result.
	const replaced = "tailToolCallRequest"
	return []Call{
		{client, "SessionStart", "ds-redact", `"source":"startup"`, "", ""},
		{client, "SessionStart", "ds-stash", `"source":"startup"`, "ds-stash search", "stash"},
		{client, "BeforeAgent", "ds-redact", `"prompt":"Use ` + Token() + `"`, `"deny"`, "redaction"},
		{client, "BeforeTool", "ds-route", spawn, "", ""},
		{client, "BeforeModel", "ds-route", request, "lite", "decision"},
		{client, "AfterTool", "ds-route", spawn + `,"tool_response":{"llmContent":[{"text":"done"}]}`, "", ""},
		{client, "BeforeTool", "ds-redact", Command(shell, unknown), `"deny"`, "redaction"},
		{client, "BeforeTool", "ds-guard", Command(shell, forcedPush), `"deny"`, "guard"},
		{client, "AfterTool", "ds-redact", result("cat .env", PrivateText()), replaced, "redaction"},
		{client, "AfterTool", "ds-redact", result("go test -v", testRun()), replaced, "compaction"},
		{client, "AfterTool", "ds-redact", result("cat app.log", BigLog()), replaced, "stash"},
		{client, "SessionEnd", "ds-route", `"reason":"exit"`, "", ""},
		{client, "SessionEnd", "ds-redact", `"reason":"exit"`, "", ""},
		{client, "SessionEnd", "ds-stash", `"reason":"exit"`, "", ""},
	}
}

func openCodeCalls() []Call {
	const client, message, before, after = "opencode", "chat.message", "tool.execute.before", "tool.execute.after"
	const rules = `"rules":[{"permission":"*","pattern":"*","action":"allow"}]`
	const models = `[{"id":"claude-opus-5-6","input":4,"output":20,"tools":true},` +
		`{"id":"claude-haiku-5-5","input":0.1,"output":0.5,"tools":true}]`
	const task = `"root":"parent","task":{"title":" (@general subagent)","native":true,"pinned":false,"models":` + models + `}`
	fields := func(input, output, facts string) string {
		return `"input":{"sessionID":"@SESSION@",` + input + `},"output":{` + output + `},` +
			`"downshift":{"directory":"@HOME@/project","model":"claude-opus-5-6",` + facts + `}`
	}
	says := func(text, facts string) string {
		const agent = `"agent":"general","model":{"providerID":"p","modelID":"claude-opus-5-6"}`
		return fields(agent, `"parts":[{"type":"text","text":`+text+`}]`, facts)
	}
	runs := func(command string) string {
		return fields(`"tool":"bash","callID":"call"`, `"args":{"command":`+quoted(command)+`}`, rules)
	}
	result := func(command, output string) string {
		call := `"tool":"bash","callID":"call","args":{"command":` + quoted(command) + `}`
		return fields(call, `"metadata":{"exit":0},"output":`+quoted(output), rules)
	}
	return []Call{
		{client, message, "ds-route", says(lookup, task), "claude-haiku-5-5", "decision"},
		{client, message, "ds-redact", says(quoted("Use "+Token()), rules), hidden, "redaction"},
		{client, before, "ds-guard", runs(forcedPush), `"deny"`, "guard"},
		{client, after, "ds-redact", result("cat .env", PrivateText()), hidden, "redaction"},
		{client, after, "ds-redact", result("go test -v", testRun()), "omitted", "compaction"},
		{client, after, "ds-redact", result("cat app.log", BigLog()), "ds_", "stash"},
	}
}

// otherCalls are those of the clients in which only ds-route and ds-guard work.
func otherCalls() []Call {
	const cursorSpawn = `"tool_name":"Task","tool_input":{"subagent_type":"generalPurpose","prompt":` + lookup + `}`
	const kiroSpawn = `"tool_name":"@kirocrew-core/spawn_run","tool_input":{"task":` + lookup + `}`
	const kiroWrite = `"tool_name":"fs_write","tool_input":{"command":"create","path":".downshift/policy.json","file_text":"{}"}`
	const grokSpawn = `"toolName":"spawn_subagent","toolInput":{"prompt":` + lookup + `}`
	const grokPush = `"toolName":"run_terminal_command","toolInput":{"command":"` + forcedPush + `"}`
	return []Call{
		// This user has named no model for Cursor or KiroCrew, so their spawns stay.
		{"cursor", "preToolUse", "ds-route", cursorSpawn, "", "decision"},
		{"cursor", "preToolUse", "ds-guard", Command("Shell", forcedPush), `"deny"`, "guard"},
		{"kirocrew", "preToolUse", "ds-route", kiroSpawn, "", "decision"},
		{"kirocrew", "preToolUse", "ds-guard", Command("execute_bash", forcedPush), "ds-guard", "guard"},
		{"kirocrew", "preToolUse", "ds-guard", kiroWrite, "ds-guard", "guard"},
		{"grok", "PreToolUse", "ds-route", grokSpawn, "grok-code-fast-1", "decision"},
		{"grok", "PreToolUse", "ds-guard", grokPush, `"deny"`, "guard"},
	}
}
