//go:build e2e && unix

package claude

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// subscription is the variable that makes a world's user a subscriber, who has no API key.
const subscription = "CLAUDE_CODE_OAUTH_TOKEN=made-up-token"

// A terminal is the client's interface, as a user has it.
type terminal struct {
	*world.Terminal
	t   *testing.T
	api *messagesAPI
}

// serve starts an API that lives as long as the test, and returns the environment of a client that uses it.
func (w *World) serve(api *messagesAPI) []string {
	server := httptest.NewServer(api)
	w.T.Cleanup(server.Close)
	env := append([]string{"ANTHROPIC_BASE_URL=" + server.URL}, clientEnv...)
	if slices.Contains(w.Env, subscription) {
		env = append(env, "ANTHROPIC_API_KEY=")
	}
	return env
}

// startInTerminal starts the client, and returns when it shows its input box.
func (w *World) startInTerminal(api *messagesAPI, args ...string) *terminal {
	w.T.Helper()
	w.trustProject()
	term := &terminal{w.StartInTerminal(w.serve(api), w.Client(w.program), args...), w.T, api}
	term.Until("the input box", func() bool {
		_, shown := term.input()
		return shown
	})
	return term
}

// input returns the first line in the input box, which starts with "❯" and is under a rule. A dialog hides the box.
func (term *terminal) input() (text string, shown bool) {
	lines := strings.Split(term.Screen(), "\n")
	for i := len(lines) - 1; i > 0; i-- {
		rest, marked := strings.CutPrefix(lines[i], "❯")
		if marked && strings.HasPrefix(lines[i-1], "──") {
			return strings.TrimSpace(rest), true
		}
	}
	return "", false
}

// send types a prompt or a slash command of one line, and returns when the client has taken it.
func (term *terminal) send(line string) {
	term.t.Helper()
	typed := func() bool {
		text, _ := term.input()
		return strings.HasPrefix(text, line)
	}
	// The client takes an Enter that comes together with the text for part of a paste.
	term.Type(line)
	term.Until("the typed line", typed)
	term.PressUntil(world.Enter, "an empty input box", func() bool { return !typed() })
}

// awaitAnswer waits until the screen shows a text and the turn has ended.
func (term *terminal) awaitAnswer(text string) {
	term.t.Helper()
	term.Await(text)
	term.Until("the end of the turn", func() bool { return !term.Shows("esc to interrupt") })
}

// awaitSubagents waits until no subagent is at work. In a terminal they run in the background, and can outlast the turn.
func (term *terminal) awaitSubagents() {
	term.t.Helper()
	term.Until("the end of the subagents", func() bool {
		screen := term.Screen()
		footer := screen[max(0, strings.LastIndex(screen, "──")):]
		return !strings.Contains(footer, "to manage") && !strings.Contains(footer, "esc to interrupt")
	})
}

// exit ends the client as a user does, and returns all its requests.
func (term *terminal) exit() Session {
	term.t.Helper()
	term.awaitSubagents() // or the client would ask whether to stop them
	term.send("/exit")
	if code := term.AwaitExit(); code != 0 {
		term.t.Fatalf("claude exited %d. The screen:\n%s", code, term.Screen())
	}
	return term.api.session(term.t)
}

func TestClientInATerminal(t *testing.T) {
	t.Parallel()
	term := New(t).startInTerminal(newAPI(Script{mainLane: {says("the first answer"), says("the second answer")}}))
	term.send("the first prompt")
	term.awaitAnswer("the first answer")
	term.send("the second prompt")
	term.awaitAnswer("the second answer")
	main := term.exit().lane(mainLane)
	if len(main) != 2 {
		t.Fatalf("%d main requests, want 2", len(main))
	}
	world.Want(t, "the last request", main[1].said(), "the first prompt", "the second prompt")
}
