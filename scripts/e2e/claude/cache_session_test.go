//go:build e2e && unix

package claude

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"downshift/scripts/e2e/world"
)

// A cacheSession is the client in a terminal, with a large conversation, a virtual clock and an API that has a cache.
type cacheSession struct {
	*terminal
	w       *World
	clock   *virtualClock
	prompts int
}

const (
	cacheMod    = "~/.claude/skills/ds-cache"
	slowCommand = "slow-tests" // It runs until the test ends it.
)

// newCacheWorld makes a world whose conversations have about 65,000 tokens. Nothing of ours is set up.
func newCacheWorld(t *testing.T) *World {
	t.Helper()
	w := New(t)
	w.Write("CLAUDE.md", strings.Repeat("This is one of the many rules of the project.\n", 4400))
	w.Write("~/bin/"+slowCommand, "#!/bin/sh\ntouch ~/running\nwhile [ -e ~/running ]; do sleep 0.1; done\necho passed\n")
	return w
}

func (w *World) startCacheSession() *cacheSession {
	w.T.Helper()
	clock := w.useVirtualClock()
	api := newAPI(Script{})
	api.cache = newPromptCache(clock.now)
	return &cacheSession{terminal: w.startInTerminal(api), w: w, clock: clock}
}

// changeAPI changes the API between two requests.
func (s *cacheSession) changeAPI(change func(*messagesAPI)) {
	s.api.mu.Lock()
	defer s.api.mu.Unlock()
	change(s.api)
}

// begin sends a prompt on which the model takes the turns, and then gives the returned answer.
func (s *cacheSession) begin(turns ...Turn) (answer string) {
	s.t.Helper()
	s.prompts++
	answer = fmt.Sprintf("This is answer %d.", s.prompts)
	s.changeAPI(func(a *messagesAPI) {
		a.script[mainLane] = append(a.script[mainLane], turns...)
		a.script[mainLane] = append(a.script[mainLane], says(answer))
	})
	s.send(fmt.Sprintf("This is prompt %d.", s.prompts))
	return answer
}

// ask sends a prompt, and waits for the end of its turn.
func (s *cacheSession) ask(turns ...Turn) {
	s.t.Helper()
	s.awaitAnswer(s.begin(turns...))
	s.awaitMod()
}

// awaitMod waits until ds-cache, if it is set up, has heard of every main request. The client shows a text, and starts
// a command, before the response has ended.
func (s *cacheSession) awaitMod() {
	s.t.Helper()
	if !s.w.Exists(cacheMod) {
		return
	}
	s.Until("ds-cache to hear of the last request", func() bool {
		return s.clock.requestsHeard() >= len(s.api.session(s.t).lane(mainLane))
	})
}

// pause lets time go by, and checks how many pings are sent in it.
func (s *cacheSession) pause(what string, d time.Duration, want int) {
	s.t.Helper()
	before := len(s.pings())
	s.clock.pass(d)
	if got := len(s.pings()) - before; got != want {
		s.t.Errorf("%s: %d pings in %v, want %d", what, got, d, want)
	}
}

func (s *cacheSession) pings() []*Request { return s.api.session(s.t).lane(pingLane) }

// askSlowly sends a prompt whose turns lead to slowCommand, which takes d. It checks how many pings are sent meanwhile.
func (s *cacheSession) askSlowly(what string, d time.Duration, pings int, turns ...Turn) {
	s.t.Helper()
	answer := s.begin(turns...)
	s.runSlowCommand(what, d, pings)
	s.awaitAnswer(answer)
	s.awaitMod()
}

// runSlowCommand waits for slowCommand to start, and ends it after a pause.
func (s *cacheSession) runSlowCommand(what string, d time.Duration, pings int) {
	s.t.Helper()
	s.Until("the start of the slow command", func() bool { return s.w.Exists("~/running") })
	s.awaitMod()
	s.pause(what, d, pings)
	if err := os.Remove(s.w.Path("~/running")); err != nil {
		s.t.Fatal(err)
	}
}

// spawnSlowAgent is a turn that starts a subagent, which runs slowCommand.
func (s *cacheSession) spawnSlowAgent() Turn {
	const task = "Run the slow tests and report."
	s.changeAPI(func(a *messagesAPI) { a.script[task] = []Turn{calls(Bash(slowCommand))} })
	return calls(AgentCall{Description: "tests", Prompt: task}.block())
}

// wantWarm checks that the last main request has read nearly all its prompt from the cache.
func (s *cacheSession) wantWarm(what string) {
	s.t.Helper()
	main := s.api.session(s.t).lane(mainLane)
	if u := main[len(main)-1].usage; u.CacheRead < 20*(u.CacheWrite+u.Input) {
		s.t.Errorf("%s: the request missed the cache: %s", what, world.JSON(u))
	}
}
