//go:build e2e && unix

package claude

import (
	"slices"
	"testing"

	"downshift/scripts/e2e/world"
)

const alwaysUnsafe = `{"guard": {"judge": ["sh", "-c", "echo UNSAFE: by the stub"]}}`

func (w *World) wantGuardOutcomes(want ...string) {
	w.T.Helper()
	var got []string
	for _, r := range w.Records("guard") {
		got = append(got, r.Outcome)
	}
	if !slices.Equal(got, want) {
		w.T.Errorf("the guard's outcomes are %q, want %q", got, want)
	}
}

func TestGuardSessionLeavesTheLastWordToTheUser(t *testing.T) {
	t.Parallel()
	w := guarded(t, alwaysUnsafe, "guard")
	// The line puts the notes back, so that each try has the same at stake.
	remove := calls(Bash("rm -r notes && mkdir notes && printf unsaved >notes/plan.txt && echo ran >>runs.log"))
	term := w.startInTerminal(newAPI(Script{mainLane: {remove, remove, remove, remove, says("all done")}}))
	const question = "Do you want to proceed?"
	closed := func() bool { return !term.Shows(question) }

	term.send("tidy up")
	term.Await(question)
	term.PressUntil(world.Escape, "the declined question to close", closed)
	term.awaitAnswer("Interrupted")
	if w.Exists("runs.log") {
		t.Fatal("a declined command ran")
	}
	term.send("try again")
	term.Await(question)
	term.PressUntil(world.Enter, "the approved question to close", closed)
	term.awaitAnswer("all done")
	term.exit()

	w.wantGuardOutcomes("denied", "asked", "asked", "passed")
	if r := w.Records("guard"); w.Read("runs.log") != "ran\nran\n" || r[len(r)-1].Judge != "approved" {
		t.Errorf("the runs are %q, and the log has %+v", w.Read("runs.log"), r)
	}
}

func TestGuardSessionTakesNoUnansweredQuestionForAYes(t *testing.T) {
	t.Parallel()
	w := guarded(t, alwaysUnsafe, "guard")
	remove := calls(Bash("rm -r notes"))
	w.Run(Script{mainLane: {remove, remove, remove}})
	w.wantGuardOutcomes("denied", "asked", "asked")
	if !w.Exists("notes") {
		t.Error("the notes are gone")
	}
}

func TestGuardSessionLetsTheAgentRemoveItsOwnFiles(t *testing.T) {
	t.Parallel()
	w := guarded(t, alwaysUnsafe, "guard")
	s := w.Run(Script{mainLane: {
		calls(w.writeCall("try/a.py", "print(1)\n")),
		calls(Bash("cat >try/b.py <<'EOF'\nprint(2)\nEOF\nseq 3 >try/c.py")),
		calls(Bash("rm -r try")),
		calls(Bash("rm -r notes")),
	}})
	w.wantGuardOutcomes("denied")
	if w.Exists("try") || !w.Exists("notes") {
		t.Errorf("the agent read: %s\nand: %s", s.result(2), s.result(3))
	}
}

func TestGuardSessionCountsOneTryWhenAProjectHasTheGuardToo(t *testing.T) {
	w := installed(t, "--scope project --with guard")
	w.Sh("ds-setup --with guard")
	w.Write("~/.downshift/config.json", `{"guard": {"judge": ["sh", "-c", "echo call >>~/judged; sleep 0.3; echo UNSAFE"]}}`)
	s := w.Run(Commands(Bash("git reset --hard"), Bash("git reset --hard")))
	world.Want(t, "the first try", s.result(0), "repeat exactly the same call")
	w.wantGuardOutcomes("denied", "asked")
	if judged := w.Read("~/judged"); judged != "call\n" {
		t.Errorf("the judge's calls are %q", judged)
	}
}
