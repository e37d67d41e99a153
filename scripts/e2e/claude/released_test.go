//go:build e2e

package claude

import (
	"testing"

	"downshift/scripts/e2e/world"
	"downshift/scripts/released/oldhome"
)

// A user who updates the binaries and does not run ds-setup again still has the mods of the older release.
func TestReleasedModsWorkWithTodaysBinaries(t *testing.T) {
	for _, release := range oldhome.Releases() {
		t.Run(release, func(t *testing.T) {
			w := New(t)
			recorded, err := oldhome.Load(release, oldhome.Home{Dir: w.Home})
			if err == nil {
				err = recorded.Home.Under(".claude").Write(w.Home)
			}
			if err != nil {
				t.Fatal(err)
			}
			// Only the mod wraps a command whose wrapped form the settings do not allow.
			w.Replace(UserSettings, `"Bash(ds-compact -- go test *)"`, `"Bash(cat *)"`)
			w.Install("~/bin", world.HookBinaries()...)
			w.KeepVaults()
			w.FakeGo()
			secrets := map[string]string{"a file": world.NewSecret(), "the prompt": world.NewSecret()}
			w.Write("token.txt", "TOKEN="+secrets["a file"]+"\n")

			s := w.runWithPrompt("Use "+secrets["the prompt"], Script{
				mainLane:     {calls(Bash("go test -v fail")), calls(Bash("cat token.txt")), calls(AgentCall{Prompt: world.Lookup}.block())},
				world.Lookup: nil,
			}, "--permission-mode", "manual")

			s.WantShort(0, "want 100")
			s.WantChild(world.Lookup, "haiku", "low")
			// Without its mod, ds-redact would have refused the prompt.
			s.wantHidden(secrets)
			world.Want(t, "the file's text", s.result(1), "TOKEN=[REDACTED-SECRET-")
			if decisions := w.Decisions(); len(decisions) != 1 || !decisions[0].Bridged {
				t.Errorf("want one decision, made through the mod; got %+v", decisions)
			}
			if compactions := w.Records("compaction"); len(compactions) != 1 || compactions[0].How != "wrapped" {
				t.Errorf("want one wrapped command; got %+v", compactions)
			}
		})
	}
}
