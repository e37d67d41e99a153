package bill

import (
	"slices"
	"time"

	"downshift/pkg/history"
)

// Missing counts work that is known to have cost money, and that neither a transcript nor a client's total has.
type Missing struct {
	// Spawns have no usage at all, and Partial subagents lack most of their output.
	Spawns  int `json:"spawns_without_usage"`
	Partial int `json:"subagents_without_output"`
	// Compactions each made a request for a summary.
	Compactions int `json:"compactions"`
}

func (m *Missing) add(s *history.Session) {
	inTotal := coverage(s)
	hasUsage := map[string]bool{}
	for _, agent := range s.Agents() {
		if agent != s.Main && len(agent.Requests) > 0 {
			hasUsage[agent.Call] = true
		}
		uncovered := func(r history.Request) bool { return r.Counts && !inTotal(r.Time) }
		if agent.Partial && slices.ContainsFunc(agent.Requests, uncovered) {
			m.Partial++
		}
		for _, r := range agent.Requests {
			if r.Compacted && uncovered(r) {
				m.Compactions++
			}
		}
	}
	for _, spawn := range s.Spawns {
		if spawn.Counts && !hasUsage[spawn.Call] && !inTotal(spawn.Time) {
			m.Spawns++
		}
	}
}

// coverage returns a test for whether work at some time is in the session's last total, which is the one that the
// ledger has added. That total reaches back to the last one that it does not build on.
func coverage(s *history.Session) func(time.Time) bool {
	if len(s.Totals) == 0 {
		return func(time.Time) bool { return false }
	}
	last := s.Totals[len(s.Totals)-1]
	start := 0
	if first := slices.IndexFunc(s.Totals, func(t history.Total) bool { return t.Lineage == last.Lineage }); first > 0 {
		start = s.Totals[first-1].After
	}
	reached := func(t time.Time, request int) bool {
		return request < len(s.Main.Requests) && !t.Before(s.Main.Requests[request].Time)
	}
	return func(t time.Time) bool { return (start == 0 || reached(t, start)) && !reached(t, last.After) }
}
