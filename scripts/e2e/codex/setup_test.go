//go:build e2e

package codex

import (
	"os"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCodexSetupKeepsTheTrustInOthersHooks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	group := func(command string) string { return `{"hooks":[{"type":"command","command":"` + command + `"}]}` }
	w.Write("~/.codex/hooks.json", `{"hooks":{"PreToolUse":[`+group("true earlier")+`]}}`)
	w.trust()
	check := func(theirs int, ours string) {
		t.Helper()
		for _, h := range w.hooks() {
			want := ours
			if strings.HasPrefix(h.Command, "true") {
				want = "trusted"
				theirs--
			}
			if h.TrustStatus != want {
				t.Errorf("%s (%s) is %s, want %q", h.Command, h.Key, h.TrustStatus, want)
			}
		}
		if theirs != 0 {
			t.Errorf("%d of the user's hooks are gone", theirs)
		}
	}
	doctor := func(wantCode int, parts ...string) {
		t.Helper()
		stdout, _, code := w.Exec("", nil, w.Built("ds-doctor"))
		world.Want(t, "ds-doctor", stdout, parts...)
		if code != wantCode {
			t.Errorf("ds-doctor exited %d:\n%s", code, stdout)
		}
	}

	settings := w.Read("~/.codex/config.toml")
	stdout, stderr, _ := w.Exec("", nil, w.Built("ds-setup"), "--harness", "codex", "--with", "guard,redact")
	world.Want(t, "ds-setup", stdout+stderr, "/hooks")
	if w.Read("~/.codex/config.toml") != settings {
		t.Error("ds-setup wrote to config.toml")
	}
	check(1, "untrusted")
	doctor(1, "have not trusted", "type /hooks")
	w.trust()
	doctor(0, "you trust our hooks")

	w.edit("~/.codex/hooks.json", `"timeout":30`, `"timeout":31`)
	doctor(1, "as they are now: ds-guard at PreToolUse\n")
	w.edit("~/.codex/hooks.json", `"timeout":31`, `"timeout":30`)

	sound := w.Read("~/.codex/hooks.json")
	w.Write("~/.codex/hooks.json", "\ufeff"+sound)
	doctor(1, "Remove a byte order mark", "!you trust our hooks")
	w.Write("~/.codex/hooks.json", sound)

	w.SetUp("--harness", "codex", "--scope", "project", "--with", "guard")
	doctor(1, "!runs twice")
	project := w.Read(".codex/hooks.json")
	w.edit(".codex/hooks.json", "--harness=codex", "--harness codex") // such a line cannot tell itself from the user's
	doctor(1, "ds-guard runs twice", "!ds-redact runs twice")
	w.Write(".codex/hooks.json", project)
	w.SetUp("--undo")

	// The user adds a hook after ours.
	text := w.Read("~/.codex/hooks.json")
	at := strings.LastIndex(text, "ds-guard")
	at += strings.Index(text[at:], `"timeout"`) // the line itself has brackets
	at += strings.Index(text[at:], "]")
	at += strings.Index(text[at:], "}") + 1
	w.Write("~/.codex/hooks.json", text[:at]+","+group("true later")+text[at:])
	w.trust()
	w.SetUp("--harness", "codex", "--without", "compact")
	check(2, "trusted")
	doctor(0)
	w.SetUp("--undo")
	w.trust()
	check(2, "trusted")
	w.SetUp("--uninstall")
	check(2, "gone")
}

func TestCodexProjectHooksAndMissingBinaries(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	names := []string{"ds-route", "ds-compact", "ds-redact", "ds-guard"}
	w.Install("~/bin", append(names, "ds-setup", "ds-doctor")...)
	w.Sh("ds-setup --harness codex --scope project --with guard,redact")
	w.trust()
	w.Sh("ds-doctor")
	requests, _ := w.run(nil, sealedSpawn("list_todos", "")...)
	w.wantChildren(requests, "gpt-6-luna low")

	for _, name := range names {
		if err := os.Remove(w.Path("~/bin/" + name)); err != nil {
			t.Fatal(err)
		}
	}
	w.fakeGo()
	requests, results := w.run(nil, append(sealedSpawn("list_todos", ""), shellCall("./go test -v"), patchCall("*** Add File: new\n+a"))...)
	w.wantChildren(requests, "gpt-6.2-sol high")
	world.Want(t, "a command", results[2], "exit 3", "TestCase7")
	if !w.Exists("new") {
		t.Error("the patch was not applied")
	}
}
