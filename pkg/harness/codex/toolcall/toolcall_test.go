package toolcall

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func decode(t *testing.T, payload string) hook.Event {
	t.Helper()
	return harnesstest.Decode(t, Client{}, harnesstest.Object(t, payload))
}

// codexHome makes a settings folder with the files, and returns it.
func codexHome(t *testing.T, files map[string]string) string {
	home := harnesstest.Home(t, files)
	t.Setenv("CODEX_HOME", home)
	return home
}

func TestCodexSamples(t *testing.T) {
	for name, right := range map[string]func(hook.Event) bool{
		"pre-bash":          func(e hook.Event) bool { return e.Kind == hook.BeforeTool && e.Shell.Command == "echo hello" },
		"pre-bash-in-child": func(e hook.Event) bool { return e.Agent != "" && e.Shell != nil },
		"pre-apply-patch":   func(e hook.Event) bool { return e.Shell == nil && e.Patch[0].Path == filepath.Join(e.Dir, "a.txt") },
		"pre-spawn-v1":      func(e hook.Event) bool { return !e.Spawn.Sealed && e.Spawn.Prompt == "Rename foo to bar." },
		"pre-spawn-v2": func(e hook.Event) bool {
			return e.Spawn.Sealed && e.Spawn.Prompt == "" && e.Spawn.Description == "rename"
		},
		"post-bash":          func(e hook.Event) bool { return e.Kind == hook.AfterTool && e.Texts()[0].Value == "hello\n" },
		"session-start":      func(e hook.Event) bool { return e.Kind == hook.SessionStart },
		"session-end":        func(e hook.Event) bool { return e.Kind == hook.SessionEnd && e.Spending != nil },
		"subagent-stop":      func(e hook.Event) bool { return e.Kind == hook.SubagentStop && e.Spending != nil },
		"user-prompt-submit": func(e hook.Event) bool { return e.Kind == hook.Prompt && e.Texts()[0].Value == "Start." },
		"stop":               func(e hook.Event) bool { return e.Kind == hook.Other },
	} {
		payload, _ := os.ReadFile("../testdata/" + name + ".json")
		if e := decode(t, string(payload)); !right(e) {
			t.Errorf("%s: %+v", name, e)
		}
	}
}

func TestCodexReplies(t *testing.T) {
	e := decode(t, `{"hook_event_name":"PreToolUse","turn_id":"t","tool_name":"spawn_agent",`+
		`"tool_input":{"message":"\u0061","n":12345678901234567890}}`)
	const opening = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":`
	for want, got := range map[string][]byte{
		`{}`: Client{}.Encode(e, hook.Reply{Note: "no place for this"}),
		opening + `"allow","updatedInput":{"message":"\u0061","n":12345678901234567890,"model":"m","reasoning_effort":"low"}}}`: Client{}.Encode(
			e, hook.Reply{Move: &hook.Move{Model: "m", Effort: catalog.Low}}),
		opening + `"deny","permissionDecisionReason":"why"}}`: Client{}.Encode(
			hook.Event{}, hook.Reply{Command: "x", Objection: &hook.Objection{Verdict: hook.Ask, Reason: "why"}}),
	} {
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCodexMarksWhereOutputWasCut(t *testing.T) {
	text := decode(t, `{"hook_event_name":"PostToolUse","turn_id":"t","tool_response":"a…b…32 tokens truncated…c"}`).Texts()[0]
	if len(text.Cuts) != 2 || text.Value[:text.Cuts[0]] != "a…b" || text.Value[text.Cuts[1]:] != "c" {
		t.Errorf("%+v", text)
	}
}

// A line that is taken for a patch is not checked as a command, so it must be able to do nothing else.
func TestCodexShellPatch(t *testing.T) {
	const patch = "\n*** Begin Patch\n*** Add File: a\n+$x\n*** End Patch\nEND"
	for line, want := range map[string]string{
		"apply_patch <<'END'" + patch:                     "/p/a",
		`cd sub && apply_patch <<"END"` + patch + "\n":    "/p/sub/a",
		"apply_patch <<END" + patch:                       "",
		"apply_patch <<'END'" + patch + "\nrm x":          "",
		"apply_patch <<'END'" + patch + "\nrm x\nEND":     "",
		"apply_patch <<'END'; rm x" + patch:               "",
		"cd $(rm) && apply_patch <<'END'" + patch:         "",
		"rm x; apply_patch <<'END'" + patch:               "",
		"apply_patch <<<'END'" + patch:                    "",
		"apply_patch <<'END'\nEND\nrm x" + patch + "\n\n": "",
	} {
		got := ""
		if changes := shellPatch(line, "/p"); changes != nil {
			got = filepath.ToSlash(changes[0].Path)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestCodexGoverns(t *testing.T) {
	home := codexHome(t, nil)
	for path, want := range map[string]bool{
		home + "/hooks.json": true, home + "/config.toml": true, home + "/work.config.toml": true, home + "/rules/a.rules": true,
		"/p/.codex/rules/a.rules": true, "/p/.codex/hooks.json": true,
		"/p/config.toml": false, "/p/rules/udev.rules": false, "/p/hooks.json": false, "/p/.codex/notes.md": false,
	} {
		if _, got := (Client{}).Governs(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}

func FuzzCodexWire(f *testing.F) {
	samples, _ := filepath.Glob("../testdata/*.json")
	for _, path := range samples {
		payload, _ := os.ReadFile(path)
		f.Add(payload)
	}
	f.Setenv("CODEX_HOME", f.TempDir())
	f.Fuzz(func(t *testing.T, data []byte) {
		value, _ := rawjson.Parse(data)
		e, _ := Client{}.Decode(value.Object())
		var texts []string
		for _, text := range e.Texts() {
			texts = append(texts, text.Value+"x")
		}
		for _, r := range []hook.Reply{
			{}, {Command: "x"}, {Move: &hook.Move{Model: "m"}}, {Texts: texts}, {Objection: &hook.Objection{Reason: "r"}},
		} {
			out := Client{}.Encode(e, r)
			reply, err := rawjson.Parse(out)
			output := reply.Object().Get("hookSpecificOutput").Object()
			if err != nil || strings.Contains(output.Get("permissionDecision").Text(), "allow") != (output.Get("updatedInput") != nil) {
				t.Fatalf("%v: %s", err, out)
			}
		}
	})
}
