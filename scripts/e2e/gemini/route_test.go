//go:build e2e

package gemini

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

func (s session) wantModels(lane string, want ...string) {
	s.t.Helper()
	var got []string
	for _, r := range s.lane(lane) {
		got = append(got, r.model)
	}
	if !slices.EqualFunc(got, want, strings.Contains) {
		s.t.Errorf("agent %q ran on %v, want %v\n%s", lane, got, want, s.stderr)
	}
}

func TestGeminiRoute(t *testing.T) {
	w := newWorld(t, `, "agents": {"overrides": {"set": {"modelConfig": {"model": "`+proModel+`"}}}}`)
	w.Write("GEMINI.md", "The project's instructions come before a subagent's task.\n")
	for name, model := range map[string]string{"free": "", "set": "", "pinned": "model: " + proModel + "\n"} {
		w.Write("~/.gemini/agents/"+name+".md",
			"---\nname: "+name+"\ndescription: Looks things up.\n"+model+"---\nYou are the "+name+" agent.\n")
	}
	w.register()

	lookup := func(what string) string { return strings.Replace(world.RetryLookup, "retry", what, 1) }
	list := call("list_directory", map[string]string{"dir_path": "."})
	// This makes the event before the child's next request larger than 1 MiB.
	talk := func(r *request) string { return `{"text":"` + strings.Repeat("so ", 400_000) + `"},` + list(r) }
	s := w.run(script{
		"": {
			together(spawn("generalist", world.RetryLookup), spawn("generalist", world.Design)),
			together(spawn("free", lookup("page")), spawn("pinned", lookup("size")), spawn("set", lookup("rate"))),
			together(spawn("free", lookup("time")), spawn("pinned", lookup("time"))),
		},
		"retry limit": {list, list}, "failover": {list}, "page limit": {talk}, "size limit": nil, "rate limit": nil, "time limit": nil,
	})
	s.wantModels("", proModel, proModel, proModel, proModel)
	s.wantModels("retry limit", "flash-lite", "flash-lite", "flash-lite")
	s.wantModels("page limit", "flash-lite", "flash-lite")
	s.wantModels("failover", proModel, proModel)
	s.wantModels("size limit", proModel)
	s.wantModels("rate limit", proModel)
	s.wantModels("time limit", proModel, proModel)
	s.wantRequests(15)
	if t.Failed() {
		return
	}

	moved, held := s.lane("retry limit")[2], s.lane("failover")[1]
	if string(moved.SystemInstruction) != string(held.SystemInstruction) || string(moved.GenerationConfig) != string(held.GenerationConfig) ||
		world.JSON(moved.Tools) != world.JSON(held.Tools) {
		t.Error("a moved child's instructions, settings or tools differ from those of one that was held")
	}
	world.Want(t, "the moved child", moved.body, "c2lnbmVk", "instructions come before")
	world.Want(t, "the moved custom agent", s.lane("page limit")[0].body, "You are the free agent.")

	e := w.Export()
	chosen := 0
	for _, d := range w.Decisions() {
		if slices.Contains(d.Rules, "R3") {
			chosen++
		}
	}
	// The two subagents that have the same task count as one spawn.
	if e.Spawns.Total != 6 || e.Spawns.Down != 2 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 2 || chosen < 2 {
		t.Errorf("ds-stats: %+v, and %d held by R3", e, chosen)
	}
	log := strings.Join(slices.Collect(maps.Values(w.Files("~/.downshift"))), "")
	world.Want(t, "our files", log,
		"!limit is defined", "!pinned", `"requests":3,"input":180,"output":60,"cache_read":120`, `"requests":4,"input":240`)
	if memos := w.Files("~/.downshift/memos"); len(memos) > 1 {
		t.Errorf("memos are left: %v", memos)
	}
}

// A model that the account lacks costs one refused request. Left alone, the client would repeat that for ever.
func TestGeminiRouteGivesUpAModelThatFails(t *testing.T) {
	w := newWorld(t, "")
	w.register()
	lookup := spawn("generalist", world.RetryLookup)
	list := call("list_directory", map[string]string{"dir_path": "."})
	s := w.runWith(&modelAPI{missing: "flash", script: script{"": {lookup, lookup}, "retry limit": {list}}}, "go")
	s.wantModels("", proModel, proModel, proModel)
	s.wantModels("retry limit", "flash-lite", proModel, proModel, proModel, proModel)
	world.Want(t, "the first child", s.results("", 2)[0].Output, "GOAL")
	if e := w.Export(); e.Spawns.Total != 2 || e.Spawns.NoUsage != 0 || e.Rewrites.Honoured != 0 {
		t.Errorf("ds-stats: %+v", e)
	}
}
