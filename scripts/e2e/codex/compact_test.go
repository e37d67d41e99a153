//go:build e2e

package codex

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness/codex/toolcall"
	"downshift/pkg/hook"
	"downshift/scripts/e2e/world"
)

// fakeGo writes a stand-in for go that passes many tests, says whether it is in the sandbox, and fails. It is in the
// project, because the client's login shell resets PATH.
func (w *World) fakeGo() {
	w.Write("go", `#!/bin/sh
for i in $(seq 60); do echo "=== RUN   TestCase$i"; echo "--- PASS: TestCase$i (0.00s)"; done
echo FAIL
if touch "$HOME/probe" 2>/dev/null; then echo outside; else echo sandboxed; fi
exit 3
`)
}

func TestCodexWrapsInTheSandbox(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.fakeGo()
	w.Install("~/bin", "ds-setup", "ds-compact")
	w.Sh("ds-setup --harness codex")
	w.trust()
	requests, results := w.run(nil, shellCall("./go test -v ./..."), shellCall("cd . && ./go test -v 2>&1"))
	for _, result := range results {
		world.Want(t, "a wrapped run", result, "exit 3", "FAIL", "sandboxed", "lines omitted", "!TestCase7")
	}
	world.Want(t, "the model's history", requests[len(requests)-1].raw, "!bin/ds-compact")
	runs := w.Records("compaction")
	if len(runs) != 2 || runs[0].Before < 2000 || runs[1].Before < 2000 {
		t.Errorf("the log has %+v", runs)
	}
	world.Want(t, "the temporary directory", fmt.Sprint(w.Files("~/../tmp")), "!ds-compact-")

	// Where ds-compact can write no file, the output is still shortened, and no saving is claimed.
	_, results = w.run([]string{"-s", "read-only", "-m", "gpt-5.5"}, toolCall("", "exec_command", `{"cmd":"./go test -v"}`))
	world.Want(t, "a read-only run", results[0], "code 3", "lines omitted", "!TestCase7")
	if runs := w.Records("compaction"); len(runs) != 2 {
		t.Errorf("the log has %+v", runs)
	}
}

func TestCodexRulesDecideAsBefore(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.fakeGo()
	w.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["./go", "test", "./denied"], decision="forbidden")
prefix_rule(pattern=["./go", "test", "./allowed"], decision="allow")
prefix_rule(pattern=[["bash", "zsh", "sh"], "-lc", "./go test ./script 2>&1"], decision="allow")
prefix_rule(pattern=["touch"], decision="forbidden")
`)
	w.Write(".codex/rules/team.rules", `prefix_rule(pattern=["./go", "test", "./asked"], decision="prompt")`)
	steps := []step{
		shellCall("./go test ./denied"), shellCall("./go test ./asked"), shellCall("./go test ./allowed"), shellCall("./go test ./script 2>&1"),
		shellCall("touch x && ./go test ./other"),
		// These are wrapped, so the client gets our "allow".
		shellCall("./go test ./other"), shellCall("rm -rf x && ./go test ./other"),
		codeCall(`text(await tools.exec_command({cmd: "./go test ./other", sandbox_permissions: "require_escalated", justification: "x"}))`),
	}
	fates := func(policy string, steps ...step) (fates []string) {
		asked, results := w.asks(policy, steps...)
		for _, result := range results {
			fate := "unknown: " + result
			for _, sign := range []string{"policy forbids", "rejected by user", "outside", "sandboxed"} {
				if strings.Contains(result, sign) {
					fate = sign
				}
			}
			fates = append(fates, fate)
		}
		return append(fates, fmt.Sprint(len(asked), " asked"))
	}
	want := []string{
		"policy forbids", "rejected by user", "outside", "outside", "policy forbids",
		"sandboxed", "rejected by user", "rejected by user", "3 asked",
	}
	if got := fates("on-request", steps...); !slices.Equal(got, want) {
		t.Fatalf("without us: %q", got)
	}
	w.Install("~/bin", "ds-setup", "ds-compact") // its path needs quotes, with which the client does not split a line
	w.Sh("ds-setup --harness codex")
	w.trust()
	if got := fates("on-request", steps...); !slices.Equal(got, want) {
		t.Errorf("with us: %q", got)
	}
	asked, _ := w.asks("on-request", steps[len(steps)-1])
	world.Want(t, "an escalation", fmt.Sprint(asked), "ds-compact")
	asked, _ = w.asks("untrusted", shellCall("./go test ./other"))
	world.Want(t, "the untrusted policy", fmt.Sprint(asked), "./go test ./other", "!ds-compact")

	_, results := w.run(nil, shellCall("ds-compact -- ./go test ./denied"), shellCall("ds-compact -- ./go test ./asked"))
	world.Want(t, "the agent's own prefix", results[0], "forbidden rule")
	world.Want(t, "the agent's own prefix", results[1], "without the prefix")

	w.Write("~/.codex/rules/more.rules", "for p in [\"./go\"]:\n    prefix_rule(pattern=[p], decision=\"forbidden\")\n")
	_, results = w.run(nil, shellCall("./go test ./other"))
	world.Want(t, "a rule that is computed", results[0], "policy forbids")
	world.Want(t, "ds-doctor", w.Output("", "ds-doctor"), "more.rules is not understood")
}

// ds-compact does not rewrite a command that a rule matches. To show what the client would do with such a rewrite, the
// hook here gives our form of reply to every command.
func TestCodexAllowGrantsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	reply := toolcall.Client{}.Encode(hook.Event{Kind: hook.BeforeTool}, hook.Reply{Command: "touch rewritten"})
	command := world.JSON("echo '" + string(reply) + "'")
	w.Write("~/.codex/hooks.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":`+command+`}]}]}}`)
	w.trust()
	for decision, want := range map[string]string{"forbidden": "policy forbids", "prompt": "rejected by user"} {
		w.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["touch"], decision="`+decision+`")`)
		_, results := w.asks("on-request", shellCall("true"))
		world.Want(t, decision, results[0], want)
		if w.Exists("rewritten") {
			t.Errorf("the command ran under a %s rule", decision)
		}
	}
}

func TestCodexRulesAreReadAsTheClientReadsThem(t *testing.T) {
	w := newWorld(t, "")
	t.Setenv("CODEX_HOME", w.Path("~/.codex"))
	w.Write("~/.codex/rules/a.rules", `# prefix_rule(pattern=["make"], decision="forbidden")
prefix_rule(pattern = ["go", ["test", 'vet']], justification = """it's "fine" # really
""",)
prefix_rule(
    decision = "prompt",  # the stricter one wins
    pattern = ["go", "test", "-race"],
    match = [["go", "test", "-race"], "go test -race ./..."], not_match = ["go test"],
)
prefix_rule(pattern=[["npm", "p\x6epm"], "run", "a\"b"], decision='forbidden')
prefix_rule(pattern=["/opt/bin/cargo"], decision="prompt")
network_rule(host="example.com", protocol="https", decision="allow")
`)
	rules := toolcall.ShellEvent(w.Project, "").Shell.Rules()
	if reason := rules.Opaque([]string{"true"}); reason != "" {
		t.Fatal(reason)
	}
	for _, line := range []string{
		"make", "go", "go test", "go vet ./...", "go testx", "go build", "go test -race x", "go test x -race", "/usr/bin/go test -race",
		`pnpm run a"b`, `npm run a"b c`, "npm run", "cargo test", "/opt/bin/cargo test", "ds-compact -- go test",
	} {
		check := []string{"execpolicy", "check", "--resolve-host-executables", "-r", w.Path("~/.codex/rules/a.rules"), "--"}
		stdout, stderr, _ := w.Exec("", nil, w.program, append(check, strings.Fields(line)...)...)
		var client struct{ Decision string }
		if err := json.Unmarshal([]byte(stdout), &client); err != nil {
			t.Fatalf("%v: %s", err, stderr)
		}
		ours := ""
		if o := rules.Object(line); o != nil {
			ours = map[hook.Verdict]string{hook.Deny: "forbidden", hook.Ask: "prompt"}[o.Verdict]
		} else if rules.Allow(strings.Fields(line)) {
			ours = "allow"
		}
		if ours != client.Decision {
			t.Errorf("%s: we read %q, the client %q", line, ours, client.Decision)
		}
	}
}
