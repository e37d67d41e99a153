//go:build e2e

package claude

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestSetupUndoStopsRouting(t *testing.T) {
	t.Parallel()
	w := New(t)
	task := Spawns(AgentCall{Prompt: world.Lookup})
	const settings = "{\n    \"cleanupPeriodDays\": 90\n}\n"
	w.Write("~/.claude/settings.json", settings)
	w.SetUp()
	w.Run(task).WantChild(world.Lookup, "haiku", "low")
	w.SetUp("--undo")
	for _, mode := range modes {
		w.Run(task, "--permission-mode", mode).WantChild(world.Lookup, "opus", "medium")
	}
	w.wantRules("")
	if got := w.Read("~/.claude/settings.json"); got != settings {
		t.Errorf("settings after undo:\n%s", got)
	}
}

func TestSetupWithOddPathsAndAConfigDir(t *testing.T) {
	for _, mod := range []bool{true, false} {
		w := New(t)
		w.Setenv("CLAUDE_CONFIG_DIR=" + w.Path("~/other config"))
		w.Install("~/it's $my tools", "ds-setup", "ds-route")
		if stdout, stderr, code := w.Exec("", nil, w.Path("~/it's $my tools/ds-setup")); code != 0 {
			t.Fatal(stdout, stderr)
		}
		if !mod {
			w.command("plugin", "disable", "ds-route@skills-dir")
		}
		w.Run(Spawns(AgentCall{Prompt: world.Lookup})).WantChild(world.Lookup, "haiku", "low")
		if r := w.Decisions(); len(r) != 1 || r[0].Bridged != mod {
			t.Errorf("with mod = %v, logged %+v", mod, r)
		}
	}
}

func TestSetupInBothScopesDecidesOnce(t *testing.T) {
	t.Parallel()
	w := New(t)
	task := Spawns(AgentCall{Prompt: world.Lookup})
	w.trustProject()
	w.Install("~/bin", "ds-route", "ds-compact") // a project's files find a binary only on PATH
	w.SetUp("--scope", "project")
	w.Run(task, "--permission-mode", "auto").WantChild(world.Lookup, "haiku", "low")
	w.SetUp()
	s := w.Run(task, "--permission-mode", "auto")
	s.WantChild(world.Lookup, "haiku", "low")
	if r := w.Decisions(); len(r) != 2 || !r[0].Bridged || !r[1].Bridged || len(s.lane(recheckLane)) > 0 {
		t.Errorf("logged %+v with %d extra requests, want one decision by the mod in each run", r, len(s.lane(recheckLane)))
	}
}

// A team's settings have a chain without ds-redact, whose reply the client would keep.
func TestSetupInBothScopesLetsNoChainPastRedaction(t *testing.T) {
	withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
		values := map[string]string{"log": world.NewSecret(), "test run": world.NewSecret()}
		w.FakeGo()
		w.Write("big.log", "ERROR bad token "+values["log"]+"\n"+world.BigLog(20e3))
		w.Write("~/output/pass", world.PassingTests(60)+"token "+values["test run"]+"\nPASS\n")
		w.Write(UserSettings, Permissions("allow", "Bash"))
		w.trustProject()
		w.Install("~/bin", "ds-route", "ds-compact", "ds-stash")
		w.SetUp("--scope", "project", "--with", "stash")
		setUp("--with", "redact")
		s := w.Run(Commands(Bash("cat big.log"), Bash("go test -v -run 'A' pass")))
		s.wantHidden(values)
		s.WantShort(1, "token [REDACTED-SECRET-")
		if state := fmt.Sprint(w.Files("~/.downshift")); strings.Contains(state, values["log"]) || len(w.Records("compaction")) != 1 {
			t.Errorf("the secret was stored, or the run was counted as %+v", w.Records("compaction"))
		}
	})
}

func TestProtectorsInBothScopesLogOnce(t *testing.T) {
	withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
		values := map[string]string{"test run": world.NewSecret()}
		w.FakeGo()
		w.Write("~/output/pass", world.PassingTests(60)+"token "+values["test run"]+"\nPASS\n")
		w.Write(UserSettings, Permissions("allow", "Bash"))
		w.trustProject()
		w.Install("~/bin", "ds-route", "ds-compact", "ds-redact", "ds-guard")
		w.SetUp("--scope", "project", "--with", "guard,redact")
		setUp("--with", "guard,redact")
		w.Run(Commands(Bash("go test -v -run 'A' pass"), Bash("git push -f origin main"))).wantHidden(values)
		for _, kind := range []string{"redaction", "guard"} {
			if records := w.Records(kind); len(records) != 1 {
				t.Errorf("%d records of the kind %q", len(records), kind)
			}
		}
		// Both chains shorten the result, and ds-stats knows their records by the call.
		world.Want(t, "ds-stats", strings.Join(strings.Fields(w.Output("", "ds-stats", "--export")), ""), `"runs":1,`, `!"runs":2`)
	})
}

func TestSetupWritesValidPlugins(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.SetUp()
	plugins, _ := filepath.Glob(w.Path("~/.claude/skills/*"))
	if len(plugins) == 0 {
		t.Fatal("no plugin was written")
	}
	for _, plugin := range plugins {
		w.command("plugin", "validate", "--strict", plugin)
	}
}
