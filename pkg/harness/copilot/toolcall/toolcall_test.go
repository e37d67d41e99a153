package toolcall

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func sample(t *testing.T, name string) rawjson.Object {
	t.Helper()
	return harnesstest.Sample(t, "../testdata/"+name)
}

func decode(t *testing.T, p rawjson.Object) hook.Event {
	t.Helper()
	return harnesstest.Decode(t, Client{}, p)
}

// returning returns the event after a tool, with another text as its result.
func returning(p rawjson.Object, text string) rawjson.Object {
	return harnesstest.WithMembers(p, "toolResult", `"textResultForLlm":`+string(rawjson.String(text)))
}

// shown returns the text that the model gets after a reply.
func shown(e hook.Event, r hook.Reply) string {
	return rawjson.Value(Client{}.Encode(e, r)).Object().Get(resultKey).Object().Get(textKey).Text()
}

func TestKindsOfEvent(t *testing.T) {
	harnesstest.Home(t, nil)
	for name, want := range map[string]hook.Kind{
		"prompt": hook.Context, "failed-mcp": hook.Other,
		"before-bash": hook.BeforeTool, "before-edit": hook.BeforeTool, "before-patch": hook.BeforeTool,
		"after-bash": hook.AfterTool, "after-view": hook.AfterTool, "after-mcp": hook.AfterTool,
		"claude-before-bash": hook.BeforeTool, "claude-after-bash": hook.AfterTool,
	} {
		e := decode(t, sample(t, name))
		if reply := (Client{}).Encode(e, hook.Reply{}); e.Kind != want || e.Session == "" || string(reply) != "{}" {
			t.Errorf("%s: kind %d, session %q, reply %s", name, e.Kind, e.Session, reply)
		}
	}
}

// ds-redact would otherwise say that it has hidden a secret in a prompt that VS Code sends as it is.
func TestEventsOfVSCodeAreLeftAlone(t *testing.T) {
	harnesstest.Home(t, nil)
	for _, names := range []string{
		`"hookEventName":"UserPromptSubmit","sessionId":"s"`,
		`"hook_event_name":"UserPromptSubmit","session_id":"s","transcript_path":"/transcripts/s.jsonl"`,
	} {
		p := rawjson.Value(`{"timestamp":"2026-04-14T12:00:00Z","prompt":"go",` + names + `}`).Object()
		if e, err := (Client{}).Decode(p); err != nil || e.Kind != hook.Other {
			t.Errorf("%s has the kind %d: %v", p.Value(), e.Kind, err)
		}
	}
}

func TestCallsAreTheSameInBothFormats(t *testing.T) {
	file := filepath.Join(harnesstest.Home(t, nil), "project", "f")
	for _, c := range []struct {
		own, claude, args string
		want              hook.FileChange
	}{
		{"create", "Write", `{"path":"f","file_text":"b"}`, hook.FileChange{Path: file, Whole: true, New: "b"}},
		{"create", "Write", `"{\"path\":\"f\",\"file_text\":\"b\"}"`, hook.FileChange{Path: file, Whole: true, New: "b"}},
		{"edit", "Edit", `{"path":"f","old_str":"a","new_str":"b"}`, hook.FileChange{Path: file, Old: "a", New: "b"}},
		{"edit", "Edit", `"{\"path\":\"f\",\"old_str\":\"a\",\"new_str\":\"b\"}"`, hook.FileChange{Path: file, Old: "a", New: "b"}},
		{"apply_patch", "Edit", `"*** Begin Patch\n*** Delete File: f\n*** End Patch\n"`, hook.FileChange{Path: file, Whole: true}},
		{"apply_patch", "Edit", `{"input":"*** Begin Patch\n*** Delete File: f\n*** End Patch\n"}`, hook.FileChange{Path: file, Whole: true}},
	} {
		for _, p := range []rawjson.Object{
			sample(t, "before-bash").With("toolName", rawjson.String(c.own)).With("toolArgs", rawjson.Value(c.args)),
			sample(t, "claude-before-bash").With("tool_name", rawjson.String(c.claude)).With("tool_input", rawjson.Value(c.args)),
		} {
			if got := decode(t, p).Changes(); !reflect.DeepEqual(got, []hook.FileChange{c.want}) {
				t.Errorf("%s: %+v", p.Value(), got)
			}
		}
	}
}

func TestACommandKeepsItsStatus(t *testing.T) {
	harnesstest.Home(t, nil)
	const status = "<shellId: 7 completed with exit code 3>"
	e := decode(t, returning(sample(t, "after-bash"), "one\n"+status))
	if r := e.Result(); r.Text != "one\n" || r.ExitCode != 3 || r.Of != "echo NOTE" || e.Shell.Background {
		t.Errorf("got %+v", r)
	}
	if got := shown(e, hook.Reply{Output: new("two")}); got != "two\n"+status {
		t.Errorf("the model gets %q", got)
	}
	running := returning(sample(t, "after-bash"), "<command started in background with shellId: s>")
	if !decode(t, running).Shell.Background {
		t.Error("a command that still runs is taken to have ended")
	}
	if r := decode(t, returning(sample(t, "after-view"), "one\n"+status)).Result(); r.Text != "one\n"+status {
		t.Errorf("a file's last line is taken for a status: %+v", r)
	}
}

func TestASavedOutput(t *testing.T) {
	const name = "tmp/1798237371205-copilot-tool-output-12465-525feee3-ff40-49fd-855b-fbb85f88ba68.txt"
	home := harnesstest.Home(t, map[string]string{name: "1\n", "notes.txt": ""})
	p := sample(t, "after-bash-saved")
	e := decode(t, p)
	if r, text := e.Result(), e.Texts()[0]; filepath.Clean(r.Overflow) != filepath.Join(home, name) || r.ExitCode != 2 ||
		!slices.Equal(text.Cuts, []int{500}) {
		t.Errorf("got %+v, cut at %v", r, text.Cuts)
	}
	const status = "\n<shellId: 2 completed with exit code 2>"
	if got := shown(e, hook.Reply{Texts: []string{"new"}}); !strings.Contains(got, name) || !strings.HasSuffix(got, "chars):\nnew"+status) {
		t.Errorf("a changed preview is %q", got)
	}
	for _, r := range []hook.Reply{{Output: new("new")}, {Texts: []string{"new"}, DropOverflow: true}} {
		if got := shown(e, r); got != "new"+status {
			t.Errorf("a replaced result is %q", got)
		}
	}
	text := p.Get("toolResult").Object().Get(textKey).Text()
	for old, with := range map[string]string{name: "notes.txt", "12465": "1", "completed with exit code 2": "is still running"} {
		if r := decode(t, returning(p, strings.Replace(text, old, with, 1))).Result(); r.Overflow != "" {
			t.Errorf("with %q, %s may be read and rewritten", with, r.Overflow)
		}
	}
}

func TestAChainInBothFormats(t *testing.T) {
	harnesstest.Home(t, nil)
	c := Client{}
	for _, name := range []string{"after-bash", "claude-after-bash"} {
		p := sample(t, name)
		first := decode(t, p)
		earlier := harnesstest.Object(t, string(c.Encode(first, hook.Reply{Texts: []string{"hidden\n"}, Note: "note", Notice: "one"})))
		next := decode(t, c.Apply(p.With(hook.OfKey, rawjson.String("echo [secret]")), earlier))
		if of := next.Payload.Get(hook.OfKey).Text(); next.Result().Text != "hidden\n" || of != "echo [secret]" {
			t.Errorf("%s: the next link gets %+v of %q", name, next.Result(), of)
		}
		// Only the first binary speaks to the client, so a link prints a single object.
		later := harnesstest.Object(t, string(c.Frame(next, c.Encode(next, hook.Reply{Output: new("short\n"), Notice: "two"}))))
		const want = `{"type":"progress","message":"one\ntwo"}` + "\n" +
			`{"modifiedResult":{"resultType":"success","textResultForLlm":"short\n<shellId: 0 completed with exit code 0>"},` +
			`"additionalContext":"note","systemMessage":"one\ntwo"}`
		if got := c.Frame(first, c.Merge(earlier, later).Value()); string(got) != want {
			t.Errorf("%s: the client gets %s", name, got)
		}
	}
}

func TestGovernedFiles(t *testing.T) {
	home := harnesstest.Home(t, nil)
	t.Setenv("COPILOT_HOME", filepath.Join(home, "moved"))
	for want, names := range map[bool]string{
		true: ".copilot/settings.json .copilot/hooks/a.json .copilot/permissions-config.json moved/config.json moved/hooks " +
			"p/.github/hooks/a.json p/.github/copilot/settings.local.json p/.github/extensions/a/extension.mjs",
		false: ".copilot/session-state/s/plan.md moved/hooks-old p/.github/workflows/ci.yml p/.github/copilot-instructions.md p/settings.json",
	} {
		for name := range strings.FieldsSeq(names) {
			if _, got := (Client{}).Governs(filepath.Join(home, name)); got != want {
				t.Errorf("%s: %v", name, got)
			}
		}
	}
}

func FuzzEvents(f *testing.F) {
	harnesstest.AddSamples(f, "../testdata/*.json")
	harnesstest.Home(f, nil)
	f.Fuzz(func(t *testing.T, data []byte) {
		value, _ := rawjson.Parse(data)
		e, _ := Client{}.Decode(value.Object())
		for _, r := range []hook.Reply{{}, {Output: new("new")}, {Texts: []string{"new"}}, {Command: "true"}} {
			out := Client{}.Encode(e, r)
			reply, err := rawjson.Parse(out)
			if err != nil || reply.Object().Get("permissionDecision") != nil || reply.Object().Get("modifiedArgs") != nil {
				t.Errorf("the reply is %s", out)
			}
		}
	})
}
