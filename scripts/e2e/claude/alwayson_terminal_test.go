//go:build e2e && unix

package claude

import "testing"

func TestTheFixForAMissingGuardIsOnTheScreen(t *testing.T) {
	w := installed(t, "--with guard")
	w.Sh("rm ~/bin/ds-guard")
	term := w.startInTerminal(newAPI(Script{mainLane: {calls(Bash("git reset --hard")), says("all done")}}))
	term.send("tidy up")
	term.awaitAnswer("all done")
	if !term.Shows("ds-guard is missing or has crashed") || !term.Shows("install it again") {
		t.Errorf("the screen has:\n%s", term.Screen())
	}
	term.exit()
}
