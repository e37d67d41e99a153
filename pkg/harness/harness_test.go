package harness

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

var detect = Clients().Detect

// documented returns a sample of a client's, named as FOLDER/NAME.
func documented(t testing.TB, name string) rawjson.Object {
	t.Helper()
	folder, file, _ := strings.Cut(name, "/")
	return harnesstest.Sample(t, filepath.Join(folder, "testdata", file))
}

// samplesOf returns the payloads in a client's folder, by their paths.
func samplesOf(t *testing.T, h Harness) map[string]rawjson.Object {
	t.Helper()
	folder := filepath.Base(filepath.Dir(reflect.TypeOf(h).PkgPath()))
	files, _ := filepath.Glob(filepath.Join(folder, "testdata", "*.json"))
	if len(files) == 0 {
		t.Errorf("no payloads of %s", h.Name())
	}
	samples := map[string]rawjson.Object{}
	for _, file := range files {
		samples[file] = harnesstest.Sample(t, strings.TrimSuffix(file, ".json"))
	}
	return samples
}

func TestPayloadsHaveOneSender(t *testing.T) {
	harnesstest.Home(t, nil)
	for _, sender := range All() {
		for file, p := range samplesOf(t, sender) {
			if detect(p) != hook.Wire(sender) {
				t.Errorf("%s is taken for %T", file, detect(p))
			}
			for _, h := range All() {
				// Some events of these two have all the keys of Claude Code's, which is therefore asked last.
				lookAlike := h.Name() == "claude-code" && (sender.Name() == "kirocrew" || sender.Name() == "codex")
				if h.Sent(p) != (h == sender) && !lookAlike {
					t.Errorf("%s: Sent is %v for %s", file, h.Sent(p), h.Name())
				}
			}
		}
	}
	foreign, _ := filepath.Glob("testdata/foreign/*.json")
	if len(foreign) == 0 {
		t.Error("no payloads of unsupported clients")
	}
	for _, file := range foreign {
		for _, h := range All() {
			if h.Sent(harnesstest.Sample(t, strings.TrimSuffix(file, ".json"))) {
				t.Errorf("%s is taken for %s", file, h.Name())
			}
		}
	}
}

// useWhole calls every function of an event, as a program may without looking at its kind.
func useWhole(e hook.Event) {
	for _, tool := range tools.All() {
		e.Claimed(tool.Binary())
	}
	e.Texts()
	e.Result()
	e.FailureSize()
	e.CanRun("ls")
	if e.Shell != nil {
		rules := e.Shell.Rules()
		rules.Allow([]string{"ls"})
		rules.Object("ls")
		rules.Opaque([]string{"ls"})
	}
	if e.Spawn != nil {
		e.Spawn.Placement()
	}
	if e.Spending != nil {
		_ = slices.Collect(e.Spending)
	}
}

// snapshot describes every file and folder under a directory.
func snapshot(dir string) (files []string) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		files = append(files, fmt.Sprint(path, info.ModTime(), string(text)))
		return nil
	})
	return files
}

// Each payload goes to every client, so that events of the wrong shape are covered too. In the second round the files
// that a client keeps between events are there.
func TestAnEventIsSafeToUseAndChangesNothing(t *testing.T) {
	home := harnesstest.Home(t, nil)
	payloads := []rawjson.Object{nil, harnesstest.Object(t, `{"hook_event_name":7,"tool_input":[],"input":3,"toolInput":"x"}`)}
	for _, h := range All() {
		payloads = slices.AppendSeq(payloads, maps.Values(samplesOf(t, h)))
	}
	for round := range 2 {
		before := snapshot(home)
		for _, p := range payloads {
			for _, h := range All() {
				e, _ := h.Decode(p)
				useWhole(e)
			}
			e, _ := detect(p).Decode(p)
			useWhole(e)
		}
		if after := snapshot(home); !slices.Equal(before, after) {
			t.Errorf("round %d changed the files from %q to %q", round, before, after)
		}
		for _, name := range []string{"gemini/before-invoke-agent", "kiro/spawn"} {
			p := documented(t, name)
			e, _ := detect(p).Decode(p)
			detect(p).(hook.Tracker).Track("ds-route", e)
			if refuser, ok := detect(p).(hook.Refuser); ok {
				refuser.Refusal(e, hook.Reply{Move: &hook.Move{Model: "small"}})
			}
		}
		if slices.Equal(before, snapshot(home)) {
			t.Fatal("no client has kept a file")
		}
	}
}

func TestClaudeCodeIsKnownWithALookAlikesKey(t *testing.T) {
	for _, p := range []rawjson.Object{
		documented(t, "claude/pre-tool-use-agent").With("timestamp", rawjson.String("2027-01-01T00:00:00Z")),
		rawjson.Value(`{"hook_event_name":"tool.run","downshift_mod":{}}`).Object(),
	} {
		if detect(p) != hook.Wire(All()[0]) {
			t.Errorf("%s is taken for %T", p.Value(), detect(p))
		}
	}
}

func TestDocumentedShellCalls(t *testing.T) {
	for _, name := range []string{"cursor/shell", "kiro/shell", "kiro/shell-pascal", "grok/shell", "grok/shell-aliased"} {
		p := documented(t, name)
		e, err := detect(p).Decode(p)
		placed := e.Session != "" && e.Dir == "/proj/api" && e.Project == e.Dir
		if err != nil || e.Kind != hook.BeforeTool || !placed || e.Shell.Command != "git push --force origin main" {
			t.Errorf("%s: %+v, %v", name, e, err)
		}
	}
}

func TestDocumentedFileChanges(t *testing.T) {
	whole, edit := hook.FileChange{Whole: true, New: "b"}, hook.FileChange{Old: "a", New: "b", All: true}
	added, deleted := hook.FileChange{New: "b", Hunks: []hook.Hunk{{New: "b"}}}, hook.FileChange{Whole: true}
	for _, c := range []struct {
		client, tool, input string
		want                hook.FileChange
	}{
		{"cursor", "Write", `"file_path":"/proj/f","content":"b"`, whole},
		{"cursor", "Write", `"path":"f","old_string":"a","new_string":"b","replace_all":true`, edit},
		{"cursor", "Delete", `"file_path":"f"`, deleted},
		{"kiro", "fs_write", `"command":"create","path":"f","file_text":"b"`, whole},
		{"kiro", "fs_write", `"path":"f","text":"b"`, whole},
		{"kiro", "write", `"command":"strReplace","path":"f","oldStr":"a","newStr":"b","replaceAll":true`, edit},
		{"kiro", "fs_write", `"command":"append","path":"f","new_str":"b"`, added},
		{"kiro", "write", `"path":"f","text":"b"`, added},
		{"kiro", "write", `"targetFile":"f"`, deleted},
		{"grok", "search_replace", `"file_path":"../f","old_string":"","new_string":"b"`, whole},
		{"grok", "search_replace", `"file_path":"/proj/f","old_string":"a","new_string":"b","replace_all":"true"`, edit},
	} {
		tool, input := rawjson.String(c.tool), rawjson.Value("{"+c.input+"}")
		p := documented(t, c.client+"/shell").With("tool_name", tool).With("toolName", tool).With("tool_input", input).With("toolInput", input)
		c.want.Path = "/proj/f"
		if e, err := detect(p).Decode(p); err != nil || !reflect.DeepEqual(e.Change, &c.want) {
			t.Errorf("%s %s: %+v, %v", c.client, input, e.Change, err)
		}
	}
}

func TestDocumentedSettingsAreGoverned(t *testing.T) {
	home := harnesstest.Home(t, nil)
	for want, names := range map[bool]string{
		true: ".cursor/hooks.json p/.cursor/cli.json .cursor/cli-config.json p/.cursor/hooks/a.sh .kiro/crew/config.local.json " +
			"p/.kiro/hooks/a.json .kiro/agents/a.json .kiro/settings/permissions.yaml .grok/config.toml p/.grok/hooks/a.json",
		false: "p/.cursor/rules/a.mdc .cursor/worktrees/p/hooks/a.ts p/hooks.json .kiro/crew/workspace/config.json " +
			"p/.kiro/specs/a.md p/config.toml .grok/agents/a.md",
	} {
		for name := range strings.FieldsSeq(names) {
			if _, got := Governs(filepath.Join(home, name)); got != want {
				t.Errorf("%s: %v", name, got)
			}
		}
	}
}

func FuzzDocumentedWires(f *testing.F) {
	for _, name := range []string{"cursor/task", "cursor/shell", "kiro/spawn", "kiro/shell", "grok/spawn", "grok/shell"} {
		f.Add([]byte(documented(f, name).Value()))
	}
	f.Setenv("HOME", f.TempDir())
	f.Setenv("DOWNSHIFT_STATE_DIR", f.TempDir())
	f.Fuzz(func(t *testing.T, data []byte) {
		value, _ := rawjson.Parse(data)
		Clients().WithoutDuplicates(hookline.Self{Binary: "ds-route"}, detect)(value.Object())
		for _, name := range []string{"cursor", "kirocrew", "grok"} {
			pick, _ := Select(name)
			client := pick(nil)
			e, _ := client.Decode(value.Object())
			if e.Spawn != nil {
				e.Spawn.Placement()
			}
			for _, r := range []hook.Reply{{}, {Move: &hook.Move{Model: "m"}}, {Objection: &hook.Objection{Verdict: hook.Ask}}} {
				out := client.Encode(e, r)
				reply, err := rawjson.Parse(out)
				verdict := reply.Object().Get("permission").Text() + reply.Object().Get("decision").Text()
				if out != nil && (err != nil || verdict != "" && verdict != "deny") {
					t.Errorf("%T answers %s", client, out)
				}
			}
		}
	})
}
