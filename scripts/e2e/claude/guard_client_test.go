//go:build e2e

package claude

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestGuardsRefusalShowsItsAdviceOnTheScreen(t *testing.T) {
	t.Parallel()
	w := guarded(t, "", "guard")
	term := w.startInTerminal(newAPI(Script{mainLane: {calls(Bash("git push --force origin main")), says("I have stopped")}}))
	term.send("push it")
	term.awaitAnswer("I have stopped")
	world.Want(t, "the screen", term.Screen(), "ds-guard blocked this. Safer: git revert", "main")
}

// ds-guard takes no save for certain because of a "set -e" in the line itself. This is why.
func TestClientIgnoresSetE(t *testing.T) {
	t.Parallel()
	s := New(t).Run(Commands(Bash("set -e; false; echo went on")), "--allowedTools", "Bash")
	world.Want(t, "the result", s.result(0), "went on")
}
