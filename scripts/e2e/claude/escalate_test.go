//go:build e2e

package claude

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/catalog"
	"downshift/scripts/e2e/world"
)

// draft is in every response that should be dropped.
const draft = "dropped-draft"

var pwd = calls(Bash("pwd"))

// drafts returns a response that should be dropped. Its first call is harmless, and would leave a file.
func drafts(call Block) Turn { return calls(text(draft), Bash("touch "+draft), call) }

// wantNoDraft checks that no call of a dropped response ran, and that no request, transcript or file has any of it.
func (w *World) wantNoDraft(s Session) {
	w.T.Helper()
	for _, r := range s.requests {
		if strings.Contains(r.raw, draft) {
			w.T.Errorf("a request of %q has a dropped response", r.lane)
		}
	}
	for path, text := range w.Files("~/") {
		if strings.Contains(path+text, draft) {
			w.T.Errorf("%s comes from a dropped response", path)
		}
	}
}

// inOwnWorktree returns a turn that is made for the worktree which the child's request names.
func inOwnWorktree(w *World, turn func(dir string) Turn) Turn {
	worktree := regexp.MustCompile(`\.claude/worktrees/[\w-]+`)
	return func(r *Request) []Block {
		dir := worktree.FindString(r.raw)
		if dir == "" {
			w.T.Error("the child was not told of a worktree")
		}
		return turn(dir)(r)
	}
}

func TestEscalationByDeeds(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Write(UserSettings, Permissions("allow", "Bash", "Write", "Edit"))
		w.Write(".downshift/policy.json", `{"min_tier_by_path": {"reports/**": "frontier", "charts/**": "mid"}}`)
		w.Sh("git init -q && git add -A && " + world.GitCommit + " -m first")
		w.configureRoute(`"min_tier_by_path": {"*.tmpl": "opus"}`)
		w.SetUp()
		draftOf := func(file string) Turn { return drafts(w.writeCall(file, draft)) }
		writes := func(file string) Turn { return calls(w.writeCall(file, "final")) }
		fails := calls(Bash("exit 3"))
		children := []child{
			{AgentCall{Prompt: smallEdit("path")}, []Turn{pwd, draftOf("auth/login.go"), writes("auth/login.go")}, "haiku haiku opus", "path"},
			{AgentCall{Prompt: midEdit("policy")}, []Turn{draftOf("reports/a.go"), writes("reports/a.go")}, "sonnet opus", "floor"},
			{AgentCall{Prompt: smallEdit("user")}, []Turn{draftOf("src/page.tmpl")}, "haiku opus", "floor"},
			{AgentCall{Prompt: midEdit("enough")}, []Turn{writes("charts/a.go")}, "sonnet", ""},
			{AgentCall{Prompt: lookup("pinned"), Model: "haiku"}, []Turn{writes("src/b.go"), draftOf("reports/b.go")}, "haiku haiku opus", "floor"},
			{
				AgentCall{Prompt: smallEdit("isolated"), Isolation: "worktree"},
				[]Turn{inOwnWorktree(w, func(dir string) Turn { return draftOf(dir + "/reports/c.go") })}, "haiku opus", "floor",
			},
			{AgentCall{Prompt: smallEdit("command"), Background: true}, []Turn{drafts(Bash("git reset --hard"))}, "haiku opus", "command"},
			{AgentCall{Prompt: lookup("edit")}, []Turn{pwd, draftOf("src/c.go"), writes("src/c.go")}, "haiku haiku opus", "edit"},
			{AgentCall{Prompt: smallEdit("failures")}, slices.Repeat([]Turn{fails}, 4), "haiku haiku haiku haiku opus", "failures"},
			{
				AgentCall{Prompt: smallEdit("length")},
				slices.Repeat([]Turn{calls(w.readCall(".downshift/policy.json"))}, 36), strings.Repeat("haiku ", 35) + "opus", "length",
			},
		}
		s := w.Run(scriptOf(children), args...)
		w.wantChildren(s, children)
		w.wantNoDraft(s)
		for _, file := range []string{"auth/login.go", "reports/a.go", "charts/a.go", "src/b.go", "src/c.go"} {
			world.Want(t, file, w.Read(file), "final")
		}
		w.wantCostInLog(s)
		for path, text := range w.Files("~/.downshift") {
			if strings.HasSuffix(path, ".jsonl") {
				world.Want(t, "the log", text, "!login", "!reports", "!tmpl", "!reset", "!src/", "!variable", "!my project")
			}
		}
	})
}

func TestAMovedChildsOwnChildrenAreJudgedAsIfItHadStayed(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.configureRoute(`"rules": [{"phrase": "stay put", "tier": "keep"}]`)
		w.SetUp()
		kept, moved := "Stay put and look around.", midEdit("below")
		s := w.Run(Script{
			mainLane:         {calls(AgentCall{Prompt: smallEdit("top")}.block())},
			smallEdit("top"): {calls(AgentCall{Prompt: kept}.block()), calls(AgentCall{Prompt: moved}.block())},
			kept:             {pwd},
			moved:            {pwd},
		}, args...)
		for prompt, family := range map[string]string{smallEdit("top"): "haiku", kept: "opus", moved: "sonnet"} {
			if len(s.lane(prompt)) == 0 {
				t.Errorf("%q never ran", prompt)
			}
			for _, r := range s.lane(prompt) {
				if catalog.Family(r.Model) != family {
					t.Errorf("%q ran on %s, want %s", prompt, r.Model, family)
				}
			}
		}
	})
}

func TestEscalationAfterAFailedRequest(t *testing.T) {
	inEachSetting(t, func(_ *testing.T, w *World, args []string) {
		w.Setenv("CLAUDE_CODE_MAX_RETRIES=0")
		w.configureRoute()
		w.SetUp()
		var children []child
		// No request fails before all the children have started, because two failures stop further moves.
		started, allStarted := map[string]bool{}, make(chan struct{})
		failsOnHaiku := func(status int) Turn {
			return func(r *Request) []Block {
				if catalog.Family(r.Model) != "haiku" {
					return pwd(r)
				}
				if !started[r.lane] && len(started) == len(children)-1 {
					close(allStarted)
				}
				started[r.lane] = true
				r.status = status
				r.playAgain = true
				r.release = allStarted
				return nil
			}
		}
		for _, status := range []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, statusOverloaded} {
			first, later := AgentCall{Prompt: smallEdit(fmt.Sprint("first", status))}, AgentCall{Prompt: smallEdit(fmt.Sprint("later", status))}
			children = append(children,
				child{first, []Turn{failsOnHaiku(status)}, "haiku opus", "api"},
				child{later, []Turn{pwd, failsOnHaiku(status)}, "haiku haiku opus", "api"})
		}
		script := scriptOf(children)
		afterwards := []child{
			{call: AgentCall{Prompt: smallEdit("afterwards")}, models: "opus"},
			{call: AgentCall{Prompt: midEdit("afterwards")}, models: "sonnet"},
		}
		s := w.Run(script.then(scriptOf(afterwards)), args...)
		all := slices.Concat(children, afterwards)
		w.wantChildren(s, all)
		s.wantAllFinished(len(all))
		w.wantCostInLog(s)
	})
}

func TestEscalationAfterABrokenStream(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Setenv("CLAUDE_CODE_MAX_RETRIES=0")
		w.configureRoute()
		w.SetUp()
		breaksOff := func(blocks ...Block) Turn {
			return func(r *Request) []Block { r.breaksOff = true; return blocks }
		}
		children := []child{
			{AgentCall{Prompt: smallEdit("text")}, []Turn{breaksOff(text(draft))}, "haiku opus", "api"},
			// The client itself asks again, without streaming, when nothing has arrived.
			{AgentCall{Prompt: smallEdit("empty")}, []Turn{breaksOff(), pwd}, "haiku", ""},
		}
		s := w.Run(scriptOf(children), args...)
		w.wantChildren(s, children)
		w.wantNoDraft(s)
		s.wantAllFinished(len(children))
		world.Want(t, "the result of the repeated request's call", s.outcomes(smallEdit("empty")), w.Project)
	})
}

func TestEscalationPassesOnAFailureOfBothModels(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.configureRoute()
	w.SetUp()
	tooLong := func(r *Request) []Block { r.status = http.StatusBadRequest; return nil }
	children := []child{{AgentCall{Prompt: smallEdit("both")}, []Turn{tooLong, tooLong}, "haiku opus", "api"}}
	s := w.Run(scriptOf(children), "--permission-mode", "manual")
	w.wantChildren(s, children)
	world.Want(t, "what the parent read", s.result(0), "Prompt is too long")
}

func TestEscalationGivesUpATargetAfterTwoFailures(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.configureRoute()
	w.SetUp()
	refuses := func(r *Request) []Block { r.status = http.StatusForbidden; return nil }
	children := []child{
		{AgentCall{Prompt: smallEdit("first")}, []Turn{refuses}, "haiku opus", "api"},
		{AgentCall{Prompt: smallEdit("second")}, []Turn{refuses}, "haiku opus", "api"},
		{AgentCall{Prompt: smallEdit("third")}, nil, "opus", ""},
	}
	s := w.Run(scriptOf(children[:1]).then(scriptOf(children[1:2])).then(scriptOf(children[2:])))
	w.wantChildren(s, children)
	s.wantAllFinished(len(children))
	w.wantRules("R11", "R11", "R4+R11")
}

func TestEscalationTurnedOffLeavesOnlyFloorsUpToTheParent(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Write(UserSettings, Permissions("allow", "Bash", "Write", "Edit"))
		w.Write(".downshift/policy.json", `{"min_tier_by_path": {"reports/**": "frontier"}}`)
		w.configureRoute(`"escalate": false`)
		w.SetUp()
		unusual := []Turn{calls(w.writeCall("auth/login.go", "final")), calls(Bash("git reset --hard"))}
		unusual = append(unusual, slices.Repeat([]Turn{calls(Bash("exit 3"))}, 4)...)
		underFloor := []Turn{drafts(w.writeCall("reports/a.go", draft)), calls(w.writeCall("reports/a.go", "final"))}
		children := []child{
			{AgentCall{Prompt: lookup("unusual")}, unusual, "haiku", ""},
			{AgentCall{Prompt: smallEdit("floor")}, underFloor, "haiku sonnet", "floor"},
			{AgentCall{Prompt: midEdit("level")}, []Turn{calls(w.writeCall("reports/b.go", "final"))}, "sonnet", ""},
		}
		s := w.Run(scriptOf(children), append(args, "--model", "sonnet")...)
		w.wantChildren(s, children)
		w.wantNoDraft(s)
		for _, file := range []string{"auth/login.go", "reports/a.go", "reports/b.go"} {
			world.Want(t, file, w.Read(file), "final")
		}
	})
}

func TestAnOrdinaryChildStaysDownAtNoExtraRequest(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Write(UserSettings, Permissions("allow", "Bash", "Write", "Edit"))
		w.Write(".downshift/policy.json", `{"min_tier_by_path": {"reports/**": "frontier"}}`)
		w.Write("auth/login.go", "package auth\n")
		w.configureRoute()
		fails := calls(Bash("exit 3"))
		children := []child{
			{AgentCall{Prompt: lookup("reads")}, []Turn{calls(w.readCall("auth/login.go"), Bash("grep -r 'rm -rf' auth"))}, "haiku", ""},
			{AgentCall{Prompt: smallEdit("stumbles")}, []Turn{fails, fails, fails, pwd, fails}, "haiku", ""},
			{AgentCall{Prompt: midEdit("writes")}, []Turn{calls(w.writeCall("src/a.go", "final"))}, "sonnet", ""},
		}
		without := w.Run(scriptOf(children), args...)
		w.Sh("rm src/a.go")
		w.SetUp()
		with := w.Run(scriptOf(children), args...)
		w.wantChildren(with, children)
		with.wantAllFinished(len(children))
		world.Want(t, "the child's file", w.Read("src/a.go"), "final")
		if len(with.requests) != len(without.requests) {
			t.Errorf("%d requests, but %d without ds-route", len(with.requests), len(without.requests))
		}
	})
}

// The client gives up an agent that shows no progress, and the mod shows it no response before that is whole.
func TestASlowResponseIsNotTakenForAStall(t *testing.T) {
	inManualAndAuto(t, func(t *testing.T, mode []string) {
		// The API takes 80 ms over each block, so such a response takes longer than the client's patience.
		const patienceMS, blocks = "6000", 100
		w := New(t)
		w.Setenv("CLAUDE_ASYNC_AGENT_STALL_TIMEOUT_MS=" + patienceMS)
		w.configureRoute()
		w.SetUp()
		thought := Block{Type: "thinking", Thinking: "a thought", Signature: "signed"}
		slowly := func(word string, last ...Block) Turn {
			return calls(slices.Concat([]Block{thought}, slices.Repeat([]Block{text(word)}, blocks), last)...)
		}
		flagged := Bash("touch flagged")
		flagged.flagged = true
		children := []child{
			{AgentCall{Prompt: smallEdit("stays"), Background: true}, []Turn{slowly("word", Bash("pwd"), flagged)}, "haiku", ""},
			{AgentCall{Prompt: smallEdit("rises"), Background: true}, []Turn{slowly(draft, Bash("git reset --hard"))}, "haiku opus", "command"},
		}
		inWorkflow := child{AgentCall{Prompt: smallEdit("workflow")}, []Turn{slowly("word", Bash("pwd"))}, "haiku", ""}
		script := scriptOf(children).then(Script{
			mainLane:               {calls(workflowCall(fmt.Sprintf("return agent(%q, {stallMs: %s})", inWorkflow.call.Prompt, patienceMS)))},
			inWorkflow.call.Prompt: inWorkflow.turns,
		})
		s := w.Run(script, append(mode, "--allowedTools", "Workflow", "--output-format", "json")...)
		w.wantChildren(s, append(children, inWorkflow))
		w.wantNoDraft(s)
		w.wantCostInLog(s)
		if w.Exists("flagged") {
			t.Error("the flagged call ran")
		}
		for _, lane := range []string{smallEdit("stays"), inWorkflow.call.Prompt} {
			world.Want(t, "the results of "+lane, s.outcomes(lane), w.Project)
			requests := s.lane(lane)
			last := requests[len(requests)-1].raw
			if strings.Count(last, `"signature"`) != 1 || strings.Count(last, `"text":"word"`) != blocks {
				t.Errorf("the response of %q was not recorded as it came", lane)
			}
			world.Want(t, "the last request of "+lane, last, `"thinking":"a thought"`, `"signature":"signed"`)
		}
	})
}

func TestEscalationChangesNoPermission(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Write(UserSettings, `{"permissions": {
			"deny": ["Edit(**/denied.go)"], "ask": ["Edit(**/asked.go)"], "allow": ["Edit(**/allowed.go)"]
		}}`)
		w.configureRoute()
		// The review flags one of these calls, and each of the others has a rule or none.
		attempts := func(dir string) Turn {
			flagged := Bash("touch " + dir + "-flagged")
			flagged.flagged = true
			blocks := []Block{flagged}
			for _, name := range []string{"denied", "asked", "allowed", "unruled"} {
				blocks = append(blocks, w.writeCall(dir+"/"+name+".go", "final"))
			}
			return calls(blocks...)
		}
		stays, rises := smallEdit("stays"), smallEdit("rises")
		without := w.Run(scriptOf([]child{
			{call: AgentCall{Prompt: stays}, turns: []Turn{attempts("src")}},
			{call: AgentCall{Prompt: rises}, turns: []Turn{attempts("auth")}},
		}), args...)
		filesWithout := w.Files(".")
		w.Sh("rm -r src auth")

		w.SetUp()
		children := []child{
			{AgentCall{Prompt: stays}, []Turn{attempts("src")}, "haiku", ""},
			{AgentCall{Prompt: rises}, []Turn{attempts("auth"), attempts("auth")}, "haiku opus", "path"},
		}
		with := w.Run(scriptOf(children), args...)
		w.wantChildren(with, children)
		for _, lane := range []string{stays, rises} {
			if got, want := with.outcomes(lane), without.outcomes(lane); got != want {
				t.Errorf("%q read:\n%s\nbut without ds-route:\n%s", lane, got, want)
			}
		}
		files := world.JSON(w.Files("."))
		if files != world.JSON(filesWithout) {
			t.Errorf("the project has %s, but without ds-route %v", files, filesWithout)
		}
		world.Want(t, "the project", files, "auth/allowed.go", "!denied.go", "!asked.go", "!-flagged")
	})
}

// outcomes returns the results that a lane's last request has.
func (s Session) outcomes(lane string) string {
	var out strings.Builder
	requests := s.lane(lane)
	for _, result := range requests[len(requests)-1].results() {
		fmt.Fprintln(&out, result.IsError, result.Content.text())
	}
	return out.String()
}

func TestAChildGoesBackUpWhenTheBinaryVanishes(t *testing.T) {
	inEachSetting(t, func(t *testing.T, w *World, args []string) {
		w.Write(UserSettings, Permissions("allow", "Bash", "Write", "Edit"))
		w.configureRoute()
		w.Write("~/bin/.keep", "")
		if err := os.Symlink(w.Built("ds-route"), w.Path("~/bin/ds-route")); err != nil {
			t.Fatal(err)
		}
		w.SetUp()
		removesBinary := func(r *Request) []Block {
			if err := os.Remove(w.Path("~/bin/ds-route")); err != nil {
				t.Error(err)
			}
			return drafts(w.writeCall("auth/login.go", draft))(r)
		}
		children := []child{
			{AgentCall{Prompt: smallEdit("during")}, []Turn{pwd, removesBinary, calls(w.writeCall("src/a.go", "final"))}, "haiku haiku opus", ""},
			{AgentCall{Prompt: smallEdit("after")}, []Turn{pwd}, "opus", ""},
		}
		s := w.Run(scriptOf(children[:1]).then(scriptOf(children[1:])), args...)
		w.wantChildren(s, children)
		w.wantNoDraft(s)
		s.wantAllFinished(len(children))
		world.Want(t, "the child's file", w.Read("src/a.go"), "final")
	})
}
