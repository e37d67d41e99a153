package main

import (
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/scripts/e2e/claude"
)

const (
	// warmCalls are not timed, because the client starts its shell and compiles its own code during the first ones.
	warmCalls  = 10
	timedCalls = 80
	echoed     = "hello"
	bareHook   = `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "empty"}]}]}}`
)

// A session is a real Claude Code that runs one echo whenever it is told to.
type session struct {
	client  *exec.Cmd
	results chan string // The client has sent a request with this result, and waits for the answer.
	again   chan bool
	stop    func()
	times   []time.Duration
}

// call times an echo on the real client, from the model's answer to the client's next request. The sessions take turns
// call by call, so that a change in the machine's load falls on all of them alike.
//
// The default tools start two processes for the echo: ds-compact's command hooks, which must also work where its mod is
// not loaded. With ds-redact and ds-guard, which are never skipped, there are six.
func (b *bench) call() {
	programs := must(filepath.Glob(filepath.Join(b.clients, "node_modules/@anthropic-ai/claude-code-*/claude")))
	if len(programs) == 0 {
		log.Fatalf("%s has no Claude Code; run make bench, which installs it", b.clients)
	}
	program := must(filepath.Abs(programs[0]))
	plain := b.startSession(program, b.newHome("plain", "{}"))
	oneHook := b.startSession(program, b.newHome("hook", bareHook))
	byDefault := b.startSession(program, b.setUp(b.newHome("default", "{}")))
	allFive := b.startSession(program, b.setUp(b.newHome("all", "{}"), "--with", "redact,stash,guard"))

	sessions := []*session{plain, oneHook, byDefault, allFive}
	for range warmCalls + timedCalls {
		for _, s := range sessions {
			s.echo()
		}
	}
	for _, s := range sessions {
		s.again <- false
		check(s.client.Wait())
		s.stop()
	}

	base := plain.median()
	ratio := func(s *session) float64 { return float64(s.median()) / float64(base) }
	b.report("an echo in Claude Code: one empty hook", ratio(oneHook), "x", "no target", true, against(oneHook.median(), base))
	b.atMost("an echo in Claude Code: the default tools", ratio(byDefault), 1.8, "x", against(byDefault.median(), base))
	b.atMost("an echo in Claude Code: all five tools", ratio(allFive), 3, "x", against(allFive.median(), base))
}

// newHome makes a home with the client's settings and an empty project in it.
func (b *bench) newHome(name, settings string) string {
	b.write(name+"/.claude/settings.json", settings)
	b.write(name+"/project/README", "")
	return filepath.Join(b.home, name)
}

func (b *bench) setUp(home string, args ...string) string {
	if out, err := b.command(job{argv: b.tool("ds-setup", args...), env: []string{"HOME=" + home}}).CombinedOutput(); err != nil {
		log.Fatalf("ds-setup: %v: %s", err, out)
	}
	return home
}

// startSession returns when the client has sent its first request.
func (b *bench) startSession(program, home string) *session {
	s := &session{results: make(chan string), again: make(chan bool)}
	env, stop := claude.ServePaced(claude.Bash("echo "+echoed), func(result string) bool {
		s.results <- result
		return <-s.again
	})
	s.stop = stop
	env = append(env, "HOME="+home, "TMPDIR="+home, "SHELL=/bin/bash")
	s.client = b.command(job{argv: []string{program, "-p", "go", "--permission-mode", "manual"}, env: env})
	s.client.Dir = filepath.Join(home, "project")
	check(s.client.Start())
	s.await()
	return s
}

func (s *session) echo() {
	// A client goes on working for a moment after its request, which must not count for the next session.
	time.Sleep(20 * time.Millisecond)
	start := time.Now()
	s.again <- true
	result := s.await()
	s.times = append(s.times, time.Since(start))
	if !strings.HasPrefix(result, echoed) { // A call that is refused must not look fast.
		s.fail(fmt.Errorf("the echo gave %q", result))
	}
}

func (s *session) await() (result string) {
	select {
	case result = <-s.results:
		return result
	case <-time.After(time.Minute):
		s.fail(errors.New("no request came for a minute"))
		return ""
	}
}

func (s *session) fail(err error) {
	_ = s.client.Process.Kill()
	log.Fatalf("Claude Code in %s: %v", s.client.Dir, err)
}

func (s *session) median() time.Duration {
	return slices.Sorted(slices.Values(s.times[warmCalls:]))[timedCalls/2]
}
