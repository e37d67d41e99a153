//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// withPlugin installs our plugin from a clone of the work tree, as the README says.
func withPlugin(t *testing.T) *world {
	t.Helper()
	w := newWorld(t)
	w.fakeGo()
	w.write(userSettings, permissions("allow", "Bash(go test *)"))
	w.claudeCommand("plugin", "marketplace", "add", w.clone())
	w.claudeCommand("plugin", "install", "downshift@downshift")
	return w
}

// work has a spawn, a command that is wrapped and one whose result is filtered.
func work() script {
	return script{
		mainLane: {calls(bash("go test -v fail")), calls(bash("go test -v -run 'A' long-pass")), calls(agentCall{Prompt: lookup}.block())},
		lookup:   nil,
	}
}

func TestPluginIsValid(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	clone := w.clone()
	w.claudeCommand("plugin", "validate", "--strict", clone)
	w.claudeCommand("plugin", "validate", "--strict", clone+"/pkg/harness/claude/setup/plugin")
}

func TestPluginFollowsTheClone(t *testing.T) {
	t.Parallel()
	w := withPlugin(t)
	w.replace("~/downshift/pkg/harness/claude/setup/plugin/.claude-plugin/plugin.json", "1.0.0+", "1.0.0+0") // another hash
	w.sh("cd ~/downshift && echo '// newer' >> pkg/harness/claude/setup/plugin/route.js && git -c user.name=test -c user.email=test@example.com commit -qam newer")
	w.claudeCommand("plugin", "update", "downshift@downshift")
	w.sh("grep -rq '// newer' ~/.claude/plugins/cache")
	if _, stderr, _ := w.exec("", nil, w.built("ds-setup"), "--uninstall"); !strings.Contains(stderr, "claude plugin uninstall downshift@downshift") {
		t.Errorf("ds-setup --uninstall said: %s", stderr)
	}
	w.claudeCommand("plugin", "uninstall", "downshift@downshift")
}

func TestPluginHandlesEachEventOnce(t *testing.T) {
	for name, c := range map[string]struct {
		onPath bool
		setup  []string
	}{
		"alone":                      {true, nil},
		"with ds-setup":              {true, []string{"--with", "redact"}},
		"with ds-setup and off PATH": {false, []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withPlugin(t)
			if c.onPath {
				w.install("~/bin", "ds-route", "ds-compact")
			}
			if c.setup != nil {
				w.setUp(c.setup...)
			}
			for i, mode := range []string{"manual", "auto"} {
				s := w.claude(work(), "--permission-mode", mode)
				s.wantChild(lookup, "haiku", "low")
				s.wantShort(0, "want 100")
				s.wantShort(1, "PASS")
				counts := [3]int{len(w.decisions()), len(w.records("launch")), len(w.records("compaction"))}
				if n := i + 1; counts != [3]int{n, n, 2 * n} || len(s.lane(recheckLane)) > 0 {
					t.Errorf("after %s mode: %v decisions, launches and compactions; %d extra requests", mode, counts, len(s.lane(recheckLane)))
				}
			}
			if stdout, _, code := w.exec("", nil, w.built("ds-doctor")); code != 0 || strings.Contains(stdout, "mod is missing") {
				t.Error(stdout)
			}
		})
	}
}

func TestPluginDoesNotUndoARedaction(t *testing.T) {
	t.Parallel()
	w, secret := withPlugin(t), newSecret()
	w.install("~/bin", "ds-route", "ds-compact")
	w.setUp("--with", "redact", "--without", "compact")
	w.removeMods()
	w.write("~/output/long-pass", passingTests(60)+"token "+secret+"\nPASS\n")
	w.claude(commands(bash("go test -v -run 'A' long-pass"))).wantHidden(map[string]string{"test run": secret})
	if r := w.records("compaction"); len(r) > 0 {
		t.Errorf("the plugin's hook also rewrote the result: %+v", r)
	}
}

func TestPluginWithoutBinariesBlocksNothingAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	w := withPlugin(t)
	for _, want := range []int{1, 0} {
		s := w.claude(work(), "--output-format", "stream-json", "--verbose", "--include-hook-events")
		s.wantChild(lookup, "opus", "medium")
		told := 0
		for line := range strings.Lines(s.stdout) {
			if strings.Contains(line, "hook_response") && strings.Contains(line, "cannot find ds-route and ds-compact on PATH") {
				told++
			}
		}
		if told != want || strings.Contains(s.stdout, `"outcome":"error"`) || !strings.Contains(s.result(0), "want 100") {
			t.Errorf("told %d times, want %d:\n%s", told, want, s.stdout)
		}
		if raw := s.lane(mainLane)[0].raw; strings.Contains(raw, "cannot find ds-route") {
			t.Error("the model was told")
		}
	}
}
