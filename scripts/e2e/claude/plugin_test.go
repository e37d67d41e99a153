//go:build e2e

package claude

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// pluginFolder is where the repository has the plugin.
const pluginFolder = "pkg/harness/claude/setup/plugin"

// withPlugin installs our plugin from a clone of the work tree, as the README says.
func withPlugin(t *testing.T) *World {
	t.Helper()
	w := New(t)
	w.FakeGo()
	w.Write(UserSettings, Permissions("allow", "Bash(go test *)"))
	w.command("plugin", "marketplace", "add", w.Clone())
	w.command("plugin", "install", "downshift@downshift")
	return w
}

func TestPluginIsValid(t *testing.T) {
	t.Parallel()
	w := New(t)
	clone := w.Clone()
	w.command("plugin", "validate", "--strict", clone)
	w.command("plugin", "validate", "--strict", clone+"/"+pluginFolder)
}

func TestPluginFollowsTheClone(t *testing.T) {
	t.Parallel()
	w := withPlugin(t)
	w.Replace("~/downshift/"+pluginFolder+"/.claude-plugin/plugin.json", "1.0.0+", "1.0.0+0") // another hash
	w.Sh("cd ~/downshift && echo '// newer' >> " + pluginFolder + "/route.js && " + world.GitCommit + " -am newer")
	w.command("plugin", "update", "downshift@downshift")
	w.Sh("grep -rq '// newer' ~/.claude/plugins/cache")
	_, stderr, _ := w.Exec("", nil, w.Built("ds-setup"), "--uninstall")
	if !strings.Contains(stderr, "claude plugin uninstall downshift@downshift") {
		t.Errorf("ds-setup --uninstall said: %s", stderr)
	}
	w.command("plugin", "uninstall", "downshift@downshift")
}

// Release 09d3d25 has the plugin in pkg/install/mods, and its users' clients have noted that place.
func TestPluginSurvivesTheMoveOfItsFolder(t *testing.T) {
	const oldFolder, marketplace = "pkg/install/mods", "~/downshift/.claude-plugin/marketplace.json"
	for name, newVersion := range map[string]bool{"with a new version": true, "with the same version": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.FakeGo()
			w.Write(UserSettings, Permissions("allow", goTest))
			w.Install("~/bin", "ds-route", "ds-compact")

			clone := w.Clone()
			w.Sh("cd ~/downshift && git checkout -q -b released && git mv " + pluginFolder + " " + oldFolder)
			w.Replace(marketplace, pluginFolder, oldFolder)
			if newVersion {
				w.Replace("~/downshift/"+oldFolder+"/.claude-plugin/plugin.json", "1.0.0+", "1.0.0+0")
			}
			w.Sh("cd ~/downshift && " + world.GitCommit + " -am released")
			w.command("plugin", "marketplace", "add", clone)
			w.command("plugin", "install", "downshift@downshift")
			w.wantPluginWorks("the installation")

			w.Sh("cd ~/downshift && git checkout -q main && test ! -e " + oldFolder)
			w.wantPluginWorks("the update of the clone")
			w.command("plugin", "marketplace", "update", "downshift")
			w.wantPluginWorks("the update of the marketplace")
			w.command("plugin", "update", "downshift@downshift")
			w.wantPluginWorks("the update of the plugin")
		})
	}
}

// wantPluginWorks runs a session, and checks that the plugin's mod routed its spawn and that its test runs were shortened.
func (w *World) wantPluginWorks(after string) {
	w.T.Helper()
	earlier := len(w.Decisions())
	s := w.Run(Work())
	if decided := w.Decisions()[earlier:]; len(decided) != 1 || !decided[0].Bridged {
		w.T.Fatalf("after %s: logged %+v, want one decision by the mod", after, decided)
	}
	s.WantChild(world.Lookup, "haiku", "low")
	s.WantShort(0, "want 100")
	s.WantShort(1, "PASS")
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
				w.Install("~/bin", "ds-route", "ds-compact")
			}
			if c.setup != nil {
				w.SetUp(c.setup...)
			}
			for i, mode := range []string{"manual", "auto"} {
				s := w.Run(Work(), "--permission-mode", mode)
				s.WantChild(world.Lookup, "haiku", "low")
				s.WantShort(0, "want 100")
				s.WantShort(1, "PASS")
				counts := [3]int{len(w.Decisions()), len(w.Records("launch")), len(w.Records("compaction"))}
				if n := i + 1; counts != [3]int{n, n, 2 * n} || len(s.lane(recheckLane)) > 0 {
					t.Errorf("after %s mode: %v decisions, launches and compactions; %d extra requests", mode, counts, len(s.lane(recheckLane)))
				}
			}
			if stdout, _, code := w.Exec("", nil, w.Built("ds-doctor")); code != 0 || strings.Contains(stdout, "mod is missing") {
				t.Error(stdout)
			}
		})
	}
}

func TestPluginDoesNotUndoARedaction(t *testing.T) {
	t.Parallel()
	w := withPlugin(t)
	secret := world.NewSecret()
	w.Install("~/bin", "ds-route", "ds-compact")
	w.SetUp("--with", "redact", "--without", "compact")
	w.removeMods()
	w.Write("~/output/long-pass", world.PassingTests(60)+"token "+secret+"\nPASS\n")
	w.Run(Commands(Bash("go test -v -run 'A' long-pass"))).wantHidden(map[string]string{"test run": secret})
	if r := w.Records("compaction"); len(r) > 0 {
		t.Errorf("the plugin's hook also rewrote the result: %+v", r)
	}
}

func TestPluginWithoutBinariesBlocksNothingAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	w := withPlugin(t)
	for _, want := range []int{1, 0} {
		s := w.Run(Work(), "--output-format", "stream-json", "--verbose", "--include-hook-events")
		s.WantChild(world.Lookup, "opus", "medium")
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
