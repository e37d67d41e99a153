//go:build e2e

package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCopilotAsksInATerminal(t *testing.T) {
	start := func(t *testing.T, prepare func(*World), rules ...string) (*World, *session, *world.Terminal) {
		w := newWorld(t)
		w.Write("~/bin/npm", "#!/bin/sh\ntouch published\n")
		w.registerOnPath("--with guard")
		if prepare != nil {
			prepare(w)
		}
		run, env := w.serve(script{mainLane: {bash("npm publish")}})
		return w, run, w.StartInTerminal(env, w.Client(program), append(rules, "--allow-all-tools", "-i", "go")...)
	}
	agree := func(term *world.Terminal) {
		term.Await("Do you want to allow this tool call?")
		term.Await("ds-guard")
		term.PressUntil(world.Enter, "the last answer", func() bool { return term.Shows("Done.") })
	}
	t.Run("a yes runs the command", func(t *testing.T) {
		w, run, term := start(t, nil)
		agree(term)
		if !w.Exists("published") {
			t.Error(run.result(mainLane, 0))
		}
	})
	t.Run("a yes would override the user's rule", func(t *testing.T) {
		_, run, term := start(t, nil, "--deny-tool", "shell(npm:*)")
		term.Await("Done.")
		run.want(0, "ds-guard", "cannot ask")
	})
	t.Run("an organisation's rule holds after a yes", func(t *testing.T) {
		_, run, term := start(t, func(w *World) {
			w.WriteEtc("github-copilot/managed-settings.json", `{"permissions": {"deny": ["Shell(npm *)"]}}`)
		})
		agree(term)
		run.want(0, "denied due to the following rules")
	})
}
