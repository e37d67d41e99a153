// Package cachesim says what a conversation would have cost with another lifetime of the prompt cache, and with pings
// that keep the cache alive through pauses. It takes the requests and their times as they were.
package cachesim

import (
	"cmp"
	"math"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history/carry"
)

// Interval returns the time from a request, or from a ping, to the next ping.
func Interval(lifetime time.Duration) time.Duration { return lifetime * 92 / 100 }

// Policy is a way to use the cache.
type Policy struct {
	// Lifetime is five minutes or an hour. With 0, each request has the one that it really had.
	Lifetime time.Duration
	// Pings is the most that are sent in one pause. Each keeps all that was cached.
	Pings int
	// Plan, if set, takes the place of Pings. It is called for each pause in which a ping is due, in order.
	Plan func(Pause) Plan
}

// Pause is the time after a request.
type Pause struct {
	// After is the index of the request's step, and Read what it read from the cache under the policy.
	After    int
	Read     int64
	Lifetime time.Duration
	// Due is the number of pings that the pause has time for.
	Due int
}

// Plan is the pings of one pause, and the number of tokens that they keep.
type Plan struct {
	Pings  int
	Tokens int64
}

// Outcome is what a conversation costs under a policy. Only the requests that count and have a price are in it.
type Outcome struct {
	// CostUSD includes PingsUSD, which is the cost of the Pings.
	CostUSD, PingsUSD float64
	Pings             int
}

// Other returns the lifetime, or 0 if the conversation wrote to the cache with no other. Its real cost is then known,
// and no simulation may claim a saving on it.
func Other(steps []carry.Step, lifetime time.Duration) time.Duration {
	for i := range steps {
		if s := &steps[i]; s.Price != nil && s.CacheWrite5m+s.CacheWrite1h > 0 && s.Lifetime != lifetime {
			return lifetime
		}
	}
	return 0
}

// Run replays the steps of one conversation. If the session ends with them, the client is taken to be left open, so a
// last round of pings is wasted. A rewrite that no pause explains is kept as it was.
func Run(steps []carry.Step, policy Policy, endsSession bool) Outcome {
	var o Outcome
	pause := Pause{After: -1}
	for i := range steps {
		s := &steps[i]
		read := s.CacheRead
		if s.Old > 0 && pause.After >= 0 {
			pause.Due = int(s.Pause / Interval(pause.Lifetime))
			plan := policy.plan(steps, pause)
			if s.Price != nil {
				o.ping(&steps[pause.After], plan)
			}
			read = policy.read(s, pause, plan)
		}
		o.CostUSD += s.CostOf(policy.usage(s, read))
		if s.Prompt() > 0 {
			pause = Pause{After: i, Read: read, Lifetime: cmp.Or(policy.Lifetime, s.Lifetime)}
		}
	}
	if endsSession && pause.After >= 0 {
		pause.Due = math.MaxInt
		o.ping(&steps[pause.After], policy.plan(steps, pause))
	}
	return o
}

func (p Policy) plan(steps []carry.Step, pause Pause) Plan {
	if p.Plan != nil && pause.Due > 0 {
		return p.Plan(pause)
	}
	return Plan{Pings: min(p.Pings, pause.Due), Tokens: steps[pause.After].Cached()}
}

// read returns what a request reads from the cache after a pause.
func (p Policy) read(s *carry.Step, pause Pause, plan Plan) int64 {
	ifAlive := s.CacheRead
	if s.Expired {
		ifAlive += s.Rewritten
	}
	// What a request read after a miss was kept by another session. On the lifetime that ran, all that it read is a fact.
	var ifExpired int64
	if s.Rewritten > 0 || p.Lifetime == 0 {
		ifExpired = s.CacheRead
	}
	switch {
	case s.Pause <= pause.Lifetime:
		return ifAlive
	case s.Pause <= time.Duration(plan.Pings)*Interval(pause.Lifetime)+pause.Lifetime:
		return max(ifExpired, min(ifAlive, plan.Tokens))
	}
	return ifExpired
}

// usage returns a request's usage if it reads so many tokens, and writes the rest of those that it cached.
func (p Policy) usage(s *carry.Step, read int64) catalog.Usage {
	u := s.Usage
	if p.Lifetime == 0 && read == u.CacheRead {
		return u
	}
	written := s.Cached() - read
	u.CacheRead, u.CacheWrite5m, u.CacheWrite1h = read, written, 0
	if cmp.Or(p.Lifetime, s.Lifetime) == time.Hour {
		u.CacheWrite5m, u.CacheWrite1h = 0, written
	}
	return u
}

// ping adds the pings that follow a step.
func (o *Outcome) ping(after *carry.Step, plan Plan) {
	if after.Price == nil {
		return
	}
	usd := float64(plan.Pings) * after.CostOf(catalog.Usage{CacheRead: plan.Tokens})
	o.Pings += plan.Pings
	o.PingsUSD += usd
	o.CostUSD += usd
}
