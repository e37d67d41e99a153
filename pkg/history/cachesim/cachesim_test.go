package cachesim

import (
	"math"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

func TestRun(t *testing.T) {
	// A conversation of 10,000 tokens costs 1 to read, and 20 or 30 to write.
	price := catalog.Price{CacheRead: 100, CacheWrite5m: 2000, CacheWrite1h: 3000}
	prices := &replay.Prices{Catalog: catalog.Catalog{"m": {Price: &price}}}
	at := func(minute int, u catalog.Usage) history.Request {
		u.Model, u.Requests = "m", 1
		return history.Request{Usage: u, Time: time.Unix(int64(minute)*60, 0), Counts: true}
	}
	read, write5m, write1h := catalog.Usage{CacheRead: 10_000}, catalog.Usage{CacheWrite5m: 10_000}, catalog.Usage{CacheWrite1h: 10_000}
	expired := []history.Request{at(0, write5m), at(12, write5m)}
	compacted := []history.Request{at(0, write5m), at(12, write5m)}
	compacted[1].Compacted = true
	forked := []history.Request{at(0, write5m), at(12, write5m)}
	forked[0].Counts = false
	copied := []history.Request{at(0, write5m), {}, at(12, write5m), {}}
	keptWarm := []history.Request{at(0, write5m), at(12, read)}
	keepsHalf := func(p Pause) Plan { return Plan{Pings: 2 * p.Due, Tokens: 5000} }
	const short, long = 5 * time.Minute, time.Hour

	for _, c := range []struct {
		name     string
		requests []history.Request
		policy   Policy
		ends     bool
		usd      float64
		pings    int
	}{
		{"as it ran", expired, Policy{Lifetime: short}, true, 40, 0},
		{"an hour bridges the pause", expired, Policy{Lifetime: long}, true, 31, 0},
		{"too few pings", expired, Policy{Lifetime: short, Pings: 1}, false, 41, 1},
		{"enough pings", expired, Policy{Lifetime: short, Pings: 4}, false, 23, 2},
		{"wasted pings at the end", expired, Policy{Lifetime: short, Pings: 4}, true, 27, 6},
		{"five minutes lose a hit", []history.Request{at(0, write1h), at(12, read)}, Policy{Lifetime: short}, true, 40, 0},
		{"a copied row is no request", copied, Policy{Lifetime: short, Pings: 2}, true, 25, 4},
		{"a rewrite without a pause stays", []history.Request{at(0, write5m), at(1, write5m)}, Policy{Lifetime: long}, true, 60, 0},
		{"a compaction starts anew", compacted, Policy{Lifetime: long, Pings: 2}, false, 60, 0},
		{"a parent's request is free", forked, Policy{Lifetime: long}, true, 1, 0},
		{"a hit after a pause is a fact on the lifetime that ran", keptWarm, Policy{}, true, 21, 0},
		{"pings on the lifetime that ran", expired, Policy{Pings: 2}, false, 23, 2},
		{"pings save only what they keep", expired, Policy{Plan: keepsHalf}, false, 32.5, 4},
		{"nothing", nil, Policy{Lifetime: long, Pings: 2}, true, 0, 0},
	} {
		got := Run(carry.Steps(&history.Agent{Requests: c.requests}, prices), c.policy, c.ends)
		if math.Abs(got.CostUSD-c.usd) > 1e-9 || got.Pings != c.pings {
			t.Errorf("%s: got %+v, want $%v and %d pings", c.name, got, c.usd, c.pings)
		}
		if c.policy.Plan == nil && math.Abs(got.PingsUSD-float64(c.pings)) > 1e-9 {
			t.Errorf("%s: %d pings cost $%v", c.name, got.Pings, got.PingsUSD)
		}
	}
}
