package setup

import (
	"crypto/rand"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/tools"
)

func TestBadFlagsAreRefused(t *testing.T) {
	newHome(t)
	for f, want := range map[flags]string{
		{with: "gard"}:                       `--with does not know "gard"; use any of: route, compact`,
		{without: "all"}:                     `--without does not know "all"`,
		{harness: "emacs"}:                   `--harness does not know "emacs"; use any of: claude-code`,
		{with: "guard", without: "ds-guard"}: "guard is in both --with and --without",
		{scope: "global"}:                    `unknown --scope "global"`,
	} {
		_, err := f.request()
		checkError(t, err, want)
	}
}

func TestAToolMayBeSpeltInSeveralWays(t *testing.T) {
	h := newHome(t)
	r, err := NewRequest([]string{" DS-Guard", "guard", "stash"}, nil, nil, "")
	h.must(err)
	if want := []tools.Tool{tools.Guard, tools.Stash}; !slices.Equal(r.with, want) {
		t.Errorf("got %v, want %v", r.with, want)
	}
}

func TestADryRunShowsTheChangeAndWritesNothing(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, "{\n  \"model\": \"opus\"\n}\n")
	before := h.files()
	var diff, messages strings.Builder
	h.plan(Install, flags{with: "guard"}).PrintDiff(&diff, &messages, true)
	checkContains(t, diff.String(), "--- "+h.settings, "--- /dev/null", "\n-  \"model\": \"opus\"\n", "ds-guard hook")
	checkContains(t, messages.String(), "Dry run: nothing was written.")
	if _, err := os.Stat(h.state); err == nil || !maps.Equal(h.files(), before) {
		t.Error("planning wrote something")
	}
}

func TestADryRunShowsNoSecret(t *testing.T) {
	token, password := "ghp_"+rand.Text()+rand.Text()[:10], "sunny"+"side"
	members := []string{
		`"statusLine": {"command": "usage --token ` + token + `"}`,
		`"env": {"DEBUG": "1", "LOGIN": "` + password + `", "GH": "` + token + `"}`,
	}
	for _, gap := range []string{"", "\n  "} {
		h := newHome(t)
		h.write(h.settings, "{"+gap+strings.Join(members, ","+gap)+gap+"}")
		var install, undo strings.Builder
		h.plan(Install, flags{}).PrintDiff(&install, io.Discard, true)
		h.run(Install, flags{})
		checkContains(t, h.read(h.settings), token, password)
		h.plan(Uninstall, flags{}).PrintDiff(&undo, io.Discard, true)
		for _, diff := range []string{install.String(), undo.String()} {
			checkContains(t, diff, `"DEBUG": "1", "LOGIN": "[hidden]"`, "usage --token [hidden]", "ds-route hook")
			if strings.Contains(diff, token) || strings.Contains(diff, password) {
				t.Errorf("the diff has a secret:\n%s", diff)
			}
		}
	}
}

func TestADryRunShowsOurOwnFilesWhole(t *testing.T) {
	h := newHome(t)
	everything := flags{harness: "claude-code codex gemini-cli opencode", with: "redact stash guard cache"}
	for _, c := range h.plan(Install, everything).changes {
		if shown := withoutSecrets(c.after); shown != string(c.after) {
			t.Errorf("%s is shown as:\n%s", c.path, shown)
		}
	}
}

func TestInstallSetsUpTheDefaultsInTheClientsThatArePresent(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"model":"opus"}`)
	checkContains(t, h.run(Install, flags{}), "claude-code: set up ds-route, ds-compact\n", "changed "+h.settings, "created ", "Backup: ")
	h.checkRegistered("claude-code", "", tools.Route, tools.Compact)
	h.checkRegistered("codex", "")
	checkContains(t, h.read(h.settings), `{"model":"opus",`)

	checkContains(t, h.run(Install, flags{}), "Nothing to change.")
	if runs := runDirs(h.state); len(runs) != 1 {
		t.Errorf("a run that changed nothing is in the journal: %v", runs)
	}
}

func TestInstallRefuses(t *testing.T) {
	for want, c := range map[string]struct {
		flags   flags
		prepare func(*home)
	}{
		"found no agent client":           {flags{}, func(*home) {}},
		"found no ds-route or ds-compact": {claudeCode, func(h *home) { h.must(os.RemoveAll(h.bin)) }},
		"ds-guard is not installed": {
			flags{harness: "claude-code", with: "guard"}, func(h *home) { h.must(os.Remove(h.binary(tools.Guard))) },
		},
		"fix the file":          {claudeCode, func(h *home) { h.write(h.settings, `{"hooks":`) }},
		"setup.json is damaged": {claudeCode, func(h *home) { h.write(filepath.Join(h.state, "setup.json"), "{") }},
	} {
		t.Run(want, func(t *testing.T) {
			h := newHome(t)
			c.prepare(h)
			_, err := h.try(Install, c.flags)
			checkError(t, err, want)
		})
	}
}

func TestChoicesAreRememberedForEveryClientInTheirScope(t *testing.T) {
	h := newHome(t)
	h.run(Install, flags{harness: "claude-code", with: "guard", without: "compact"})
	h.run(Install, flags{harness: "claude-code codex"})
	h.checkRegistered("claude-code", "", tools.Route, tools.Guard)
	h.checkRegistered("codex", "", tools.Route, tools.Guard)

	h.run(Install, flags{harness: "claude-code", scope: "project"})
	h.checkRegistered("claude-code", h.project, tools.Route, tools.Compact)

	h.run(Install, flags{harness: "claude-code", with: "compact", without: "guard"})
	h.checkRegistered("claude-code", "", tools.Route, tools.Compact)
}

func TestAToolThatWasRegisteredByHandStaysUntilItsBinaryIsGone(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"ds-guard hook"}]}]}}`)
	h.run(Install, claudeCode)
	h.checkRegistered("claude-code", "", tools.Route, tools.Compact, tools.Guard)

	h.must(os.Remove(h.binary(tools.Guard)))
	checkContains(t, h.run(Install, claudeCode), "ds-guard is no longer installed")
	h.checkRegistered("claude-code", "", tools.Route, tools.Compact)
}

func TestAToolIsLeftOutWhereItCannotWork(t *testing.T) {
	h := newHome(t)
	checkContains(t, h.run(Install, flags{harness: "codex", with: "stash", without: "compact"}), "ds-stash cannot work in codex")
	h.checkRegistered("codex", "", tools.Route)
}
