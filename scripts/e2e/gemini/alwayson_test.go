//go:build e2e

package gemini

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestGeminiGuardIsAlwaysOn(t *testing.T) {
	w := newWorld(t, "")
	w.Sh(`mkdir ~/'$HOME' && mv ~/bin/ds-guard ~/'$HOME' && PATH="$HOME/\$HOME:$PATH" ds-setup --harness gemini-cli --with guard`)
	refusal := func(command string) string {
		return w.run(script{"": {shell(command)}}, "--yolo").results("", 1)[0].Error
	}
	world.Want(t, "a forced push with another PATH", refusal("git push --force origin main"), "ds-guard", "!is missing")
	w.Sh(`rm ~/'$HOME'/ds-guard`)
	world.Want(t, "a call without ds-guard", refusal("touch stopped"), "ds-setup --without guard")
	w.Write("~/.downshift/config.json", `{"guard": {"on_failure": "pass"}}`)
	refusal("touch passed")
	w.Sh("test -e passed && ! test -e stopped")
}
