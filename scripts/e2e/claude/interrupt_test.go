//go:build e2e && unix

package claude

import (
	"regexp"
	"testing"

	"downshift/scripts/e2e/world"
)

// hangs is a turn that never answers. It closes a channel when it has the request.
func hangs(asked chan struct{}) Turn {
	return func(r *Request) []Block {
		r.hang = true
		close(asked)
		return nil
	}
}

func TestAStoppedChildIsNotRetried(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.configureRoute()
		w.SetUp()
		asked := make(chan struct{})
		children := []child{{AgentCall{Prompt: smallEdit("stopped"), Background: true}, []Turn{hangs(asked)}, "haiku", ""}}
		agentID := regexp.MustCompile(`agentId: (\w+)`)
		stops := func(r *Request) []Block {
			id := agentID.FindStringSubmatch(r.results()[0].Content.text())
			if id == nil {
				return nil
			}
			r.release = asked
			return []Block{toolUse("TaskStop", struct {
				ID string `json:"task_id"`
			}{id[1]})}
		}
		// The last call gives a retry the time to come.
		s := w.Run(scriptOf(children).then(Script{mainLane: {stops, calls(Bash("sleep 1"))}}), args...)
		world.Want(t, "the result of TaskStop", s.result(1), "stopped")
		w.wantChildren(s, children)
		if n := len(s.lane(children[0].call.Prompt)); n != 1 {
			t.Errorf("the child made %d requests, want 1", n)
		}
	})
}

func TestAMovedBackgroundChildShowsInATerminal(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.configureRoute()
	w.SetUp()
	seen := make(chan struct{})
	waitsToBeSeen := func(r *Request) []Block {
		r.release = seen
		return []Block{text("the child's report")}
	}
	children := []child{{AgentCall{Prompt: smallEdit("shown"), Background: true}, []Turn{pwd, waitsToBeSeen}, "haiku", ""}}
	script := scriptOf(children).then(Script{mainLane: {says("the first answer"), says("the last answer")}})
	term := w.startInTerminal(newAPI(script), "--permission-mode", "manual")
	term.send("the prompt")
	term.Await("the first answer")
	progress := regexp.MustCompile(`general-purpose .* [\d.]+k tokens`)
	term.Until("the child's progress", func() bool { return progress.MatchString(term.Screen()) })
	close(seen)
	term.awaitAnswer("the last answer")
	term.Await(`"a task" finished`)
	s := term.exit()
	w.wantChildren(s, children)
	world.Want(t, "what the parent read", s.lane(mainLane)[2].said(), "the child's report")
}

func TestAMovedChildShowsInATerminalAndEscapeEndsIt(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		w := New(t)
		w.Write(UserSettings, Permissions("allow", "Bash"))
		w.Setenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1") // A terminal would run every child in the background.
		w.configureRoute()
		w.SetUp()
		seen, asked := make(chan struct{}), make(chan struct{})
		waitsToBeSeen := func(r *Request) []Block {
			r.release = seen
			return drafts(Bash("git reset --hard"))(r)
		}
		children := []child{
			{AgentCall{Prompt: smallEdit("shown")}, []Turn{calls(Bash("echo first-step")), waitsToBeSeen}, "haiku haiku opus", "command"},
			{AgentCall{Prompt: smallEdit("escaped")}, []Turn{hangs(asked)}, "haiku", ""},
		}
		script := scriptOf(children[:1]).then(Script{mainLane: {says("the first answer")}}).
			then(scriptOf(children[1:])).then(Script{mainLane: {says("the last answer")}})
		term := w.startInTerminal(newAPI(script), mode...)

		term.send("the first prompt")
		term.Await("echo first-step")
		close(seen)
		term.awaitAnswer("the first answer")
		world.Want(t, "the screen", term.Screen(), "Done (", "!"+draft)

		term.send("the second prompt")
		term.Until("the child's request", func() bool { return len(term.api.session(t).lane(smallEdit("escaped"))) > 0 })
		term.PressUntil(world.Escape, "the interruption", func() bool { return term.Shows("Interrupted") })
		term.send("the last prompt")
		term.awaitAnswer("the last answer")

		s := term.exit()
		w.wantChildren(s, children)
		if n := len(s.lane(smallEdit("escaped"))); n != 1 {
			t.Errorf("the interrupted child made %d requests, want 1", n)
		}
	})
}
