//go:build e2e

package claude

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

const (
	ordinary = "Add pagination to the orders list endpoint, with a page size parameter, and write tests for it."
	risky    = "In billing/charge.go change the refund amount so that it includes the card fee."
)

func (w *World) wantRules(want ...string) {
	w.T.Helper()
	var got []string
	for _, r := range w.Decisions() {
		got = append(got, strings.Join(r.Rules, "+"))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		w.T.Errorf("logged guardrails %q, want %q", got, want)
	}
}

func TestRouteLookupRunsOnHaikuAtNoExtraRequest(t *testing.T) {
	for _, mode := range modes {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			task := Spawns(AgentCall{Prompt: world.Lookup, Type: "Explore"})
			without := w.Run(task, "--permission-mode", mode)
			without.WantChild(world.Lookup, "opus", "medium")

			w.SetUp()
			with := w.Run(task, "--permission-mode", mode)
			with.WantChild(world.Lookup, "haiku", "low")
			if len(with.requests) != len(without.requests) {
				t.Errorf("%d requests, but %d without ds-route", len(with.requests), len(without.requests))
			}
			w.wantRules("")
		})
	}
}

func TestRouteWithTheModDisabled(t *testing.T) {
	for _, mode := range modes {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.SetUp()
			w.command("plugin", "disable", "ds-route@skills-dir")
			w.Run(Spawns(AgentCall{Prompt: world.Lookup}), "--permission-mode", mode).WantChild(world.Lookup, "haiku", "low")
			if r := w.Decisions(); len(r) != 1 || r[0].Bridged {
				t.Errorf("logged %+v, want one decision by the command hook", r)
			}
		})
	}
}

func TestRouteNeverRaisesEffort(t *testing.T) {
	for _, c := range []struct{ mode, parent, child string }{{"auto", "low", "low"}, {"manual", "low", "low"}, {"plan", "high", "medium"}} {
		t.Run(c.mode, func(t *testing.T) {
			withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
				setUp()
				s := w.Run(Spawns(AgentCall{Prompt: ordinary}), "--permission-mode", c.mode, "--effort", c.parent)
				s.WantChild(ordinary, "sonnet", c.child)
			})
		})
	}
}

func TestRouteFiveParallelSpawns(t *testing.T) {
	for _, mode := range []string{"manual", "auto"} {
		t.Run(mode, func(t *testing.T) {
			withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
				setUp()
				var agents []AgentCall
				for i := range 5 {
					agents = append(agents, AgentCall{Prompt: fmt.Sprintf("List the files in src/part%d.", i), Background: i%2 == 0})
				}
				s := w.Run(Spawns(agents...), "--permission-mode", mode)
				for _, a := range agents {
					s.WantChild(a.Prompt, "haiku", "low")
				}
				w.wantRules("", "", "", "", "")
			})
		})
	}
}

func TestRouteLeavesRiskAndChosenModels(t *testing.T) {
	withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
		w.Write(".claude/agents/team/one.md", "---\nname: pinned\ndescription: Finds things\nmodel: opus\n---\nFind things.\n")
		w.Write("~/.claude/agents/free.md", "---\nname: free\ndescription: Finds things\n---\nFind things.\n")
		setUp()
		w.Write("~/.claude/skills/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
		w.Write("~/.claude/skills/kit/agents/scout.md", "---\nname: scout\ndescription: Finds things\n---\nFind things.\n")
		agents := []AgentCall{
			{Prompt: risky},
			{Prompt: "List the files in docs.", Type: "pinned"},
			{Prompt: "List the files in src.", Model: "sonnet"},
			{Prompt: "List the files in lib.", Type: "flagged"},
			{Prompt: "List the files in test.", Type: "free"},
			{Prompt: "List the files in cmd.", Type: "kit:scout"},
		}
		s := w.Run(Spawns(agents...), "--permission-mode", "auto",
			"--agents", `{"flagged": {"description": "Finds things", "prompt": "Find things.", "model": "sonnet"}}`)
		s.WantChild(agents[0].Prompt, "opus", "medium")
		s.WantChild(agents[1].Prompt, "opus", "medium")
		s.WantChild(agents[2].Prompt, "sonnet", "medium")
		s.WantChild(agents[3].Prompt, "sonnet", "medium")
		s.WantChild(agents[4].Prompt, "haiku", "low")
		s.WantChild(agents[5].Prompt, "haiku", "low")
	})
}

func TestRouteLeavesAnAgentThatAFlagRedefines(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write(".claude/agents/free.md", "---\nname: free\ndescription: Finds things\n---\nFind things.\n")
	w.SetUp()
	s := w.Run(Spawns(AgentCall{Prompt: world.Lookup, Type: "free"}),
		"--agents", `{"free": {"description": "Finds things", "prompt": "Find things.", "model": "sonnet"}}`)
	s.WantChild(world.Lookup, "sonnet", "medium")
}

func TestRouteHoldsWhereTheClientWouldNotObey(t *testing.T) {
	for name, c := range map[string]struct{ settings, family, rules string }{
		"variable":  {`{"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "sonnet"}}`, "sonnet", "R3"},
		"forced":    {`{"env": {"CLAUDE_CODE_SUBAGENT_MODEL": "sonnet", "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"}}`, "sonnet", "R3+R4"},
		"available": {`{"availableModels": ["opus"]}`, "opus", "R4"},
		// A rewrite to haiku would get this call refused.
		"denied model":  {`{"permissions": {"deny": ["Agent(model:haiku)"]}}`, "opus", "R4"},
		"denied effort": {`{"permissions": {"deny": ["Agent(effort:*)"]}}`, "opus", "R4"},
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
				w.Write("~/.claude/settings.json", c.settings)
				setUp()
				w.Run(Spawns(AgentCall{Prompt: world.Lookup})).WantChild(world.Lookup, c.family, "medium")
				w.wantRules(c.rules)
			})
		})
	}
}

func TestRouteChangesNoPermission(t *testing.T) {
	flagged := AgentCall{Prompt: world.Lookup}.block()
	flagged.flagged = true
	for name, c := range map[string]struct {
		call Block
		args []string
		runs bool
	}{
		"flagged by review": {flagged, []string{"--permission-mode", "auto"}, false},
		"agent denied": {
			AgentCall{Prompt: world.Lookup, Type: "Explore"}.block(), []string{"--disallowedTools", "Agent(Explore)"}, false,
		},
		"a rule on another model": {AgentCall{Prompt: world.Lookup}.block(), []string{"--disallowedTools", "Agent(model:haiku)"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			task := Script{mainLane: {calls(c.call)}, world.Lookup: nil}
			without := w.Run(task, c.args...)
			w.SetUp()
			for _, s := range []Session{without, w.Run(task, c.args...)} {
				if ran := len(s.lane(world.Lookup)) > 0; ran != c.runs {
					t.Errorf("ran = %v, want %v; the parent read: %s", ran, c.runs, s.result(0))
				}
			}
		})
	}
}

func TestRouteFloorLiftsPastTheControlGroup(t *testing.T) {
	withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
		w.Write(".downshift/policy.json", `{"min_tier": "mid"}`)
		w.Setenv("DOWNSHIFT_CONTROL_SHARE=1")
		setUp()
		s := w.Run(Spawns(AgentCall{Prompt: world.Lookup, Model: "haiku"}, AgentCall{Prompt: ordinary}))
		s.WantChild(world.Lookup, "sonnet", "medium")
		s.WantChild(ordinary, "opus", "medium")
	})
}

func TestRouteInsideASubagent(t *testing.T) {
	withAndWithoutMods(t, func(_ *testing.T, w *World, setUp func(...string)) {
		setUp()
		s := w.Run(Script{
			mainLane:     {calls(AgentCall{Prompt: ordinary}.block())},
			ordinary:     {calls(AgentCall{Prompt: world.Lookup}.block())},
			world.Lookup: nil,
		}, "--permission-mode", "auto")
		s.WantChild(ordinary, "sonnet", "medium")
		s.WantChild(world.Lookup, "haiku", "low")
	})
}

func TestRouteFaultsCostOnlyTheMove(t *testing.T) {
	for name, fault := range map[string]func(*World) AgentCall{
		"corrupt config": func(w *World) AgentCall {
			w.Write("~/.downshift/config.json", "{")
			return AgentCall{Prompt: world.Lookup}
		},
		"deleted binary": func(w *World) AgentCall {
			if err := os.Remove(w.Path("~/bin/ds-route")); err != nil {
				w.T.Fatal(err)
			}
			return AgentCall{Prompt: world.Lookup}
		},
		"oversized task": func(*World) AgentCall { return AgentCall{Prompt: world.Lookup + strings.Repeat(" and so on", 120_000)} },
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
				w.Write("~/bin/.keep", "")
				if err := os.Symlink(w.Built("ds-route"), w.Path("~/bin/ds-route")); err != nil {
					t.Fatal(err)
				}
				setUp()
				w.Run(Script{mainLane: {calls(fault(w).block())}, world.Lookup: nil}).WantChild(world.Lookup, "opus", "medium")
			})
		})
	}
}
