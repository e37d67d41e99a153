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
	var client struct {
		Cost float64 `json:"total_cost_usd"`
	}
	var bill struct {
		Cost float64 `json:"cost_usd"`
	}
	var log struct {
		Models struct {
			Main, Subagents map[string]struct {
				Cost float64 `json:"cost_usd"`
			}
		}
	}
	w.decode(s.stdout, &client)
	w.decode(w.Output("", "ds-stats", "bill", "--no-advice", "--json"), &bill)
	w.decode(w.Output("", "ds-stats", "--json"), &log)
	var logged float64
	for _, model := range log.Models.Main {
		logged += model.Cost
	}
	for _, model := range log.Models.Subagents {
		logged += model.Cost
	}
	if client.Cost == 0 || math.Abs(logged-client.Cost) > 1e-5 || math.Abs(bill.Cost-client.Cost) > 1e-5 {
		w.T.Errorf("after %s the client says $%.6f, the log $%.6f and the bill $%.6f", after, client.Cost, logged, bill.Cost)
	}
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
