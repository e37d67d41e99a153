//go:build e2e

package claude

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// addCosts adds the client's own cost of each model, from its --output-format json.
func (s Session) addCosts(costs map[string]float64) {
	s.t.Helper()
	var result struct {
		ModelUsage map[string]struct{ CostUSD float64 }
	}
	if err := json.Unmarshal([]byte(s.stdout), &result); err != nil {
		s.t.Fatalf("%v: %s", err, s.stdout)
	}
	for model, u := range result.ModelUsage {
		costs[model] += u.CostUSD
	}
}

func (w *World) wantCosts(want map[string]float64) {
	w.T.Helper()
	e := w.Export()
	for model, cost := range want {
		if got := e.Models.Subagents[model].Cost + e.Models.Main[model].Cost; math.Abs(got-cost) > 1e-6 || cost == 0 {
			w.T.Errorf("%s cost $%.6f, but $%.6f by the client", model, got, cost)
		}
	}
}

func TestStatsAgreeWithTheClient(t *testing.T) {
	for _, mode := range []string{"manual", "auto"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			costs := map[string]float64{}
			w.SetUp()
			args := []string{"--permission-mode", mode, "--output-format", "json"}
			w.Run(Spawns(
				AgentCall{Prompt: world.Lookup}, AgentCall{Prompt: ordinary, Background: true}, AgentCall{Prompt: risky, Background: true},
				AgentCall{Prompt: "List the files in src.", Background: true}, AgentCall{Prompt: "List the files in lib.", Model: "fable"},
			), args...).addCosts(costs)
			w.Setenv("DOWNSHIFT_CONTROL_SHARE=1")
			w.Run(Spawns(AgentCall{Prompt: world.Lookup}, AgentCall{Prompt: ordinary, Background: true}), args...).addCosts(costs)

			e := w.Export()
			got := fmt.Sprintf("%+v %+v", e.Spawns, e.Rewrites)
			if got != "{Total:7 Down:3 Held:2 Control:2 NoUsage:0} {Honoured:3}" || len(costs) != 4 {
				t.Errorf("%s, on %v", got, costs)
			}
			w.wantCosts(costs)
		})
	}
}

func TestStatsCountChildrenThatDoNotStopNormally(t *testing.T) {
	t.Parallel()
	w := New(t)
	costs := map[string]float64{}
	w.Write(".claude/agents/brief.md", "---\nname: brief\ndescription: Finds things\nmaxTurns: 1\n---\nFind things.\n")
	w.Setenv("CLAUDE_CODE_FORK_SUBAGENT=1")
	w.SetUp()
	task := Spawns(AgentCall{Prompt: world.Lookup, Type: "brief"}, AgentCall{Prompt: ordinary, Type: "fork"})
	w.Run(task, "--output-format", "json").addCosts(costs)
	if e := w.Export(); e.Spawns.Total != 2 || e.Spawns.NoUsage != 0 {
		t.Errorf("%+v", e.Spawns)
	}
	w.wantCosts(costs)
}

// Each built-in price is held to the client's own.
func TestStatsPrices(t *testing.T) {
	for _, model := range []string{
		"haiku-4-5", "sonnet-4-5", "sonnet-4-6", "sonnet-5", "sonnet-5-5",
		"opus-4-5", "opus-4-6", "opus-4-7", "opus-4-8", "opus-5", "opus-5-5", "fable-5", "fable-5-1",
	} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			costs := map[string]float64{}
			w.SetUp()
			w.Run(Script{}, "--model", "claude-"+model, "--output-format", "json").addCosts(costs)
			w.wantCosts(costs)
		})
	}
}

func TestReplayOfRealTranscripts(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Run(Spawns(AgentCall{Prompt: world.Lookup}, AgentCall{Prompt: risky, Background: true}))
	w.Run(Script{}, "--continue", "--fork-session")
	var r struct {
		Spawns, Moved int
		NoUsage       int     `json:"without_usage"`
		Saving        float64 `json:"estimated_saving_usd"`
	}
	err := json.Unmarshal([]byte(w.Output("", "ds-route", "replay", "--json")), &r)
	if err != nil || r.Spawns != 2 || r.Moved != 1 || r.NoUsage != 0 || r.Saving <= 0 {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestNoUserTextReachesTheStateOrAReport(t *testing.T) {
	withAndWithoutMods(t, func(t *testing.T, w *World, setUp func(...string)) {
		const marker = "zqmarker"
		w.Project = w.Path(marker + "-project")
		w.Write(".claude/agents/a.md", "---\nname: "+marker+"\ndescription: Finds things\n---\nFind things.\n")
		w.FakeGo()
		w.Write("~/.claude/settings.json", Permissions("allow", "Bash"))
		setUp()
		task := "List the files in src/" + marker + "."
		w.runWithPrompt(marker, Script{task: nil, mainLane: {
			calls(AgentCall{Description: marker, Prompt: task, Type: marker}.block()),
			calls(Bash("go test -v ./" + marker + " pass")), calls(Bash("go test -v -run '" + marker + "' pass")),
		}})
		if len(w.Decisions()) != 1 || len(w.Records("usage")) == 0 || len(w.Records("compaction")) != 2 {
			t.Fatalf("the log is not complete: %v", w.Files("~/.downshift"))
		}
		texts := w.Files("~/.downshift")
		for _, args := range []string{"--json", "--export", "--format=text", "--format=markdown", "--format=html", "--format=prometheus"} {
			texts["ds-stats "+args] = w.Output("", "ds-stats", args)
		}
		texts["replay"] = w.Output("", "ds-route", "replay") + w.Output("", "ds-route", "replay", "--json")
		texts["ds-doctor"] = w.Output("", "ds-doctor")
		for name, text := range texts {
			if strings.Contains(name+text, marker) {
				t.Errorf("%s has the marker", name)
			}
		}
	})
}

func TestDoctorAndStatusLineOnTheRealClient(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.Write("~/bin/claude", "#!/bin/sh\nexec '"+w.Client(program)+"' \"$@\"\n")
	w.Write("~/.downshift/config.json", `{"route": {"status_line": true}}`)
	w.SetUp()
	s := w.Run(Spawns(AgentCall{Prompt: world.Lookup}), "--output-format", "stream-json", "--verbose")
	const line = "this subagent's model is claude-haiku"
	if main := s.lane(mainLane); !strings.Contains(s.stdout, line) || strings.Contains(main[len(main)-1].raw, line) {
		t.Error("the status line did not reach the user alone")
	}
	if out := w.Output("", "ds-doctor"); !strings.Contains(out, "version 2.1.358") || !strings.Contains(out, "applied 1 of") {
		t.Error(out)
	}
}
