package setup

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"downshift/pkg/harness/claude"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func merge(t interface{ Fatal(...any) }, text string, programs tools.Programs) string {
	merged, err := Settings{}.Merge("settings.json", []byte(text), hookfile.Encode(append(Entries(programs), AllowRules(programs)...)))
	if err != nil {
		t.Fatal(err)
	}
	return string(merged)
}

func TestMergeTouchesOnlyOurHook(t *testing.T) {
	const guard = `{"matcher":"Bash|PowerShell|Edit|Write","hooks":[{"type":"command","command":"ds-guard hook","timeout":30}]}`
	in := func(groups string) string { return `{"hooks":{"PreToolUse":[` + groups + `]}}` }
	group := func(hooks ...string) string {
		return `{"matcher":"Bash|PowerShell|Edit|Write","hooks":[` + strings.Join(hooks, ", ") + `]}`
	}
	for name, c := range map[string]struct{ before, set, unset string }{
		"one line": {`{"a":1}`, `{"a":1,"hooks":{"PreToolUse":[` + guard + `]}}`, `{"a":1}`},
		"a shared group and an option of the user's": {
			in(group(`{"command":"lint"}`, `{"command":"'/old place/ds-guard'","timeout":99}`)),
			in(group(`{"command":"lint"}`, `{"command":"ds-guard hook","timeout":99}`)),
			in(group(`{"command":"lint"}`)),
		},
		"duplicates":      {in(guard + "," + guard), in(guard), `{}`},
		"an old matcher":  {in(`{"matcher":"Bash","hooks":[{"command":"ds-guard"}]}`), in(guard), `{}`},
		"without a shell": {in(group(`{"command":"/a b/ds-guard","args":["hook"]}`)), in(guard), `{}`},
		"the user's own variant": {
			in(group(`{"command":"X=1 ds-guard hook"}`)),
			in(group(`{"command":"X=1 ds-guard hook"}`)),
			in(group(`{"command":"X=1 ds-guard hook"}`)),
		},
		"look-alikes": {
			in(group(`{"command":"ds-compact -- make"}`, `{"command":"my-ds-guard"}`, `7`)),
			in(group(`{"command":"ds-compact -- make"}`, `{"command":"my-ds-guard"}`, `7`) + "," + guard),
			in(group(`{"command":"ds-compact -- make"}`, `{"command":"my-ds-guard"}`, `7`)),
		},
	} {
		if got := merge(t, c.before, tools.Programs{tools.Guard: "ds-guard"}); got != c.set {
			t.Errorf("%s, set up:\ngot  %s\nwant %s", name, got, c.set)
		}
		if got := merge(t, c.set, nil); got != c.unset {
			t.Errorf("%s, removed:\ngot  %s\nwant %s", name, got, c.unset)
		}
	}
}

func TestResultsGoThroughOneChain(t *testing.T) {
	entries := Entries(tools.Programs{tools.Stash: "/a b/ds-stash", tools.Compact: "ds-compact", tools.Redact: "ds-redact"})
	want := hookfile.Entry{
		Event: "PostToolUse", Matcher: "*", Command: "ds-redact hook --then ds-compact --then '/a b/ds-stash'", Timeout: 30,
	}
	if !slices.Contains(entries, want) {
		t.Errorf("got %v", entries)
	}
	merged := merge(t, "", tools.Programs{tools.Stash: "/it's/ds-stash", tools.Compact: "ds-compact"})
	if got := (Settings{}).Programs([]byte(merged)); got[tools.Stash] != "/it's/ds-stash" {
		t.Errorf("read back %v", got)
	}
}

// settings makes a file in one of the styles that people use.
func settings(t *rapid.T) string {
	const other = `{"matcher":"Bash","hooks":[{"type":"command","command":"lint && echo '<ok>'"}]}`
	members := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
		`"permissions":{"allow":["Read","Bash(ds-stash put *)"]}`, `"permissions":{"deny":[]}`, `"model":"opus"`,
		`"big":12345678901234567890`, `"env":{"A":"\u00e9 // not a comment"}`,
		`"hooks":{"Stop":[` + other + `]}`, `"hooks":{"PreToolUse":[` + other + `,` + other + `]}`,
	}), 1, 4, func(m string) string { return m[:4] }).Draw(t, "members")
	text := "{" + strings.Join(members, ",") + "}"
	if indent := rapid.SampledFrom([]string{"", "  ", "    ", "\t"}).Draw(t, "indent"); indent != "" {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(text), "", indent)
		lines, commas := strings.Split(out.String(), "\n"), rapid.Bool().Draw(t, "trailing commas")
		for i := range lines[:len(lines)-1] {
			if commas && !strings.HasSuffix(lines[i], "[") && strings.ContainsAny(strings.TrimSpace(lines[i+1])[:1], "]}") {
				lines[i] += ","
			}
			lines[i] += rapid.SampledFrom([]string{"", "", "", "", " // note", " /* note */", "\n"}).Draw(t, fmt.Sprint("line", i))
		}
		text = strings.ReplaceAll(strings.Join(lines, "\n"), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
	}
	return rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom") + text + rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
}

func TestMergeIsRepeatableAndReversible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, programs := settings(t), tools.Programs{}
		withHooks := slices.DeleteFunc(tools.All(), func(tool tools.Tool) bool { return tool == tools.Cache })
		for _, tool := range rapid.SliceOfN(rapid.SampledFrom(withHooks), 1, 5).Draw(t, "tools") {
			programs[tool] = "/my tools/" + tool.Binary()
		}
		after := merge(t, before, programs)
		if got := (Settings{}).Programs([]byte(after)); len(got) != len(programs) {
			t.Fatalf("registered %v in:\n%s", got, after)
		}
		if strict := func(s string) bool { return json.Valid([]byte(strings.TrimPrefix(s, "\ufeff"))) }; strict(before) && !strict(after) {
			t.Fatalf("no longer strict JSON:\n%s", after)
		}
		if again := merge(t, after, programs); again != after {
			t.Fatalf("a second run changed it:\n%s", again)
		}
		if removed := merge(t, after, nil); removed != before {
			t.Fatalf("removal gave:\n%q\nwant:\n%q", removed, before)
		}
	})
}

// FuzzMerge checks that whatever parses still parses, with our hook in it and without.
func FuzzMerge(f *testing.F) {
	f.Add("{\"hooks\":{\"PreToolUse\":[ // c\n{\"hooks\":[{\"command\":\"ds-guard\"}]},]}}")
	f.Add("// only a comment")
	f.Fuzz(func(t *testing.T, text string) {
		merged, err := Settings{}.Merge("f", []byte(text), hookfile.Encode(Entries(tools.Programs{tools.Route: "ds-route"})))
		if err != nil {
			return
		}
		removed := merge(t, string(merged), nil)
		_, err = hujson.Parse([]byte(strings.TrimPrefix(removed, "\ufeff") + "\n"))
		if err != nil || (Settings{}).Programs(merged)[tools.Route] == "" {
			t.Fatalf("%v:\n%s\n%s", err, merged, removed)
		}
	})
}

func TestPluginRegistersWhatSetupDoesByDefault(t *testing.T) {
	text, err := os.ReadFile("plugin/hooks/hooks.json")
	if err != nil {
		t.Fatal(err)
	}
	var got []hookfile.Entry
	for _, e := range (Settings{}).Entries(text) {
		if _, line, ok := strings.Cut(strings.TrimSuffix(e.Command, "; exit 0"), claude.PluginVariable+"=1 "); ok {
			e.Command = line
			got = append(got, e)
		}
	}
	want := Entries(tools.Programs{tools.Route: tools.Route.Binary(), tools.Compact: tools.Compact.Binary()})
	if len(got) != len(want) || slices.ContainsFunc(want, func(e hookfile.Entry) bool { return !slices.Contains(got, e) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
