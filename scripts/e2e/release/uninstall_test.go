//go:build e2e

package release

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMakeUninstall(t *testing.T) {
	source := newWorld(t)
	source.Clone()
	clone := source.Path("~/downshift")
	const prefix, settings = "PREFIX=~/my tools", "~/.claude/settings.json"
	// Without ds-setup in the prefix, the one in the checkout unregisters.
	for _, installed := range []string{"route,setup", "route"} {
		w := newWorld(t)
		files := func() string {
			out, _, _ := w.Exec("", nil, "/bin/sh", "-c", `cd ~/"my tools" && find . -type f | sort`)
			return out
		}
		w.Sh(`mkdir -p ~/"my tools"/bin ~/.downshift && touch ~/"my tools"/bin/ds-mine && echo {} >~/.downshift/config.json`)
		before := files()
		w.mustMake(clone, "install", prefix, "TOOLS="+installed)
		w.byHand("PreToolUse", "Agent", "ds-route hook")
		whole := files()

		w.mustMake(clone, "uninstall", "PREFIX=~/elsewhere")
		if out, code := w.make(clone, "uninstall", prefix, "TOOLS=route"); code == 0 || !strings.Contains(out, "--without") {
			t.Errorf("with TOOLS: exit %d: %s", code, out)
		}
		w.Sh("chmod 444 " + settings)
		if out, code := w.make(clone, "uninstall", prefix); code == 0 || files() != whole {
			t.Errorf("with read-only settings: exit %d: %s", code, out)
		}
		world.Want(t, "the settings", w.Read(settings), "ds-route hook")

		w.Sh("chmod 644 " + settings)
		out, code := w.make(clone, "uninstall", prefix)
		if code != 0 || files() != before || w.Read("~/.downshift/config.json") == "" {
			t.Errorf("exit %d: %s\nleft: %s", code, out, files())
		}
		world.Want(t, "the output", out, "Kept: your settings")
		world.Want(t, "the settings", w.Read(settings), "!ds-route")
	}
}
