//go:build e2e && unix

package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCopilotRouteFollowsAChangeOfModel(t *testing.T) {
	w := newRoutedWorld(t)
	run, env := w.serve(script{mainLane: {spawn("general-purpose", "retry")}})
	term := w.StartInTerminal(env, w.Client(program), "--allow-all-tools", "-i", "go")
	send := func(text string) {
		term.Type(text)
		term.Await(text)
		term.Type(world.Enter)
	}
	term.Await("(model: " + smallModel + ") Look └ Done. ● Done.")

	const cheaper = "gpt-5-mini" // than smallModel, although of a higher tier
	send("/model " + cheaper)
	term.Await("Model changed")
	run.mu.Lock()
	run.script[mainLane] = append(run.script[mainLane], spawn("general-purpose", "page"))
	run.mu.Unlock()
	send("once more")
	term.Await("(model: " + cheaper + ") Look └ Done. ● Done.")
	run.wantModels(lookup("retry"), smallModel)
	run.wantModels(lookup("page"), cheaper)

	send("/exit")
	term.AwaitExit()
	if e := w.Export(); e.Spawns.Down != 1 || e.Spawns.Held != 1 || e.Spawns.NoUsage != 0 || len(e.Models.Main) != 2 {
		t.Errorf("ds-stats: %+v", e)
	}
}
