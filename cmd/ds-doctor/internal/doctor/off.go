package doctor

import (
	"bytes"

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
			x.Warn("Run: ds-setup config set --project "+string(tool)+".enabled true", "%s is turned off here", tool.Binary())
		}
	}
}

// compactionKey returns the name by which a file has turned compaction off. A policy knows only "exec".
func compactionKey(c config.Config, offBy string) string {
	if offBy == c.Path && !bytes.Contains(bytes.ToLower(c.Text()), []byte(`"exec"`)) {
		return "compact.enabled"
	}
	return "exec"
}
