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
