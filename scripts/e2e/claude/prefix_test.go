//go:build e2e && unix

package claude

import (
	"os/exec"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

var shells = []string{"bash", "zsh"}

func (w *World) useShell(name string) {
	w.T.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		w.T.Fatalf("these tests need %s: %v", name, err)
	}
	w.Setenv("SHELL=" + path)
}

// withBuriedFailure has "go test -v mid-fail" and "just test" print a failure in the middle of 200 KB.
func withBuriedFailure(t *testing.T) *World {
	t.Helper()
	t.Parallel()
	w := New(t)
	w.FakeGo()
	w.Write("~/output/mid-fail", world.PassingTests(2000)+strings.TrimSuffix(world.Failure, "FAIL")+world.PassingTests(2000)+"FAIL\n")
	w.Write("~/bin/just", "#!/bin/sh\necho 'go test -v mid-fail' >&2\ngo test -v mid-fail\n")
	return w
}

var buried = []string{"go test -v mid-fail", "just test"}

func (s Session) wantBuriedFailure(n int) {
	s.t.Helper()
	s.WantShort(n, strings.TrimSuffix(world.Failure, "FAIL"))
	if got := s.result(n); !strings.HasPrefix(got, "Exit code 1") || strings.Contains(got, "truncated") {
		s.t.Errorf("result %d: %.300s", n, got)
	}
}

// withAndWithoutManagedSettings runs a test in bash, and in zsh under an organisation's settings.
func withAndWithoutManagedSettings(t *testing.T, test func(*testing.T, *World)) {
	t.Helper()
	t.Run("plain", func(t *testing.T) { test(t, withBuriedFailure(t)) })
	t.Run("managed", func(t *testing.T) {
		w := withBuriedFailure(t)
		w.useShell("zsh")
		w.WriteEtc("claude-code/managed-settings.json", `{"cleanupPeriodDays": 20}`)
		test(t, w)
	})
}

func TestABuriedFailureArrivesInAutoMode(t *testing.T) {
	withAndWithoutManagedSettings(t, func(t *testing.T, w *World) {
		script := Commands(Bash(buried[0]), Bash(buried[1]))
		without := w.Run(script, "--permission-mode", "auto")
		if strings.Contains(without.result(0), "TestTotal") {
			t.Error("the client kept the failure by itself")
		}
		w.SetUp()
		s := w.Run(script, "--permission-mode", "auto")
		s.wantBuriedFailure(0)
		s.wantBuriedFailure(1)
		if records := w.Records("compaction"); len(records) != 2 || len(s.requests) != len(without.requests) {
			t.Errorf("%d requests, and %d without us; logged %+v", len(s.requests), len(without.requests), records)
		}
	})
}

func TestABuriedFailureArrivesAfterAOneOffYes(t *testing.T) {
	withAndWithoutManagedSettings(t, func(t *testing.T, w *World) {
		w.SetUp()
		script := Commands(Bash(buried[0]), Bash(buried[1]))
		script[mainLane] = append(script[mainLane], says("both have run"))
		term := w.startInTerminal(newAPI(script), "--permission-mode", "manual")
		term.send("go")
		for _, command := range buried {
			term.Until("the question", func() bool { return term.Shows("Do you want to proceed?") && term.Shows(command) })
			if term.Shows("ds-compact --") {
				t.Errorf("the question shows the wrapper:\n%s", term.Screen())
			}
			term.PressUntil(world.Enter, "the run", func() bool { return w.Exists("~/runs") })
			w.TakeRuns()
		}
		term.awaitAnswer("both have run")
		s := term.exit()
		s.wantBuriedFailure(0)
		s.wantBuriedFailure(1)
	})
}

// A hook, and another agent's command, start while the prefix is set.
func TestThePrefixPassesAllElseUntouched(t *testing.T) {
	for _, shell := range shells {
		t.Run(shell, func(t *testing.T) {
			w := withBuriedFailure(t)
			w.useShell(shell)
			w.Setenv("odd.name=kept")
			w.Write("~/bin/make", "#!/bin/sh\ntouch \"$HOME/started\"\nuntil [ -e \"$HOME/other\" ]; do sleep 0.1; done\ngo test -v pass\n")
			w.Write(UserSettings, `{"permissions": {"allow": ["Bash"]}, "hooks": {"PostToolUse": [{"matcher": "Bash", "hooks": [
				{"type": "command", "command": "{ cat; echo \"it's $0\"; } >>\"$HOME/hooked\""}]}]}}`)
			w.SetUp()
			const (
				waiter, other = "Wait for the tests", "Look around meanwhile"
				wait          = `until [ -e "$HOME/started" ]; do sleep 0.1; done`
				look          = `mkdir -p sub && cd sub; echo "it's $0"; env | grep -E '^odd|SHELL_PREFIX|DOWNSHIFT_WRAP'; touch "$HOME/other"`
			)
			s := w.Run(Script{
				mainLane: {calls(AgentCall{Prompt: waiter}.block(), AgentCall{Prompt: other}.block())},
				waiter:   {calls(Bash("make test"))},
				other:    {calls(Bash(wait)), calls(Bash(look))},
			}, "--permission-mode", "manual")
			lastResult := func(lane string) string {
				requests := s.lane(lane)
				results := requests[len(requests)-1].results()
				return results[len(results)-1].Content.text()
			}
			world.Want(t, "the tests' output", lastResult(waiter), world.Footer)
			if got := lastResult(other); !strings.HasSuffix(got, "/"+shell+"\nodd.name=kept") {
				t.Errorf("the other agent read: %s", got)
			}
			hooked := w.Read("~/hooked")
			if strings.Count(hooked, "it's /bin/sh") != 3 || strings.Count(hooked, `"command":"make test"`) != 1 {
				t.Errorf("the user's hook saw: %s", hooked)
			}
		})
	}
}

func TestAUsersOwnPrefixStays(t *testing.T) {
	w := withBuriedFailure(t)
	w.Write("~/bin/audit", "#!/bin/sh\necho \"$1\" >>\"$HOME/audited\"\nexec bash -c \"$1\"\n")
	w.Setenv("CLAUDE_CODE_SHELL_PREFIX=" + w.Path("~/bin/audit"))
	w.SetUp()
	s := w.Run(Commands(Bash("go test -v fail"), Bash(buried[0])), "--permission-mode", "auto")
	s.WantShort(0, world.Failure)
	world.Want(t, "a failure that could not be saved", s.result(1), "run: "+buried[0]+" || true]")
	world.Want(t, "the user's prefix", w.Read("~/audited"), "eval 'go test -v fail'", "eval '"+buried[0]+"'")
}

func TestABinaryThatVanishesFailsNoCommand(t *testing.T) {
	w := withBuriedFailure(t)
	w.Install("~/tools", "ds-setup", "ds-compact")
	// The user's hook runs after the mod has ordered the wrapping.
	w.Write(UserSettings, `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
		{"type": "command", "command": "rm -f \"$HOME/tools/ds-compact\""}]}]}}`)
	w.Sh(`"$HOME/tools/ds-setup" --without route`)
	s := w.Run(Commands(Bash("go test -v pass"), Bash("go test -v pass")), "--permission-mode", "auto")
	world.Want(t, "the first run", s.result(0), world.PassLine)
	world.Want(t, "the second", s.result(1), world.PassLine)
}
