//go:build e2e && unix

package copilot

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// send types a line and submits it. It waits for the footer of an idle client, because a busy one queues the line and
// may never get to it.
func send(term *world.Terminal, line string) {
	term.Await("/ commands")
	term.Type(line)
	term.Await(strings.TrimPrefix(line, "!")) // which the client shows as its prompt
	term.Type(world.Enter)
}

func TestCopilotRouteFollowsAChangeOfModel(t *testing.T) {
	w := newRoutedWorld(t)
	run, env := w.serve(script{mainLane: {spawn("general-purpose", "retry")}})
	term := w.StartInTerminal(env, w.Client(program), "--allow-all-tools", "-i", "go")
	term.Await("(model: " + smallModel + ") Look └ Done. ● Done.")

	const cheaper = "gpt-5-mini" // than smallModel, although of a higher tier
	send(term, "/model "+cheaper)
	term.Await("Model changed")
	run.mu.Lock()
	run.script[mainLane] = append(run.script[mainLane], spawn("general-purpose", "page"))
	run.mu.Unlock()
	send(term, "once more")
	term.Await("(model: " + cheaper + ") Look └ Done. ● Done.")
	run.wantModels(lookup("retry"), smallModel)
	run.wantModels(lookup("page"), cheaper)

	send(term, "/exit")
	term.AwaitExit()
	if e := w.Export(); e.Spawns.Down != 1 || e.Spawns.Held != 1 || e.Spawns.NoUsage != 0 || len(e.Models.Main) != 2 {
		t.Errorf("ds-stats: %+v", e)
	}
}
