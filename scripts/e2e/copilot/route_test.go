//go:build e2e

package copilot

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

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

func newRoutedWorld(t *testing.T) *World {
	w := newWorld(t)
	w.register()
	w.Output("", "ds-setup", "config", "set", "copilot.models.small", smallModel)
	return w
}

func TestCopilotRoute(t *testing.T) {
	w := newRoutedWorld(t)
	w.Write("~/.copilot/settings.json", `{"subagents": {"agents": {"set": {"model": "`+gptModel+`"}}}}`)
	for name, model := range map[string]string{"free": "", "set": "", "pinned": "model: " + gptModel + "\n"} {
		w.Write(".github/agents/"+name+".agent.md", "---\ndescription: Looks things up.\n"+model+"---\nYou are the "+name+" agent.\n")
	}
	asked, background := spawn("general-purpose", "queue"), spawn("explore", "time")
	asked.args.Model = gptModel
	background.args.Mode = "background"
	hard := task("general-purpose", world.Design)
	run := w.run(script{
		mainLane: {
			spawn("general-purpose", "retry"), spawn("free", "page"), spawn("pinned", "size"), spawn("set", "rate"), asked, background,
		},
		"retry limit": {hard},
		"failover":    {spawn("general-purpose", "depth")},
	}, "--allow-all-tools", "-p", "go")

	run.wantModels("retry limit", smallModel, smallModel)
	run.wantModels("failover", bigModel, bigModel) // it does not inherit its parent's move
	for _, moved := range []string{"depth", "page", "time"} {
		run.wantModels(lookup(moved), smallModel)
	}
	for _, chosen := range []string{"size", "rate", "queue"} {
		run.wantModels(lookup(chosen), gptModel)
	}
	if effort := run.lane(lookup("depth"))[0].Effort; effort != "" {
		t.Errorf("a model that takes no effort got %q", effort)
	}
	world.Want(t, "the moved custom agent", run.lane(lookup("page"))[0].body, "You are the free agent.")
	if e := w.Export(); e.Spawns.Total != 8 || e.Spawns.Down != 4 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 4 {
		t.Errorf("ds-stats: %+v", e)
	}
	files := strings.Join(slices.Collect(maps.Values(w.Files("~/.downshift"))), "")
	world.Want(t, "our files", files, "!limit is defined", "!pinned", `"`+smallModel+`","requests":2,"input":1200,"output":400,"cache_read":800`)
}

// A resumed session has another model than its first line says, as after /model.
func TestCopilotRouteNeedsANamedModelAndFollowsTheSession(t *testing.T) {
	w := newWorld(t)
	w.register()
	w.Write(".downshift/policy.json", `{"copilot": {"models": {"small": "`+smallModel+`"}}}`)
	const thinker = "gpt-5.6-luna"
	asked := spawn("general-purpose", "size")
	asked.args.Model = thinker // which shows in the log that it takes an effort
	run := w.run(script{mainLane: {spawn("general-purpose", "retry"), asked}}, "--allow-all-tools", "-p", "go")
	run.wantModels(lookup("retry"), bigModel)

	w.Output("", "ds-setup", "config", "set", "copilot.models.small", thinker)
	run = w.run(script{mainLane: {spawn("general-purpose", "page")}}, "--allow-all-tools", "--continue", "--model", gptModel, "-p", "more")
	run.wantModels(lookup("page"), thinker)
	if effort := run.lane(lookup("page"))[0].Effort; effort != "low" {
		t.Errorf("a moved subagent has the effort %q", effort)
	}
	world.Want(t, "the log", strings.Join(slices.Collect(maps.Values(w.Files("~/.downshift"))), ""),
		`"from":"`+gptModel+`"`, `"`+bigModel+`","requests":3`, `"`+gptModel+`","requests":2`)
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
	w := newRoutedWorld(t)
	run := w.run(script{
		mainLane:      {spawn("general-purpose", "retry")},
		"retry limit": {bash("touch allowed"), bash("mkdir denied"), bash("cp allowed unasked")},
	}, "--allow-tool", "shell(touch)", "--allow-tool", "shell(mkdir)", "--deny-tool", "shell(mkdir)", "-p", "go")
	run.wantModels("retry limit", smallModel, smallModel, smallModel, smallModel)
	for name, want := range map[string]bool{"allowed": true, "denied": false, "unasked": false} {
		if w.Exists(name) != want {
			t.Errorf("%s exists: %v\n%s", name, !want, run.output)
		}
	}
}
