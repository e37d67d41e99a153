package carry

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
)

// prices makes a cost easy to work out: a token costs 1 to read, 10 uncached, 20 or 30 to write, and 50 as output.
func prices() *replay.Prices {
	price := catalog.Price{CacheRead: 1e6, Input: 10e6, CacheWrite5m: 20e6, CacheWrite1h: 30e6, Output: 50e6}
	long := price
	long.LongFactor, long.LongAbove = 2, 50_000
	return &replay.Prices{Catalog: catalog.Catalog{"plain": {Price: &price}, "stepped": {Price: &long}}}
}

func request(minute int, read, write, output int64) history.Request {
	return history.Request{
		Usage:  catalog.Usage{Model: "plain", Requests: 1, CacheRead: read, CacheWrite5m: write, Output: output},
		Time:   time.Unix(int64(minute)*60, 0),
		Counts: true,
	}
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9*max(1, math.Abs(want)) }

func TestCostsOfAText(t *testing.T) {
	first, second := request(0, 0, 10_000, 100), request(1, 10_000, 1100, 0) // the text is 1,000 of these 1,100
	compacted := request(2, 0, 5000, 0)
	compacted.Compacted = true
	copied, uncounted := history.Request{}, second
	uncounted.Counts = false
	for _, c := range []struct {
		name     string
		requests []history.Request
		perToken float64
	}{
		{"never sent", []history.Request{first}, 0},
		{"written", []history.Request{first, second}, 20},
		{"then read twice", []history.Request{first, second, request(2, 11_100, 0, 0), request(3, 11_100, 0, 0)}, 22},
		{"then rewritten", []history.Request{first, second, request(30, 0, 11_100, 0)}, 40},
		{"then dropped", []history.Request{first, second, compacted, request(3, 5000, 0, 0)}, 20},
		{"then half rewound", []history.Request{first, second, request(2, 5550, 0, 0)}, 20.5},
		{"half rewound after a copied row", []history.Request{first, second, copied, request(2, 5550, 0, 0)}, 20.5},
		{"before a copied row", []history.Request{first, copied, second}, 20},
		{"written by the parent of a fork", []history.Request{first, uncounted, request(2, 11_100, 0, 0)}, 1},
	} {
		agent := &history.Agent{Requests: c.requests, Texts: []history.Text{{Size: 3000, Next: 1}}}
		if got := Costs(agent, prices())[0]; !near(got, 1000*c.perToken) {
			t.Errorf("%s: got %v, want %v", c.name, got, 1000*c.perToken)
		}
	}
}

func TestTokensOfAText(t *testing.T) {
	for _, c := range []struct {
		name           string
		output, growth int64
		next           int
		want           float64
	}{
		{"measured", 100, 500, 1, 400},
		{"beside an image", 100, 5000, 1, 600},
		{"after thinking that was dropped", 9000, 500, 1, 300},
		{"larger than the growth", 0, 50, 1, 50},
		{"beside the system prompt", 0, 0, 0, 300},
	} {
		agent := &history.Agent{
			Requests: []history.Request{request(0, 0, 10_000, c.output), request(1, 10_000, c.growth, 0)},
			Texts:    []history.Text{{Size: 1200, Next: c.next}},
		}
		if got := Tokens(agent, Steps(agent, prices()))[0].Tokens; !near(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestRewritesAndTheirReasons(t *testing.T) {
	forAnHour := request(0, 0, 0, 0)
	forAnHour.CacheWrite1h = 10_000
	otherModel := request(30, 0, 10_000, 0)
	otherModel.Model = "stepped"
	for _, c := range []struct {
		name        string
		first, next history.Request
		rewritten   int64
		expired     bool
	}{
		{"a moved mark", request(0, 0, 10_000, 0), request(1, 9000, 1500, 0), 0, false},
		{"a break", request(0, 0, 10_000, 0), request(6, 1000, 9500, 0), 9000, true},
		{"no break", request(0, 0, 10_000, 0), request(4, 1000, 9500, 0), 9000, false},
		{"within the hour", forAnHour, request(30, 0, 10_000, 0), 10_000, false},
		{"another model", request(0, 0, 10_000, 0), otherModel, 10_000, false},
	} {
		s := Steps(&history.Agent{Requests: []history.Request{c.first, c.next}}, prices())[1]
		if s.Rewritten != c.rewritten || s.Expired != c.expired || !near(s.RewriteUSD, 19*float64(c.rewritten)) {
			t.Errorf("%s: %+v", c.name, s)
		}
	}
}

func TestThePartsAddUpToTheCost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int64) int64 { return random.Int64N(most) * random.Int64N(2) }
	for range 500 {
		agent, p := &history.Agent{}, prices()
		var want float64
		for i := range 12 {
			r := request(i*random.IntN(9), some(80_000), some(30_000), some(900))
			r.Model = []string{"plain", "stepped", "unpriced"}[random.IntN(3)]
			r.Input, r.CacheWrite1h, r.Searches = some(50), some(9000), some(3)
			r.Compacted, r.Counts, r.US = random.IntN(8) == 0, random.IntN(8) > 0, random.IntN(8) == 0
			agent.Requests = append(agent.Requests, r)
			if r.Counts {
				usd, _ := p.Cost(r, "")
				want += usd
			}
		}
		steps := Steps(agent, p)
		var parts, tokens float64
		for i, rate := range Rates(steps) {
			s := steps[i]
			parts += s.CarriedUSD + s.RewriteUSD + s.NewUSD + s.OutputUSD
			tokens += float64(s.New)*(rate.CarriedUSD+rate.RewriteUSD) + s.OutputUSD
		}
		if !near(parts, want) || !near(tokens, want) {
			t.Fatalf("the requests cost %v, their parts %v and their tokens %v: %+v", want, parts, tokens, agent.Requests)
		}
	}
}
