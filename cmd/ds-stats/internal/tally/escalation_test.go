package tally

import (
	"maps"
	"testing"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

const million = 1_000_000

// A million tokens cost 1 to read, 10 or 16 to write and 20 to put out on haiku. Sonnet takes twice that, and opus four times.
func sumWithCachePrices(records ...eventlog.Record) *export.Export {
	times := func(n float64) *catalog.Price {
		return &catalog.Price{CacheRead: n, CacheWrite5m: 10 * n, CacheWrite1h: 16 * n, Output: 20 * n}
	}
	t := newTally(now, 30, catalog.Catalog{"haiku": {Price: times(1)}, "sonnet": {Price: times(2)}, "opus": {Price: times(4)}})
	for _, r := range records {
		t.add(r)
	}
	return t.finish()
}

// request returns the usage of one request, from millions of tokens.
func request(model string, read, written, output int64) catalog.Usage {
	return catalog.Usage{Model: model, Requests: 1, CacheRead: read * million, CacheWrite5m: written * million, Output: output * million}
}

func sentUp(from, to string, carried int64, dropped ...catalog.Usage) *eventlog.Escalation {
	return &eventlog.Escalation{
		Header: header, Spawn: "a", Child: "c", Cause: "path", From: from, To: to, Carried: carried * million, Dropped: dropped,
	}
}

func stopped(models ...catalog.Usage) *eventlog.Usage {
	return &eventlog.Usage{Header: header, Child: "c", Models: models}
}

func TestSavingsAreNetOfEscalations(t *testing.T) {
	type log = []eventlog.Record
	fromSonnet := down("a")
	fromSonnet.From = "sonnet"
	pinned := &eventlog.Decision{Header: header, Spawn: "a", Verdict: eventlog.Hold, From: "haiku", Rules: []string{"R3"}}
	forAnHour := catalog.Usage{Model: "opus", Requests: 1, CacheWrite1h: 3 * million}
	first := request("haiku", 0, 2, 1)  // costs 40
	second := request("haiku", 2, 1, 1) // costs 32
	for name, c := range map[string]struct {
		log              log
		estimate         export.Estimate
		dropped, carried float64
		movedGroup       float64
	}{
		// On opus throughout, the requests would have cost 160 and 128.
		"a dropped response": {
			log{down("a"), sentUp("haiku", "opus", 2, second), stopped(first, request("opus", 0, 3, 1))},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 32 + 200, Original: 160 + 128}}, 32, 72, 272,
		},
		"a repeated record": {
			log{down("a"), sentUp("haiku", "opus", 2, second), sentUp("haiku", "opus", 2, second), stopped(first, request("opus", 0, 3, 1))},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 272, Original: 288}}, 32, 72, 272,
		},
		"a cache that lives for an hour": {
			log{down("a"), sentUp("haiku", "opus", 2), stopped(first, forAnHour)},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 192, Original: 160 + 8 + 64}}, 0, 120, 232,
		},
		"the stronger model had a part cached": {
			log{down("a"), sentUp("haiku", "opus", 2), stopped(first, request("opus", 1, 1, 0))},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 44, Original: 160 + 8}}, 0, 36, 84,
		},
		"at the first request": {
			log{down("a"), sentUp("haiku", "opus", 0, first), stopped(request("opus", 0, 2, 1))},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 160, Original: 160}}, 40, 0, 200,
		},
		"a first request that failed": {
			log{down("a"), sentUp("haiku", "opus", 0), stopped(request("opus", 0, 2, 1))},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 160, Original: 160}}, 0, 0, 160,
		},
		"twice": {
			log{
				fromSonnet, sentUp("haiku", "sonnet", 2, second), sentUp("sonnet", "opus", 3, request("sonnet", 3, 1, 1)),
				stopped(first, request("sonnet", 0, 3, 1), request("opus", 0, 4, 1)),
			},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 32 + 100 + 66 + 240, Original: 80 + 64 + 66}}, 98, 36 + 108, 478,
		},
		"twice in one step": {
			log{
				fromSonnet, sentUp("haiku", "sonnet", 2, second), sentUp("sonnet", "opus", 2, request("sonnet", 0, 3, 1)),
				stopped(first, request("opus", 0, 3, 1)),
			},
			export.Estimate{Down: export.Moves{Spawns: 1, Cost: 40 + 32 + 100 + 200, Original: 80 + 64}}, 132, 72, 372,
		},
		"never moved": {
			log{pinned, sentUp("haiku", "opus", 2, second), stopped(first, request("opus", 0, 3, 1))},
			export.Estimate{Up: export.Moves{Spawns: 1, Cost: 272, Original: 40 + 32}}, 32, 72, 0,
		},
		"no usage": {
			log{down("a"), launch("a", "c"), sentUp("haiku", "opus", 2, second)},
			export.Estimate{Down: export.Moves{Cost: 32}}, 32, 0, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := sumWithCachePrices(c.log...)
			saved := c.estimate.Down.Saved() + c.estimate.Up.Saved()
			equal(t, "estimate", e.Estimate, c.estimate)
			equal(t, "saved", *report.Of(e).Estimated.Saved, saved)
			equal(t, "saved that day", e.Daily["2026-03-30"].Saved, saved)
			equal(t, "cost", export.Total(e.Models.Subagents).Cost, c.estimate.Down.Cost+c.estimate.Up.Cost)
			equal(t, "dropped", e.Escalations.DroppedCost, c.dropped)
			equal(t, "carried", e.Escalations.CarriedCost, c.carried)
			equal(t, "subagents", e.Escalations.Subagents, 1)
			equal(t, "moved group", e.Groups.Moved.Total().Sum, c.movedGroup)
			equal(t, "rewrites", e.Rewrites, export.Rewrites{Honoured: e.Spawns.Down})
			equal(t, "a valid export", export.New().Add(e), nil)
		})
	}
}

func TestADroppedResponseCountsOnce(t *testing.T) {
	unlisted := func(u catalog.Usage) catalog.Usage {
		u.Requests = 0
		return u
	}
	main := request("opus", 0, 0, 1)     // costs 80
	dropped := request("haiku", 2, 1, 1) // costs 32
	ownHaiku := request("haiku", 5, 5, 5)
	for name, c := range map[string]struct {
		records [][]catalog.Usage
		main    float64
	}{
		"no totals":                      {[][]catalog.Usage{{main}}, 80},
		"in the totals":                  {[][]catalog.Usage{{main}, {main, unlisted(dropped)}}, 80},
		"beside other unlisted requests": {[][]catalog.Usage{{main}, {main, unlisted(request("haiku", 2, 1, 2))}}, 100},
		"the main agent's model":         {[][]catalog.Usage{{ownHaiku}, {request("haiku", 7, 6, 6)}}, 155},
		"that model, and no totals":      {[][]catalog.Usage{{ownHaiku}}, 155},
		"totals before a resume only":    {[][]catalog.Usage{{ownHaiku}, {request("haiku", 7, 6, 6)}, {ownHaiku}}, 155},
		"under another lifetime": {
			[][]catalog.Usage{{main, {Model: "haiku", CacheRead: 2 * million, CacheWrite1h: million, Output: million}}}, 80,
		},
	} {
		records := []eventlog.Record{down("a"), sentUp("haiku", "opus", 0, dropped), stopped(request("opus", 0, 0, 2))}
		for _, models := range c.records {
			records = append(records, &eventlog.SessionUsage{Header: header, Models: models})
		}
		e := sumWithCachePrices(records...)
		equal(t, name, report.Of(e).Cost, report.Cost{Subagents: 192, Main: c.main})
		equal(t, name, e.Sessions, export.Sessions{Priced: 1, Cost: 192 + c.main, Saved: -32})
	}
}

func TestAnUnpricedDroppedResponseIsNotFree(t *testing.T) {
	e := sumWithCachePrices(down("a"), sentUp("haiku", "opus", 0, request("mystery", 0, 1, 1)), stopped(request("opus", 0, 1, 1)))
	equal(t, "estimate", e.Estimate, export.Estimate{Unpriced: 1})
	equal(t, "moved group", e.Groups.Moved.Total().Count, 0)
}

func TestTheLaunchOfALateMoveSaysNothing(t *testing.T) {
	late := down("a")
	late.Late = true
	onOpus := &eventlog.Launch{Header: header, Spawn: "a", Child: "c", Model: "opus"}
	equal(t, "running", sum(late, onOpus).Rewrites, export.Rewrites{Unknown: 1})
	equal(t, "stopped", sum(late, onOpus, usage("", "c", "haiku", 1)).Rewrites, export.Rewrites{Honoured: 1})
	equal(t, "ignored", sum(late, onOpus, usage("", "c", "opus", 1)).Rewrites, export.Rewrites{NotHonoured: 1})
}

func TestTheUsersRuleIsEstimatedButNotMeasured(t *testing.T) {
	ruled := down("a")
	ruled.Rules = []string{"R11"}
	hold := func(rules ...string) *eventlog.Decision {
		return &eventlog.Decision{Header: header, Verdict: eventlog.Hold, Rules: rules}
	}
	e := sum(ruled, usage("a", "c", "haiku", 1), hold("R11"), hold("R4", "R11"), hold("R1", "R10"))
	equal(t, "estimate", e.Estimate.Down.Saved(), 9)
	equal(t, "moved group", e.Groups.Moved.Total().Count, 0)
	equal(t, "held by", maps.Equal(e.Spawns.HeldBy, map[string]int64{"R4": 1, "R10": 1, "R11": 1}), true)
}
