package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

// sessionsPerDay starts six days ago and ends today.
var sessionsPerDay = []int{3, 4, 2, 0, 1, 4, 3}

const subagentsPerSession = 4

// A fate is what ds-route decides for a subagent. One without a target stays.
type fate struct{ class, rule, target, model string }

// fates are given to the subagents in turn.
var fates = []fate{
	{class: "TRIVIAL", target: "haiku", model: "claude-haiku-5-5"},
	{class: "COMPLEX", rule: "R2"},
	{class: "MEDIUM", rule: "R1"},
	{class: "MEDIUM", target: "sonnet", model: "claude-sonnet-5-6"},
	{class: "SIMPLE", rule: "R3"},
	{class: "MEDIUM", rule: "R1"},
	{class: "MEDIUM", rule: "R5"},
}

// A diary is the event log, as it is being written.
type diary struct {
	files     files
	path      string
	random    *rand.Rand
	session   eventlog.Header
	subagents int
}

// week returns the log of someone who has had the default tools and settings for a week.
func week(now time.Time) files {
	d := diary{files: files{}, random: rand.New(rand.NewPCG(1, 1))}
	for day, sessions := range sessionsPerDay {
		date := now.AddDate(0, 0, day+1-len(sessionsPerDay))
		d.path = ".downshift/events-" + date.Format("2006-01") + ".jsonl"
		for i := range sessions {
			d.session = eventlog.HeaderOf("claude-code", fmt.Sprint(day, i))
			d.session.Time = date.Format(time.RFC3339)
			for range subagentsPerSession {
				d.subagent()
			}
			for _, format := range []string{"gotest", "pytest"} {
				before := 2000 + d.random.Int64N(9000)
				d.add(&eventlog.Compaction{Header: d.session, Family: format, How: eventlog.Wrapped, Before: before, After: 900})
			}
			d.add(&eventlog.SessionUsage{Header: d.session, Models: d.usage(opus, 150, 120_000)})
		}
	}
	return d.files
}

func (d *diary) add(r eventlog.Record) { d.files.add(d.path, eventlog.Encode(r)) }

func (d *diary) subagent() {
	f := fates[d.subagents%len(fates)]
	d.subagents++
	id := eventlog.Hash(fmt.Sprint(d.subagents))
	decision := &eventlog.Decision{
		Header: d.session, Spawn: id, Agent: "general-purpose", Bridged: true, Class: f.class,
		Verdict: eventlog.Down, Control: d.subagents%10 == 0, From: opus, To: f.target,
	}
	if f.target == "" {
		decision.Verdict, decision.Rules = eventlog.Hold, []string{f.rule}
	}
	model := opus
	if f.target != "" && !decision.Control {
		model = f.model
	}
	d.add(decision)
	d.add(&eventlog.Launch{Header: d.session, Spawn: id, Child: id, Model: model})
	d.add(&eventlog.Usage{Header: d.session, Spawn: id, Child: id, Models: d.usage(model, 10, 25_000)})
}

// usage returns that of an agent which makes about so many requests, each with a prompt of so many tokens.
func (d *diary) usage(model string, about, prompt int64) []catalog.Usage {
	requests := about/2 + d.random.Int64N(about)
	return []catalog.Usage{{
		Model: model, Requests: requests, Output: 600 * requests, CacheRead: prompt * requests, CacheWrite5m: 3000 * requests,
	}}
}
