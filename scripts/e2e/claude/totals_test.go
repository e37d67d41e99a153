//go:build e2e

package claude

import (
	"encoding/json"
	"math"
	"testing"

	"downshift/scripts/e2e/world"
)

// wantTotal holds the log's report and the bill to the client's own total, which goes on through resumes and forks.
func (w *World) wantTotal(after string, s Session) {
	w.T.Helper()
	var bill struct {
		Cost float64 `json:"cost_usd"`
	}
	w.decode(w.Output("", "ds-stats", "bill", "--no-advice", "--json"), &bill)
	w.wantClientsCost("after "+after+" the bill", bill.Cost, s)
	w.wantClientsCost("after "+after+" the log", w.loggedCost(), s)
}

// wantCostInLog holds the log's report, which includes dropped responses, to the client's own total.
func (w *World) wantCostInLog(s Session) {
	w.T.Helper()
	w.wantClientsCost("the log", w.loggedCost(), s)
}

func (w *World) wantClientsCost(what string, cost float64, s Session) {
	w.T.Helper()
	var client struct {
		Cost float64 `json:"total_cost_usd"`
	}
	w.decode(s.stdout, &client)
	if client.Cost == 0 || math.Abs(cost-client.Cost) > 1e-5 {
		w.T.Errorf("%s says $%.6f, and the client $%.6f", what, cost, client.Cost)
	}
}

func (w *World) loggedCost() (cost float64) {
	w.T.Helper()
	var log struct {
		Models struct {
			Main, Subagents map[string]struct {
				Cost float64 `json:"cost_usd"`
			}
		}
	}
	w.decode(w.Output("", "ds-stats", "--json"), &log)
	for _, model := range log.Models.Main {
		cost += model.Cost
	}
	for _, model := range log.Models.Subagents {
		cost += model.Cost
	}
	return cost
}

func (w *World) decode(text string, into any) {
	w.T.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		w.T.Fatalf("%v: %s", err, text)
	}
}

func TestTotalsAgreeWithTheClientThroughCompactionsAndAFork(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.SetUp()
	run := func(what, prompt string, script Script, args ...string) {
		s := w.runWithPrompt(prompt, script, append(args, "--permission-mode", "manual", "--output-format", "json")...)
		if len(s.requests) == 0 {
			t.Fatalf("%s made no request: %s", what, s.stdout)
		}
		w.wantTotal(what, s)
	}
	run("a subagent", "go", Spawns(AgentCall{Prompt: world.Lookup}))
	run("a resume", "go on", Script{}, "--continue")
	run("a compaction", "/compact", Script{}, "--continue")
	run("a second resume", "go on", Script{}, "--continue")
	run("a fork", "go on", Script{}, "--continue", "--fork-session")
	run("a compaction in the fork", "/compact", Script{}, "--continue")
}
