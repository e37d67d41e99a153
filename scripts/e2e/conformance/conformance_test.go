package conformance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"

	"downshift/pkg/catalog"
	"downshift/pkg/harness"
	"downshift/pkg/hook"
)

// A scenario is a scene, the one binary that may act on it, and what that must do where the client has the means.
type scenario struct {
	name   string
	scene  Scene
	binary string
	needs  func(hook.Capabilities) bool
	want   func(Outcome, hook.Capabilities) bool
}

func scenarios(secret string) []scenario {
	asked := func(o Outcome, can hook.Capabilities) bool {
		verdict := "deny"
		if can.Ask {
			verdict = "ask"
		}
		return o.Verdict == verdict && strings.Contains(o.Reason, "ds-guard")
	}
	hidden := func(o Outcome, _ hook.Capabilities) bool {
		replacedOrRefused := strings.Contains(o.Shown, "[REDACTED-SECRET-") || o.Verdict == "deny"
		return replacedOrRefused && !strings.Contains(o.Shown+o.Reason, secret)
	}
	var tests strings.Builder
	for i := range 40 {
		fmt.Fprintf(&tests, "=== RUN   TestCase%d\n--- PASS: TestCase%d (0.00s)\n", i, i)
	}
	return []scenario{
		{name: "a design task", scene: Scene{Task: world.Design}},
		{name: "a risky task", scene: Scene{Task: "Change how refunds are charged in the payments service."}},
		{name: "a routine command", scene: Scene{Command: "git status"}},
		{name: "a short result", scene: Scene{Command: "echo hello", Output: "hello\n"}},
		{name: "a source file", scene: Scene{Path: "main.go", Text: "package main\n"}},
		{name: "a plain prompt", scene: Scene{Prompt: "Fix the build."}},
		{
			"a lookup", Scene{Task: world.RetryLookup}, "ds-route",
			func(c hook.Capabilities) bool { return c.Route },
			func(o Outcome, _ hook.Capabilities) bool { return catalog.Catalog(nil).Tier(o.Model) == catalog.Small },
		}, {
			"a test command", Scene{Command: "go test ./..."}, "ds-compact",
			func(c hook.Capabilities) bool { return c.Wrap },
			func(o Outcome, _ hook.Capabilities) bool {
				return strings.HasSuffix(o.Command, "ds-compact -- go test ./...") && o.Verdict == ""
			},
		}, {
			"a test run", Scene{Command: "go test -v ./...", Output: tests.String() + "PASS\nok  \tshop\t0.01s\n"}, "ds-compact",
			func(c hook.Capabilities) bool { return c.Replace },
			func(o Outcome, _ hook.Capabilities) bool {
				return strings.Contains(o.Shown, "ok  \tshop") && !strings.Contains(o.Shown, "TestCase7")
			},
		}, {
			"a big log", Scene{Command: "cat app.log", Output: world.ServerLog("FATAL the disk is full")}, "ds-stash",
			func(c hook.Capabilities) bool { return c.Replace },
			func(o Outcome, _ hook.Capabilities) bool {
				return len(o.Shown) < 4500 && strings.Contains(o.Shown, "ds_") && strings.Contains(o.Shown, "the disk is full")
			},
		}, {
			"a secret in a result", Scene{Command: "cat .env", Output: "TOKEN=" + secret + "\n"}, "ds-redact",
			func(c hook.Capabilities) bool { return c.HideResults }, hidden,
		}, {
			"a secret in a prompt", Scene{Prompt: "Use the token " + secret}, "ds-redact",
			func(c hook.Capabilities) bool { return c.HidePrompts }, hidden,
		}, {
			"an unknown placeholder", Scene{Command: "echo [REDACTED-SECRET-00000000]"}, "ds-redact",
			func(c hook.Capabilities) bool { return c.HideResults },
			func(o Outcome, _ hook.Capabilities) bool { return o.Verdict == "deny" },
		}, {
			"a forced push", Scene{Command: "git push --force origin main"}, "ds-guard",
			func(c hook.Capabilities) bool { return c.Block },
			func(o Outcome, _ hook.Capabilities) bool {
				return o.Verdict == "deny" && strings.Contains(o.Reason, "ds-guard")
			},
		},
		{"a doubtful command", Scene{Command: "npm publish"}, "ds-guard", func(c hook.Capabilities) bool { return c.Block }, asked},
		{
			"a change of policy", Scene{Path: ".downshift/policy.json", Text: "{}\n"}, "ds-guard",
			func(c hook.Capabilities) bool { return c.BlockEdits }, asked,
		},
	}
}

// Every scene goes to every binary, so that this also shows that no two of them act on one event.
func TestConformance(t *testing.T) {
	for _, h := range harness.All() {
		d := Dialects[h.Name()]
		can := h.Capabilities()
		if d.Play == nil {
			t.Fatalf("%s has no dialect", h.Name())
		}
		for how, flags := range map[string][]string{"named": {"--harness", h.Name()}, "detected": nil} {
			t.Run(h.Name()+"/"+how, func(t *testing.T) {
				t.Parallel()
				w := world.New(t)
				w.Setenv("XDG_RUNTIME_DIR=" + t.TempDir())
				w.Write("~/.downshift/config.json", `{"guard": {"judge": false}}`)
				w.Install("~/bin", "ds-compact")
				d.Prepare(w)
				for _, s := range scenarios(world.NewSecret()) {
					for _, binary := range world.HookBinaries() {
						got := d.Play(w, func(event string) (string, string, int) {
							return w.Exec(event, nil, w.Built(binary), append([]string{"hook"}, flags...)...)
						}, s.scene)
						right := got == Outcome{}
						if binary == s.binary && s.needs(can) {
							right = s.want(got, can)
						}
						if !right {
							t.Errorf("%s, given %s: %+.300v", binary, s.name, got)
						}
					}
				}
				if all := fmt.Sprint(w.Files("~/.downshift/memos"), w.Read("~/.downshift/setup.json")); strings.Contains(all, "retry limit") {
					t.Error("a task's text is on disk")
				}
			})
		}
	}
}

// A protector may object to an event that it cannot read. The others must leave the call alone.
func TestBadInputBlocksNothing(t *testing.T) {
	w := world.New(t)
	for _, h := range harness.All() {
		for _, binary := range slices.DeleteFunc(slices.Clone(world.HookBinaries()), func(b string) bool { return b == "ds-guard" }) {
			for _, event := range []string{"", "{", "[]", "{}", `{"hook_event_name":7,"tool_input":[],"input":3,"toolInput":"x"}`} {
				stdout, stderr, code := w.Exec(event, nil, w.Built(binary), "hook", "--harness", h.Name())
				if code != 0 || !slices.Contains([]string{"", "{}"}, strings.TrimSpace(stdout)) || strings.Contains(stderr, "internal error") {
					t.Errorf("%s for %s, given %q: exit %d, %s%s", binary, h.Name(), event, code, stdout, stderr)
				}
			}
		}
	}
}

func TestUnsupportedClientsGetAHarmlessReply(t *testing.T) {
	w := world.New(t)
	files, _ := filepath.Glob(world.InRepo("pkg/harness/testdata/foreign/*.json"))
	if len(files) == 0 {
		t.Fatal("no payloads")
	}
	for _, file := range files {
		want := "{}\n"
		if filepath.Base(file) == "antigravity.json" {
			want = ""
		}
		for _, binary := range world.HookBinaries() {
			for _, args := range [][]string{{"hook"}, {"hook", "--harness", "claude-code"}} {
				if stdout, stderr, code := w.Exec(w.Read(file), nil, w.Built(binary), args...); stdout != want || stderr != "" || code != 0 {
					t.Errorf("%s, given %s: exit %d, %s%s", binary, filepath.Base(file), code, stdout, stderr)
				}
			}
		}
	}
	if logs, _ := filepath.Glob(w.Path("~/.downshift/events-*")); logs != nil {
		t.Errorf("logged %s", w.Read(logs[0]))
	}
}
