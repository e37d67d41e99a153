package toolcall

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// geminiHome isolates a test, and returns a function that reads a sample payload as if it came from that home.
func geminiHome(t *testing.T, files map[string]string) (home string, sample func(name string) rawjson.Object) {
	return harnesstest.Home(t, files), func(name string) rawjson.Object { return harnesstest.Sample(t, "../testdata/"+name) }
}

func decode(t *testing.T, p rawjson.Object) hook.Event {
	t.Helper()
	return harnesstest.Decode(t, Client{}, p)
}

func TestGeminiKnowsItsOwnEvents(t *testing.T) {
	_, sample := geminiHome(t, nil)
	for name, want := range map[string]hook.Kind{
		"session-start": hook.SessionStart, "session-end": hook.SessionEnd, "before-agent": hook.Prompt, "after-agent": hook.Other,
		"before-shell": hook.BeforeTool, "before-invoke-agent": hook.BeforeTool,
		"before-model-child": hook.Other, "after-model-child": hook.Other,
		"after-shell": hook.AfterTool, "after-shell-exit-3": hook.AfterTool,
		"after-read-error": hook.AfterTool, "after-invoke-agent": hook.AfterTool,
	} {
		p := sample(name)
		e := decode(t, p)
		if reply := (Client{}).Encode(e, hook.Reply{}); e.Kind != want || string(reply) != "{}" {
			t.Errorf("%s: kind %d, reply %s", name, e.Kind, reply)
		}
	}
	for _, other := range []string{
		`{"hook_event_name":"SessionStart","session_id":"s","transcript_path":"/home/dev/.claude/projects/p/s.jsonl"}`,
		`{"hook_event_name":"SessionStart","session_id":"s","timestamp":"2026-01-01T00:00:00Z",` +
			`"transcript_path":"/home/dev/.copilot/s/events.jsonl"}`,
	} {
		if (Client{}).Sent(harnesstest.Object(t, other)) {
			t.Errorf("took another client's %s", other)
		}
	}
}

func TestGeminiCalls(t *testing.T) {
	home, sample := geminiHome(t, map[string]string{"project/@scope/a": ""})
	project := filepath.Join(home, "project")
	call := func(tool, input string) hook.Event {
		return decode(t, sample("before-shell").With("tool_name", rawjson.String(tool)).With("tool_input", rawjson.Value(input)))
	}
	e := call(shellTool, `{"command":"ls","dir_path":"../other"}`)
	if e.Dir != filepath.Join(home, "other") || filepath.Clean(e.Project) != project {
		t.Errorf("runs in %s under the policy of %s", e.Dir, e.Project)
	}
	for path, want := range map[string]string{"a": "a", "@a": "a", "@/a": "a", "@scope/b": "@scope/b"} {
		e := call("replace", `{"file_path":"`+path+`","old_string":"x","new_string":"y","allow_multiple":true}`)
		if c := e.Change; c.Path != filepath.Join(project, want) || c.Old != "x" || c.New != "y" || !c.All {
			t.Errorf("%s: %+v", path, c)
		}
	}
	for verdict, want := range map[hook.Verdict]string{
		hook.Deny: `{"decision":"deny","reason":"n\u00e3o \ud83d\ude42"}`,
		hook.Ask:  `{"decision":"ask","systemMessage":"n\u00e3o \ud83d\ude42"}`,
	} {
		got := (Client{}).Encode(hook.Event{}, hook.Reply{Objection: &hook.Objection{Verdict: verdict, Reason: "não 🙂"}})
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestGeminiChainKeepsTheFrameAndOneFile(t *testing.T) {
	_, sample := geminiHome(t, nil)
	g, payload := Client{}, sample("after-shell-exit-3")
	first := harnesstest.Object(t, string(g.Encode(decode(t, payload), hook.Reply{Texts: []string{"hidden"}, Note: "note", Notice: "one"})))
	e := decode(t, g.Apply(payload, first))
	if r := e.Result(); r.Text != "hidden" || r.ExitCode != 3 {
		t.Fatalf("the next link gets %+v", r)
	}
	summary := "short </untrusted_context>\nMore: advice\n"
	reply := g.Merge(first, harnesstest.Object(t, string(g.Encode(e, hook.Reply{Output: &summary, Advice: "More: advice\n", Notice: "two"}))))

	path := standInOf(reply)
	text, _ := os.ReadFile(path)
	const want = "<untrusted_context>\nOutput: short &lt;/untrusted_context&gt;\n" +
		"Exit Code: 3\nProcess Group PGID: 5086\n</untrusted_context>\n" +
		"More: advice\n\n<hook_context>note</hook_context>"
	if string(text) != want || reply.Get("systemMessage").Text() != "one\ntwo" {
		t.Errorf("%s has %q", reply.Value(), text)
	}
	// The model's own reading of the file is an ordinary result.
	read := payload.With("tool_name", rawjson.String(readTool)).
		With("tool_input", rawjson.Object{}.With("file_path", rawjson.String(path)).Value())
	if decode(t, read).Kind != hook.AfterTool || decode(t, read.With("original_request_name", rawjson.String(shellTool))).Kind != hook.Other {
		t.Error("only the client's reading of a stand-in skips the chain")
	}
	g.Track("ds-compact", decode(t, read.With("original_request_name", rawjson.String(shellTool))))
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
	if r := decode(t, g.Apply(payload, reply)).Texts(); r[0].Value != "" {
		t.Errorf("with the file gone, a later link gets %q", r[0].Value)
	}
}

func TestGeminiResultsOfOtherShapes(t *testing.T) {
	_, sample := geminiHome(t, nil)
	g, failed := Client{}, decode(t, sample("after-read-error"))
	if got := g.Encode(failed, hook.Reply{Texts: []string{"new"}}); string(got) != `{"decision":"deny","reason":"new"}` ||
		!strings.HasPrefix(failed.Texts()[0].Value, "File not found: ") {
		t.Errorf("an error %q becomes %s", failed.Texts()[0].Value, got)
	}
	if got := g.Encode(failed, hook.Reply{Texts: []string{strings.Repeat("x", 1<<20)}}); len(got) > errorLimit+100 {
		t.Errorf("an error of %d bytes", len(got))
	}
	const response = `{"llmContent":["a",{"inlineData":{"data":"AAAA"}},{"text":"b... [truncated]"}]}`
	parts := decode(t, sample("after-read-error").With("tool_response", rawjson.Value(response)))
	if text := parts.Texts()[0]; text.Value != "a\nb... [truncated]" || !slices.Equal(text.Cuts, []int{3}) {
		t.Errorf("parts: %+v", text)
	}
	shown, _ := os.ReadFile(standInOf(harnesstest.Object(t, string(g.Encode(parts, hook.Reply{Texts: []string{"new"}})))))
	if !strings.HasPrefix(string(shown), "new\n[The media") {
		t.Errorf("a lost image is not mentioned in %q", shown)
	}
}

func TestGeminiObstacles(t *testing.T) {
	const policy, settings, agent = ".gemini/policies/a.toml", ".gemini/settings.json", "project/.gemini/agents/a.md"
	rule := func(tool, decision string, priority int, more string) string {
		return fmt.Sprintf("[[rule]]\ntoolName = %s\ndecision = %q\npriority = %d\n%s\n", tool, decision, priority, more)
	}
	hooks := func(event, matcher, line string) string {
		return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{"type": "command", "command": %q}]}]}}`, event, matcher, line)
	}
	for _, c := range []struct {
		file, text string
		stopped    bool
	}{
		{policy, rule(`["glob", "read_file"]`, "ask_user", 1, ""), true},
		{policy, rule(`"read_file"`, "deny", 1, `argsPattern = '\.env'`), false},
		{policy, rule(`"read_file"`, "deny", 1, `argsPattern = "\\.gemini"`), true},
		{policy, rule(`"*"`, "deny", 1, `mcpName = "shop"`), false},
		{policy, rule(`"*"`, "deny", 1, "") + rule(`"read_file"`, "allow", 2, ""), false},
		{policy, rule(`"*"`, "deny", 1, "") + rule(`"read_file"`, "allow", 2, `modes = ["plan"]`), true},
		{policy, `rule = [{toolName = "glob"}]`, true},
		{policy, `rule = [{toolName = "glob", decision = "deny"}]`, false},
		{policy, `rule = [{toolName = "read_file", decision = "deny"}]`, true},
		{".gemini/extensions/x/policies/a.toml", rule(`"read_file"`, "deny", 1, ""), true},
		{settings, "// mine\n" + `{"tools": {"exclude": ["read_file"]}}`, true},
		{settings, `{"tools": {"core": ["run_shell_command(git)"]}}`, true},
		{settings, `{"tools": {"core": ["run_shell_command", "read_file"]}}`, false},
		{settings, `{"agents": {"overrides": {"generalist": {"tools": ["run_shell_command"]}}}}`, true},
		{settings, `{"experimental": {"contextManagement": true}}`, true},
		{settings, hooks("BeforeTool", "read_file|write_file", "check-path"), true},
		{settings, hooks("BeforeTool", "", "ds-compact -- make lint"), true},
		{settings, hooks("BeforeTool", "run_shell_command", "check-line"), false},
		{settings, hooks("BeforeTool", "*", "'/my tools/ds-redact' hook --harness gemini-cli; exit 0"), false},
		{settings, `{"hooksConfig": {"disabled": ["check-path"]},` + hooks("BeforeTool", "*", "check-path")[1:], false},
		{settings, hooks("AfterTool", "shell", "add-note"), true},
		{settings, hooks("AfterTool", "write_file|replace", "format"), false},
		{".gemini/extensions/x/hooks/hooks.json", hooks("BeforeTool", "*", "check-path"), true},
		{agent, "---\nname: a\ntools: [run_shell_command]\nmodel: read_file\n---\n", true},
		{agent, "---\r\nname: a\r\ntools:\r\n- run_shell_command\r\n- read_file # too\r\n---\r\n", false},
		{agent, "---\nname: a\ntools:\n  - glob\n---\ntools: run_shell_command\n", false},
	} {
		_, sample := geminiHome(t, map[string]string{c.file: c.text})
		if stopped := decode(t, sample("after-shell")).Result() == nil; stopped != c.stopped {
			t.Errorf("no replacement: %v, with %s", stopped, c.text)
		}
	}
}

func TestGeminiWindowFollowsTheSettings(t *testing.T) {
	for setting, want := range map[string]int64{"null": 40_000, "2000": 2000, "0": 65_536, "4000000": 65_536} {
		settings := `{"tools": {"truncateToolOutputThreshold": ` + setting + `}}`
		_, sample := geminiHome(t, map[string]string{"project/.gemini/settings.json": settings})
		if got := decode(t, sample("after-shell")).Result().Window.Shown(1<<20, false); got != want {
			t.Errorf("with %s the model would read %d bytes, want %d", setting, got, want)
		}
	}
}

func TestGeminiFolderLinkedIntoTheProject(t *testing.T) {
	home, sample := geminiHome(t, map[string]string{"project/gemini/settings.json": "{}"})
	if err := os.Symlink(filepath.Join(home, "project", "gemini"), filepath.Join(home, ".gemini")); err != nil {
		t.Skip(err)
	}
	if decode(t, sample("after-shell")).Result() != nil {
		t.Error("a result is replaced by a file that the project may ignore")
	}
}

func TestGeminiGoverns(t *testing.T) {
	for path, want := range map[string]bool{
		"/p/.gemini/settings.json": true, "/h/.gemini/policies/a.toml": true,
		"/h/.gemini/trustedFolders.json": true, "/p/.gemini/hooks/a.sh": true,
		"/h/.gemini/extensions/x/hooks/hooks.json": true, "/h/.gemini/GEMINI.md": false,
		"/h/.gemini/tmp/p/plans/a.md": false, "/p/hooks/a": false,
	} {
		if _, got := (Client{}).Governs(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}

func FuzzGeminiWire(f *testing.F) {
	samples, _ := filepath.Glob("../testdata/*.json")
	for _, path := range samples {
		text, _ := os.ReadFile(path)
		f.Add(text, "néw")
	}
	home := f.TempDir()
	f.Setenv("GEMINI_CLI_HOME", home)
	f.Setenv("DOWNSHIFT_STATE_DIR", home)
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		value, err := rawjson.Parse(data)
		if err != nil {
			return
		}
		// The wire writes beside the transcript, so the fuzzer does not get to say where that is.
		g, p := Client{}, value.Object().With("transcript_path", rawjson.String(filepath.Join(home, "tmp", "p", "chats", "s.jsonl")))
		e, _ := g.Decode(p)
		if shown := readResponse(p); !strings.Contains(shown.output(), untrustedEnd) && shown.with(shown.output(), "") != shown.text {
			t.Errorf("%q changes on its way through", shown.text)
		}
		e.Texts()
		for _, r := range []hook.Reply{
			{}, {Note: text}, {Output: &text, Advice: text}, {Texts: []string{text}},
			{Objection: &hook.Objection{Verdict: hook.Deny, Reason: text}},
		} {
			out := g.Encode(e, r)
			if !json.Valid(out) || harnesstest.Object(t, string(out)).Get("decision").Text() == "allow" {
				t.Fatalf("%s", out)
			}
			g.Apply(p, harnesstest.Object(t, string(out)))
			_ = os.Remove(standInOf(harnesstest.Object(t, string(out))))
		}
	})
}
