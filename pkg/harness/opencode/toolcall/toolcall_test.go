package toolcall

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/harness/opencode"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decode(t *testing.T, text, facts string) hook.Event {
	t.Helper()
	payload := harnesstest.Object(t, text).With(opencode.FactsKey, harnesstest.Object(t, facts).Value())
	return harnesstest.Decode(t, Client{}, payload)
}

var samples = map[string]hook.Kind{
	"before-bash": hook.BeforeTool, "before-task": hook.BeforeTool, "after-bash": hook.AfterTool, "after-bash-exit-3": hook.AfterTool,
	"after-task": hook.AfterTool, "chat-message": hook.Context, "chat-message-child": hook.Context,
	"event-session-idle-child": hook.SubagentStop, "event-message-updated-child": hook.Other,
}

func TestOpenCodeSamples(t *testing.T) {
	for name, kind := range samples {
		if e := decode(t, sample(t, name), "{}"); e.Kind != kind || !strings.HasPrefix(e.Session, "ses_") || e.CanRun("ls") {
			t.Errorf("%s: %+v", name, e)
		}
	}
	if r := decode(t, sample(t, "after-bash-exit-3"), "{}").Result(); r.Text != "broken\n" || r.ExitCode != 3 {
		t.Errorf("%+v", r)
	}
	got := string(Client{}.Encode(hook.Event{}, hook.Reply{Objection: &hook.Objection{Verdict: hook.Deny, Reason: "no"}}))
	if got != `{"deny":"no"}` {
		t.Error(got)
	}
}

func TestOpenCodeSpawn(t *testing.T) {
	const facts = `{"root":"parent","task":{"title":"Rename (@general subagent)","native":true,"pinned":false,"models":[
		{"id":"big","input":4,"output":20,"tools":true},
		{"id":"other-new","input":1,"output":1,"tools":true,"released":"2026"},
		{"id":"big-old","input":1,"output":1,"tools":true,"released":"2024","variants":["max","high"]},
		{"id":"big-new","input":2,"output":2,"tools":true,"released":"2025","variants":["medium","LOW","low","fast"]},
		{"id":"same input","input":4,"output":1,"tools":true}, {"id":"dearer output","input":1,"output":21,"tools":true},
		{"id":"dearer cache","input":3,"output":3,"cacheWrite":5,"tools":true},
		{"id":"no price","input":0,"output":0,"tools":true}, {"id":"no tools","input":1,"output":1},
		{"id":"retired","input":1,"output":1,"tools":true,"status":"deprecated"}]}}`
	message := sample(t, "chat-message-child")
	e := decode(t, message, facts)
	s := e.Spawn
	if e.Kind != hook.BeforeTool || e.Call != e.Agent || e.Effort != catalog.High ||
		s.Description+s.Prompt+s.Agent != "RenameRename foo to bar.general" {
		t.Errorf("%+v, %+v", e, s)
	}
	var targets []string
	for _, target := range e.Spawn.Placement().Targets {
		targets = append(targets, fmt.Sprintf("{%s %v %v}", target.Name, target.NoSaving, target.Efforts))
	}
	if got := fmt.Sprint(targets); got != "[{big-new false [low medium]} {big-old false [high]} {big true []} "+
		"{other-new false []} {no price true []} {same input false []} {dearer cache true []} {dearer output true []}]" {
		t.Error(got)
	}
	old := decode(t, strings.ReplaceAll(message, `"high"`, `null`), facts).Spawn.Placement().Targets[1]
	if old.Efforts == nil || len(old.Efforts) > 0 {
		t.Errorf("thinking would be turned on: %v", old)
	}
	got := string(Client{}.Encode(e, hook.Reply{Move: &hook.Move{Model: "small"}}))
	if got != `{"model":{"modelID":"small","providerID":"mock"}}` {
		t.Error(got)
	}
	for pinned, want := range map[string]hook.Chooser{"false": "", "true": hook.InAgentFile, "null": hook.Unseen} {
		if got := decode(t, message, strings.Replace(facts, "false", pinned, 1)).Spawn.Placement().ChosenIn; got != want {
			t.Errorf("pinned %s: %q", pinned, got)
		}
	}
	if e := decode(t, message, `{"task":{"title":"Made by another plugin"}}`); e.Spawn != nil {
		t.Errorf("%+v", e.Spawn)
	}
	if after := decode(t, sample(t, "after-task"), `{"childModel":"small"}`); after.Call != e.Call || after.Spawn.Started.Model != "small" {
		t.Errorf("%+v", after.Spawn)
	}
}

func TestOpenCodeResults(t *testing.T) {
	const after = `{"hook":"tool.execute.after","input":{"tool":%q,"args":{}},"output":%s}`
	file := string(rawjson.String(filepath.Join(t.TempDir(), "tool-output", "tool_1")))
	for _, c := range []struct {
		tool, output, text string
		overflows          bool
		replaced           string
	}{
		{
			"bash", `{"output":"a\n\n<shell_metadata>\nb\n</shell_metadata>",` +
				`"metadata":{"n":12345678901234567890,"truncated":true,"outputPath":` + file + `}}`, "a", true,
			`{"output":"X\n\n<shell_metadata>\nb\n</shell_metadata>","metadata":{"n":12345678901234567890,"truncated":false}}`,
		},
		{
			"read", `{"output":"<path>p</path>\n<type>file</type>\n<content>\n1: 7: a\n2: \n3: b\n\n(End)\n</content>"}`, "7: a\n\nb", false,
			`{"output":"<path>p</path>\n<type>file</type>\n<content>\nX\n\n(End)\n</content>"}`,
		},
		{ // a server cannot point us at a file
			"demo_get", `{"content":[{"type":"image","data":"AA"},{"type":"text","text":"a"}],"metadata":{"outputPath":` + file + `}}`, "a", false,
			`{"content":[{"type":"text","text":"X"},{"type":"image","data":"AA"}],"metadata":{"outputPath":` + file + `}}`,
		},
		{"custom", `{"output":"a","metadata":{"outputPath":"/etc/passwd"}}`, "a", false, `{"output":"X","metadata":{"truncated":false}}`},
	} {
		e, text := decode(t, fmt.Sprintf(after, c.tool, c.output), "{}"), "X"
		if r := e.Result(); r.Text != c.text || (r.Overflow != "") != c.overflows {
			t.Errorf("%s: %+v", c.tool, r)
		}
		if got := string(Client{}.Encode(e, hook.Reply{Output: &text})); got != `{"output":`+c.replaced+`}` {
			t.Errorf("%s: %s", c.tool, got)
		}
	}
	for text, want := range map[string][]int{
		"...\n\nab": {5}, "...output truncated...\n\nFull output saved to: /f\n\nab": {50},
		"1: ab... (line truncated to 2000 chars)": {5}, "a\n\nb": nil,
	} {
		if got := cutsIn(text); !slices.Equal(got, want) {
			t.Errorf("%q is cut at %v", text, got)
		}
	}
}

func TestOpenCodeGoverns(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "/xdg")
	t.Setenv("OPENCODE_CONFIG_DIR", "")
	for path, want := range map[string]bool{
		"/p/opencode.jsonc": true, "/xdg/opencode/config.json": true, "/xdg/opencode/plugins/ds-bridge.js": true, "/p/.opencode/plugins": true,
		"/p/.opencode/agent/a.md": true, "/p/.opencode/plans/a.md": false,
		"/p/plugins/a.js": false, "/p/config.json": false, "/p/v1./tools/a": false,
	} {
		if _, got := (Client{}).Governs(filepath.FromSlash(path)); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}

// FuzzOpenCodeMatch compares the wildcard with the regular expression that the client makes of a pattern.
func FuzzOpenCodeMatch(f *testing.F) {
	for _, seed := range [][2]string{
		{"go test *", "go test"}, {"go test *", "go testx"}, {"*a?c*", "ab\nabc"}, {`a\*`, "a/b"}, {"[x]*", "[x]"}, {"?", "é"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ReplaceAll(pattern, `\`, "/")))
		if bare, ok := strings.CutSuffix(expression, " .*"); ok {
			expression = bare + "( .*)?"
		}
		want, err := regexp.MatchString("(?s)^"+expression+"$", strings.ReplaceAll(text, `\`, "/"))
		if err == nil && utf8.ValidString(text) && matchWildcard(pattern, text) != want {
			t.Errorf("%q on %q: want %v", pattern, text, want)
		}
	})
}

// FuzzOpenCode checks that every reply is JSON, and that texts which are handed back unchanged change nothing.
func FuzzOpenCode(f *testing.F) {
	for name := range samples {
		f.Add(sample(f, name))
	}
	f.Add(`{"hook":"chat.message","input":{"agent":"a"},` +
		`"downshift":{"task":{"title":" (@a subagent)","models":[{"variants":[1]}]},"rules":[3]}}`)
	f.Add(`{"hook":"tool.execute.after","input":{"tool":"read"},` +
		`"output":{"output":"</path>\n<type>file</type>\n<content>\n1: a","content":3}}`)
	f.Add(`{"hook":"dispose","downshift":{"replies":[{"tokens":{"input":-1}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		value, err := rawjson.Parse([]byte(text))
		if err != nil {
			return
		}
		client := Client{}
		e, _ := client.Decode(value.Object())
		e.Result()
		e.CanRun(text)
		if e.Spawn != nil {
			e.Spawn.Placement()
		}
		if e.Spending != nil {
			_ = slices.Collect(e.Spending)
		}
		same := []string{}
		for _, t := range e.Texts() {
			same = append(same, t.Value)
		}
		for _, r := range []hook.Reply{
			{Output: &text}, {Command: text, Note: text}, {Move: &hook.Move{Model: text}}, {Texts: same, DropOverflow: true},
		} {
			harnesstest.Object(t, string(client.Encode(e, r)))
		}
		if got, want := textsOf(e).Replace(same), e.Payload.Get("output").Object().Value(); string(got) != string(want) {
			t.Errorf("%s became %s", want, got)
		}
	})
}
