// Package bill adds up what a history of sessions cost, and why. Make a Bill with [New], and give it each session.
package bill

import (
	"cmp"
	"slices"
	"time"

	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

// Bill is the cost of a history at list prices. Its JSON form is that of "bill --json", but for the advice.
type Bill struct {
	// From and To are the days, in UTC, of the first and the last request.
	From     string `json:"from"`
	To       string `json:"to"`
	Sessions int    `json:"sessions"`
	// As is the model as which every request is priced, or "".
	As string `json:"priced_as,omitempty"`

	// CostUSD is that of Main and Subagents together, and the sum of the Causes.
	CostUSD   float64           `json:"cost_usd"`
	Main      Part              `json:"main"`
	Subagents Part              `json:"subagents"`
	Causes    map[Cause]float64 `json:"causes"`
	// InputUSD is the part of the cost that is for prompts, cached or not.
	InputUSD float64 `json:"-"`

	// By names the grouping of the Rows, if one was asked for.
	By   string `json:"by,omitempty"`
	Rows []Row  `json:"rows,omitempty"`
	// Days is for a chart.
	Days []Row `json:"-"`

	Missing Missing `json:"missing"`
	// SecondHand lists the models whose prices come from others' tables.
	SecondHand []string `json:"second_hand_prices"`
	replay.Summary

	prices     *replay.Prices
	kindOf     func(history.Spawn) string
	days, rows *table
}

// Part is what some requests used. Those without a price are in its counts, and not in its cost.
type Part struct {
	CostUSD  float64 `json:"cost_usd"`
	Requests int64   `json:"requests"`
	Tokens   Tokens  `json:"tokens"`
}

// Tokens are counts by the way in which they are charged.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

func (p *Part) add(r history.Request, usd float64) {
	p.CostUSD += usd
	p.Requests += r.Requests
	p.Tokens.Input += r.Input
	p.Tokens.Output += r.Output
	p.Tokens.CacheRead += r.CacheRead
	p.Tokens.CacheWrite += r.CacheWrite5m + r.CacheWrite1h
}

// New returns an empty bill. by is one of the [Groupings], or "". kindOf names the kind of agent that a spawn asks for.
func New(prices *replay.Prices, by string, kindOf func(history.Spawn) string) *Bill {
	b := &Bill{As: prices.As, By: by, Causes: map[Cause]float64{}, SecondHand: []string{}, prices: prices, kindOf: kindOf}
	for _, cause := range AllCauses() {
		b.Causes[cause] = 0
	}
	b.days = newTable(ByDay)
	if by != "" {
		b.rows = newTable(by)
	}
	return b
}

// Add adds a session. steps are those of its main agent.
func (b *Bill) Add(s *history.Session, steps []carry.Step) {
	counted := false
	for _, agent := range s.Agents() {
		at := place{session: s, main: agent == s.Main}
		if b.By == byAgent {
			at.agent = b.agentName(s, agent)
		}
		for r := range agent.Counted() {
			counted = true
			at.request = r
			at.day = r.Time.UTC().Format(time.DateOnly)
			b.addRequest(at)
		}
	}
	b.Missing.add(s)
	if counted {
		b.Sessions++
		b.addCauses(s.Main, steps)
	}
}

func (b *Bill) addRequest(at place) {
	r := at.request
	usd, priced := b.prices.Cost(r, "")
	if at.main {
		b.Main.add(r, usd)
	} else {
		b.Subagents.add(r, usd)
	}
	b.days.add(at, usd)
	if b.rows != nil {
		b.rows.add(at, usd)
	}
	if !priced {
		return
	}
	r.Output, r.Searches = 0, 0
	input, _ := b.prices.Cost(r, "")
	b.InputUSD += input
	if model := cmp.Or(b.As, r.Model); b.prices.Of(model).SecondHand && !slices.Contains(b.SecondHand, model) {
		b.SecondHand = append(b.SecondHand, model)
	}
}

// agentName returns the kind of an agent. Older clients say that only in the call that started it.
func (b *Bill) agentName(s *history.Session, agent *history.Agent) string {
	if agent == s.Main {
		return "main conversation"
	}
	if agent.Type != "" {
		return agent.Type
	}
	for _, spawn := range s.Spawns {
		if spawn.Call == agent.Call {
			return b.kindOf(spawn)
		}
	}
	return ""
}

// Close completes the bill after its last session.
func (b *Bill) Close(summary replay.Summary) {
	b.Summary = summary
	b.CostUSD = b.Main.CostUSD + b.Subagents.CostUSD
	b.BillUSD = b.CostUSD // the same amounts, added in another order, would differ in the last digits
	b.Causes[Subagents] = b.Subagents.CostUSD
	slices.Sort(b.SecondHand)
	b.Days = b.days.sorted()
	if len(b.Days) > 0 {
		b.From, b.To = b.Days[0].Name, b.Days[len(b.Days)-1].Name
	}
	if b.rows != nil {
		b.Rows = b.rows.sorted()
	}
}
