//go:build e2e && unix

package copilot

import (
	"slices"
	"strings"
	"testing"
)

// wasSent reports whether a request so far has had a text.
func (s *session) wasSent(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.requests, func(r *request) bool { return strings.Contains(r.body, text) })
}

func TestCopilotLetsNoHookChangeSomeInput(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"/ask", "/compact"} {
		t.Run(command, func(t *testing.T) {
			w := newReplacingWorld(t)
			run, env := w.serve(nil)
			term := w.StartInTerminal(env, w.Client(program), "-i", "go")
			term.Await("Done.")
			send(term, command+" some typed words")
			term.Until("a request with them", func() bool { return run.wasSent("some typed words") })
		})
	}
	t.Run("the user's own command", func(t *testing.T) {
		w := newReplacingWorld(t)
		w.Write("notes.txt", "a line of notes\n")
		run, env := w.serve(nil)
		term := w.StartInTerminal(env, w.Client(program), "-i", "go")
		term.Await("Done.")
		send(term, "!cat notes.txt")
		term.Await("a line of notes")
		send(term, "go on")
		term.Until("a request with the output", func() bool { return run.wasSent("a line of notes") })
	})
}
