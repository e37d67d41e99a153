//go:build e2e

package opencode

import (
	"testing"

	"downshift/scripts/e2e/world"
	"downshift/scripts/released/oldhome"
)

// A user who updates the binaries and does not run ds-setup again still has the plugin of the older release.
func TestReleasedPluginWorksWithTodaysBinaries(t *testing.T) {
	for _, release := range oldhome.Releases() {
		t.Run(release, func(t *testing.T) {
			w := newWorld(t, "")
			recorded, err := oldhome.Load(release, oldhome.Home{Dir: w.Home})
			if err == nil {
				err = recorded.Home.Under(".config/opencode").Write(w.Home)
			}
			if err != nil {
				t.Fatal(err)
			}
			w.Install("~/bin", world.HookBinaries()...)
			w.FakeGo()
			secrets := map[string]string{"a file": world.NewSecret(), "the prompt": world.NewSecret()}
			w.Write("token.txt", "TOKEN="+secrets["a file"]+"\n")

			s := w.run(script{
				mainLane:     {bash("go test -v fail"), bash("cat token.txt"), task("explore", world.Lookup)},
				world.Lookup: {bash("git reset --hard")}, // that plugin reports no calls, so the child stays down
			}, "--variant", "high", "Use "+secrets["the prompt"])

			s.want(0, world.Footer, "want 100", "!"+world.PassLine)
			s.wantModel(world.Lookup, smallModel, "low")
			s.wantHidden(secrets)
			s.want(1, "TOKEN=[REDACTED-SECRET-")
		})
	}
}
