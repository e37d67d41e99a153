package doctor

import (
	"downshift/pkg/config"
	"downshift/pkg/tools"
)

// turnedOff names each optional tool that the user has turned off here. The samples cannot show that, because they run
// with the default settings. ds-cache reports its own state.
func (x exam) turnedOff() {
	redact, _ := config.LoadRedact(x.Dir)
	stash, _ := config.Session{Root: x.Dir}.Stash()
	guard, _ := config.LoadGuard(x.Dir)
	off := map[tools.Tool]bool{tools.Redact: !redact.Enabled, tools.Stash: !stash.Enabled, tools.Guard: !guard.Enabled}
	for _, tool := range tools.All() {
		if off[tool] {
			x.Warn(turnOn(tool), "%s is turned off here", tool.Binary())
		}
	}
}

// turnOn works wherever in config.json a tool was turned off, and by whichever key: the choice for a project beats them all.
func turnOn(tool tools.Tool) string {
	return "Run: ds-setup config set --project " + string(tool) + ".enabled true"
}
