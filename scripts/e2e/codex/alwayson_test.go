//go:build e2e

package codex

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCodexGuardIsAlwaysOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.Install("~/tools", "ds-setup", "ds-guard")
	w.Sh(`PATH="$HOME/tools:$PATH" ds-setup --harness codex --with guard`)
	w.trust()
	_, results := w.run(nil, shellCall("git push --force origin main"))
	world.Want(t, "a forced push with another PATH", results[0], "ds-guard", "!is missing")
	w.Sh("rm ~/tools/ds-guard")
	_, results = w.run(nil, shellCall("touch stopped"))
	world.Want(t, "a call without ds-guard", results[0], "ds-setup --without guard")
	w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}}`)
	w.run(nil, shellCall("touch passed"))
	w.Sh("test -e passed && ! test -e stopped")
}
