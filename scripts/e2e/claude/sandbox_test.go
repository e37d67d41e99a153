//go:build e2e && linux

package claude

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// In the output of the stand-in for go, these say where it ran.
const inSandbox, outsideSandbox = "the home is read-only", "the home is writable"

// useSandbox has the client run commands in its sandbox, or skips the test. The arguments are more members of the
// settings "sandbox" and "permissions", each with a comma in front.
func (w *World) useSandbox(sandbox, permissions string) {
	t := w.T
	t.Helper()
	if _, err := exec.LookPath("socat"); err != nil {
		t.Skipf("the client's sandbox needs socat: %v", err)
	}
	probe := exec.CommandContext(t.Context(), "bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "--dev", "/dev", "true")
	if out, err := probe.CombinedOutput(); err != nil {
		t.Skipf("the client's sandbox needs bubblewrap and user namespaces, and cannot start here: %v %s", err, out)
	}
	w.FakeGo()
	w.Write("~/bin/go", `#!/bin/sh
for last; do :; done
if [ -w "$HOME/output" ]; then echo "`+outsideSandbox+`"; else echo "`+inSandbox+`"; fi
cat "$HOME/output/$last"
case $last in *fail) exit 1 ;; esac
`)
	w.Write(UserSettings, `{"sandbox": {"enabled": true, "failIfUnavailable": true`+sandbox+`},
		"permissions": {"allow": ["Bash"]`+permissions+`}}`)
}

// wantCounted checks that so many runs are logged as wrapped, and that none is left in the temporary directory.
func (w *World) wantCounted(runs int) {
	w.T.Helper()
	records := w.Records("compaction")
	for _, r := range records {
		if r.How != "wrapped" || r.Before <= r.After {
			w.T.Errorf("logged %+v", r)
		}
	}
	left, _ := filepath.Glob(w.Path("~/../tmp/*/ds-compact-*"))
	if len(records) != runs || len(left) > 0 {
		w.T.Errorf("want %d records, got %+v; left behind: %q", runs, records, left)
	}
}

func TestRunsInTheSandboxAreWrappedAndCounted(t *testing.T) {
	for _, c := range []struct {
		name, first, last string
		mod               bool
	}{
		{"mod, a failure last", "long-pass", "long-fail", true},
		{"mod, a success last", "long-fail", "long-pass", true},
		{"hook, a success last", "long-fail", "long-pass", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.useSandbox("", "")
			w.SetUp()
			if !c.mod {
				w.removeMods()
			}
			s := w.Run(Commands(Bash("go test -v "+c.first), Bash("go test -v "+c.last)), "--permission-mode", "manual")
			s.WantShort(0, inSandbox)
			s.WantShort(1, inSandbox)
			world.Want(t, "the results", s.result(0)+s.result(1), world.Failure)
			w.wantCounted(2)
		})
	}
}

func TestAnExcludedCommandStillRunsOutsideTheSandbox(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.useSandbox(`, "excludedCommands": ["go test *"]`, "")
	w.SetUp()
	s := w.Run(Commands(Bash("go test -v long-fail"), Bash("go version pass")), "--permission-mode", "manual")
	s.WantShort(0, outsideSandbox)
	world.Want(t, "the excluded command", s.result(0), world.Failure)
	world.Want(t, "another command", s.result(1), inSandbox)
	w.wantCounted(1)
}

func TestWhatTheSandboxHidesFailsNoCommand(t *testing.T) {
	const needed = `"allowRead": ["~/bin", "~/output", "~/my project"]`
	for name, c := range map[string]struct {
		sandbox, permissions string
		// linked makes the state directory a link to ~/private/state.
		linked bool
	}{
		"the state":        {sandbox: `, "filesystem": {"denyRead": ["~/.downshift"]}`},
		"the home":         {sandbox: `, "filesystem": {"denyRead": ["~/"], ` + needed + `}`},
		"the binary":       {sandbox: `, "filesystem": {"denyRead": ["~/tools"]}`},
		"a pattern":        {sandbox: `, "filesystem": {"denyRead": ["~/.d?wnshift"]}`},
		"a relative path":  {sandbox: `, "filesystem": {"denyRead": ["../.downshift"]}`},
		"a link's target":  {sandbox: `, "filesystem": {"denyRead": ["~/private"]}`, linked: true},
		"a credential":     {sandbox: `, "credentials": {"files": [{"path": "~/.downshift", "mode": "deny"}]}`},
		"a rule":           {permissions: `, "deny": ["Read(~/.downshift/**)"]`},
		"all but the work": {sandbox: `, "filesystem": {` + needed + `}`, permissions: `, "blockReadsOutsideWorkingDirectories": true`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.useSandbox(c.sandbox, c.permissions)
			if c.linked {
				w.Sh(`mkdir -p ~/private/state && ln -s ~/private/state ~/.downshift`)
			}
			w.Write("sub/.keep", "")
			w.Project = w.Path("sub") // From here, a path that is relative to the user's settings leads elsewhere.
			w.Install("~/tools", "ds-setup", "ds-compact")
			w.Sh(`"$HOME/tools/ds-setup" --without route`)
			for _, setup := range []string{"mod", "hook"} {
				s := w.Run(Commands(Bash("go test -v pass")), "--permission-mode", "manual")
				if got := s.result(0); !strings.HasPrefix(got, inSandbox) || !strings.Contains(got, "\nPASS") {
					t.Errorf("%s: the model read: %.300s", setup, got)
				}
				w.removeMods()
			}
		})
	}
}

// The client also reads settings.local.json at the top of the main checkout. A rewrite would hide the command from its rules.
func TestADenyRuleAtTheGitRootHoldsWithoutTheMod(t *testing.T) {
	for name, start := range map[string]string{"a subfolder": "a/b", "a worktree": "../worktree/a"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.FakeGo()
			w.Sh("git init -q && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m first && git worktree add -q ../worktree")
			w.Write(UserSettings, Permissions("allow", "Bash"))
			w.Write(".claude/settings.local.json", Permissions("deny", "Bash(go test -v fail)"))
			w.SetUp()
			w.removeMods()
			w.Project = w.Path(start)
			if err := os.MkdirAll(w.Project, 0o755); err != nil {
				t.Fatal(err)
			}
			w.Run(Commands(Bash("go test -v fail"), Bash("go test -v pass")), "--permission-mode", "manual")
			if runs := w.TakeRuns(); runs != "pass by ds-compact\n" {
				t.Errorf("ran %q", runs)
			}
		})
	}
}
