package toolcall

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func TestCodexRulesThatAreAProgramAreNotUnderstood(t *testing.T) {
	for _, text := range []string{
		`P = ["go"]`, `prefix_rule(pattern = P)`, `prefix_rule(["go"])`, `prefix_rule(pattern = ["g" + "o"])`, `prefix_rule(pattern = [f"go"])`,
		`prefix_rule(pattern = [])`, `prefix_rule(pattern = ["go"]) if False else None`,
		`new_rule(pattern = ["go"])`, `prefix_rule(pattern = ["go"]`,
	} {
		if _, ok := parseStarlark(text); ok {
			t.Errorf("%s was understood", text)
		}
	}
}

const sampleRequirements = `[rules]
prefix_rules = [{ pattern = [{ token = "go" }, { any_of = ["test", "vet"] }], decision = "forbidden" }]`

func TestCodexRequirementsOfAnAccount(t *testing.T) {
	bundle := `{"a":[{"contents":` + string(rawjson.String(sampleRequirements)) + `}]}`
	home := codexHome(t, map[string]string{"cloud-config-bundle-cache.json": bundle})
	rules := ShellEvent(home, "").Shell.Rules()
	if o := rules.Object("go vet ./..."); o == nil || o.Verdict != hook.Deny || rules.Object("go build") != nil {
		t.Errorf("got %+v", o)
	}
}

func FuzzCodexFiles(f *testing.F) {
	for _, seed := range []string{
		sampleRequirements, `prefix_rule(pattern=[["a", 'b'], "c"], decision="prompt")`, "apply_patch <<'E'\n*** Add File: a\nE",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shellPatch(text, "/p")
		for _, parse := range []func(string) ([]prefixRule, bool){parseStarlark, parseRequirements, parseCloudRequirements} {
			rules, _ := parse(text)
			if rule := (shellRules{policy: policy{rules: rules}}).Any(""); rule != "" && !strings.Contains(text, "sh") {
				t.Errorf("%s matches no command", rule)
			}
		}
	})
}

func TestCodexTurnsInWhichNothingIsWrapped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("nothing is wrapped there")
	}
	sandbox := func(entries string) string {
		return `"permission_profile":{"file_system":{"type":"restricted","entries":[` + entries + `]}}`
	}
	const root = `{"path":{"type":"special","value":{"kind":"root"}},"access":"read"}`
	for turn, wraps := range map[string]bool{
		`"approval_policy":"never"`: true, sandbox(root): true, sandbox(root + `,{"path":{"path":"/secrets"},"access":"deny"}`): true,
		`"approval_policy":"untrusted"`: false, `"approvals_reviewer":"auto_review"`: false,
		sandbox(""): false, sandbox(root + `,{"path":{"path":"/"},"access":"deny"}`): false,
	} {
		// Only the latest turn counts, however long ago it began.
		filler := `{"type":"response_item","payload":{"type":"turn_context","text":"` + strings.Repeat("x", 1<<20) + `"}}` + "\n"
		home := codexHome(t, map[string]string{"t": `{"type":"turn_context","payload":{"approval_policy":"untrusted"}}` + "\n" +
			`{"type":"turn_context","payload":{` + turn + "}}\n" + filler})
		e := decode(t, fmt.Sprintf(`{"hook_event_name":"PreToolUse","turn_id":"t",`+
			`"tool_name":"Bash","transcript_path":%q}`, filepath.Join(home, "t")))
		if reason := e.Shell.Rules().Opaque([]string{"go"}); (reason == "") != wraps {
			t.Errorf("%s: %q", turn, reason)
		}
	}
}

func TestCodexWindowFollowsTheSettings(t *testing.T) {
	for setting, want := range map[string]int64{
		"": 40_000, "tool_output_token_limit = 2_500 # less": 10_000, "tool_output_token_limit = 50000": 40_000,
	} {
		harnesstest.Home(t, map[string]string{".codex/config.toml": setting})
		t.Setenv("CODEX_THREAD_ID", "thread")
		if host, _ := (Client{}).Hosting(); host.Window.Shown(1<<20, false) != want {
			t.Errorf("with %q the window is %+v, want %d bytes", setting, host.Window, want)
		}
	}
}
