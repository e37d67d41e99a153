//go:build e2e

package copilot

import (
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// thinker is a small model that takes an effort, as smallModel does not.
const thinker = "gpt-5.6-luna"

func lookup(what string) string { return strings.Replace(world.RetryLookup, "retry", what, 1) }

// spawn is a lookup that has its own name, and whose lane is that name followed by " limit".
func spawn(agent, what string) step {
	s := task(agent, lookup(what))
	s.args.Name = what
	return s
}

func (s *session) wantModels(lane string, want ...string) {
	s.t.Helper()
	var got []string
	for _, r := range s.lane(lane) {
		got = append(got, r.Model)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("agent %q ran on %v, want %v\n%s", lane, got, want, s.output)
	}
}

func (s *session) wantEffort(lane, want string) {
	s.t.Helper()
	if got := s.lane(lane)[0].Effort; got != want {
		s.t.Errorf("agent %q has the effort %q, want %q", lane, got, want)
	}
}

func newRoutedWorld(t *testing.T) *World {
	w := newWorld(t)
	w.register()
	w.nameSmallModel(smallModel)
	return w
}

func (w *World) nameSmallModel(model string) {
	w.Output("", "ds-setup", "config", "set", "copilot.models.small", model)
}

func (w *World) writeAgent(name, keys string) {
	w.Write(".github/agents/"+name+".agent.md", "---\ndescription: Looks things up.\n"+keys+"---\nYou are the "+name+" agent.\n")
}

func (w *World) ourFiles() string {
	return strings.Join(slices.Collect(maps.Values(w.Files("~/.downshift"))), "")
}

func TestCopilotRoute(t *testing.T) {
	w := newRoutedWorld(t)
	w.writeAgent("free", "")
	background := spawn("explore", "time")
	background.args.Mode = "background"
	run := w.run(script{
		mainLane:      {spawn("general-purpose", "retry"), spawn("free", "page"), background},
		"retry limit": {task("general-purpose", world.Design)},
		"failover":    {spawn("general-purpose", "depth")},
	}, "--allow-all-tools", "-p", "go")

	run.wantModels("retry limit", smallModel, smallModel)
	run.wantModels("failover", bigModel, bigModel) // it does not inherit its parent's move
	for _, moved := range []string{"depth", "page", "time"} {
		run.wantModels(lookup(moved), smallModel)
		run.wantEffort(lookup(moved), "")
	}
	world.Want(t, "the moved custom agent", run.lane(lookup("page"))[0].body, "You are the free agent.")
	world.Want(t, "our files", w.ourFiles(), "!limit is defined", "!free")

	e := w.Export()
	if e.Spawns.Total != 5 || e.Spawns.Down != 4 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 4 {
		t.Errorf("ds-stats: %+v", e)
	}
	// Each request has 600 new tokens in, 400 cached and 200 out. Opus 4.6 costs five times as much as Haiku 4.5.
	const onSmall = (600*1 + 400*0.1 + 200*5) / 1e6
	for name, c := range map[string]struct{ got, want float64 }{
		"moved subagents": {e.Models.Subagents[smallModel].Cost, 5 * onSmall},
		"other subagents": {e.Models.Subagents[bigModel].Cost, 2 * 5 * onSmall},
		"the main agent":  {e.Models.Main[bigModel].Cost, float64(len(run.lane(mainLane))) * 5 * onSmall},
	} {
		if math.Abs(c.got-c.want) > 1e-4 {
			t.Errorf("%s cost %v, want %v: %+v", name, c.got, c.want, e.Models)
		}
	}
}

func TestCopilotRouteKeepsWhatWasChosen(t *testing.T) {
	w := newRoutedWorld(t)
	w.Write("~/.copilot/settings.json", `{"subagents": {"agents": {"set": {"model": "`+gptModel+`"}}}}`)
	w.writeAgent("set", "")
	w.writeAgent("pinned", "model: "+gptModel+"\n")
	w.writeAgent("listed", "model:\n- "+gptModel+"\n- "+bigModel+"\n")
	w.writeAgent("careful", "reasoning-effort: high\n")
	model, effort := spawn("general-purpose", "queue"), spawn("general-purpose", "depth")
	model.args.Model, effort.args.Effort = gptModel, "high"
	run := w.run(script{
		mainLane: {spawn("pinned", "size"), spawn("listed", "page"), spawn("set", "rate"), model, spawn("careful", "time"), effort},
	}, "--allow-all-tools", "-p", "go")
	for _, what := range []string{"size", "page", "rate", "queue"} {
		run.wantModels(lookup(what), gptModel)
	}
	for _, what := range []string{"time", "depth"} {
		run.wantModels(lookup(what), bigModel)
		run.wantEffort(lookup(what), "high")
	}
	if held := w.Export().Spawns.Held; held != 6 {
		t.Errorf("%d were held", held)
	}
}

func TestCopilotRouteInParallel(t *testing.T) {
	w := newRoutedWorld(t)
	steps := []step{
		spawn("general-purpose", "retry"), task("general-purpose", world.Design), spawn("explore", "page"), spawn("task", "size"),
	}
	for i := range steps[1:] {
		steps[i+1].tool = "&task"
	}
	run := w.run(script{mainLane: steps, "failover": {}}, "--allow-all-tools", "-p", "go")
	run.wantModels("failover", bigModel)
	for _, what := range []string{"retry", "page", "size"} {
		run.wantModels(lookup(what), smallModel)
	}
	if e := w.Export(); e.Spawns.Total != 4 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 3 {
		t.Errorf("ds-stats: %+v", e)
	}
}

func TestCopilotRouteNeedsANamedModelAndSetsTheEffort(t *testing.T) {
	w := newWorld(t)
	w.register()
	w.Write(".downshift/policy.json", `{"copilot": {"models": {"small": "`+smallModel+`"}}}`)
	w.writeAgent("free", "")
	asked := spawn("general-purpose", "size")
	asked.args.Model = thinker // which shows in the log that it takes an effort
	run := w.run(script{mainLane: {asked, spawn("general-purpose", "retry")}}, "--allow-all-tools", "-p", "go")
	run.wantModels(lookup("retry"), bigModel)

	w.nameSmallModel(thinker)
	run = w.run(script{mainLane: {spawn("free", "page")}, "page limit": {task("general-purpose", world.Design)}, "failover": {}},
		"--allow-all-tools", "--continue", "--model", gptModel, "--effort", "high", "-p", "more")
	run.wantModels("page limit", thinker, thinker)
	run.wantEffort("page limit", "low")
	run.wantModels("failover", gptModel)
	run.wantEffort("failover", "high")
	world.Want(t, "the log", w.ourFiles(), `"from":"`+gptModel+`"`, `"`+bigModel+`","requests":3`, `"`+gptModel+`","requests":2`)
}

func TestCopilotRouteNeverMovesToACostlierModel(t *testing.T) {
	w := newWorld(t)
	w.register()
	w.nameSmallModel(smallModel) // whose input costs more than that of the mid model below
	run := w.run(script{mainLane: {spawn("general-purpose", "retry")}}, "--allow-all-tools", "--model", "gpt-5-mini", "-p", "go")
	run.wantModels(lookup("retry"), "gpt-5-mini")
	if d := w.Decisions(); len(d) != 1 || !slices.Equal(d[0].Rules, []string{"R4"}) {
		t.Errorf("got %+v", d)
	}
}

func TestCopilotRouteLeavesASecondTryAlone(t *testing.T) {
	w := newRoutedWorld(t)
	refused := apiError(http.StatusNotFound, "no such model")
	run := w.run(script{
		mainLane: {
			spawn("general-purpose", "retry"), spawn("general-purpose", "retry"),
			spawn("general-purpose", "page"), spawn("general-purpose", "size"),
		},
		"retry limit": {refused},
		"page limit":  {refused},
	}, "--allow-all-tools", "-p", "go")
	run.wantModels("retry limit", smallModel, bigModel)
	run.wantModels("page limit", smallModel)
	run.wantModels(lookup("size"), bigModel) // the small model has failed twice
}

func TestCopilotRouteKeepsTheRules(t *testing.T) {
	for model, makeWorld := range map[string]func(*testing.T) *World{bigModel: newWorld, smallModel: newRoutedWorld} {
		t.Run(model, func(t *testing.T) {
			w := makeWorld(t)
			run := w.run(script{
				mainLane:      {spawn("general-purpose", "retry")},
				"retry limit": {bash("touch allowed"), bash("mkdir denied"), bash("cp allowed unasked")},
			}, "--allow-tool", "shell(touch)", "--allow-tool", "shell(mkdir)", "--deny-tool", "shell(mkdir)", "-p", "go")
			run.wantModels("retry limit", model, model, model, model)
			for name, want := range map[string]bool{"allowed": true, "denied": false, "unasked": false} {
				if w.Exists(name) != want {
					t.Errorf("%s exists: %v\n%s", name, !want, run.output)
				}
			}
		})
	}
}
