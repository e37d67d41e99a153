//go:build e2e

package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestCopilotRedactsAPromptInATerminal(t *testing.T) {
	w := newWorld(t)
	secrets := map[string]string{"the prompt": newSecret()}
	w.registerOnPath(ownFormat, "redact")
	run, env := w.serve(nil)
	term := w.StartInTerminal(env, w.Client(program), "-i", "Use "+secrets["the prompt"])
	term.Await("Done.")
	term.Await("ds-redact hid 1 secret")
	run.mu.Lock()
	defer run.mu.Unlock()
	for _, r := range run.requests {
		world.WantNoSecret(t, "a request", r.body, secrets)
	}
}
