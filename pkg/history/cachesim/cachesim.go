// Package cachesim says what a conversation would have cost with another lifetime of the prompt cache, and with pings
// that keep the cache alive through pauses. It takes the requests and their times as they were.
package cachesim

import (
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history/carry"
)

// pingAt is the share of the lifetime after which a ping is sent.
const pingAt = 0.92

// Policy is a way to use the cache.
type Policy struct {
	// Lifetime is five minutes or an hour.
	Lifetime time.Duration
	// Pings is the most that are sent in one pause.
	Pings int
}

// Outcome is what a conversation costs under a policy. Only the requests that count and have a price are in it.
type Outcome struct {
	// CostUSD includes PingsUSD, which is the cost of the Pings.
	CostUSD, PingsUSD float64
	Pings             int
}

// Run replays the steps of one conversation. If the session ends with them, the client is taken to be left open, so a
// last round of pings is wasted. A rewrite that no pause explains is kept as it was.
func Run(steps []carry.Step, policy Policy, endsSession bool) Outcome {
	var o Outcome
	var last *carry.Step
	interval := time.Duration(pingAt * float64(policy.Lifetime))
	for i := range steps {
		s := &steps[i]
		u := s.Usage
		written := u.CacheWrite5m + u.CacheWrite1h
		if s.Old > 0 && last != nil {
			pings := min(policy.Pings, int(s.Pause/interval))
			o.ping(last, s.Price != nil, pings)
			alive := s.Pause <= time.Duration(pings)*interval+policy.Lifetime
			if alive && s.Expired {
				u.CacheRead += s.Rewritten
				written -= s.Rewritten
			} else if !alive && s.Rewritten == 0 {
				written += u.CacheRead
				u.CacheRead = 0
			}
		}
		u.CacheWrite5m, u.CacheWrite1h = written, 0
		if policy.Lifetime == time.Hour {
			u.CacheWrite5m, u.CacheWrite1h = 0, written
		}
		o.CostUSD += s.CostOf(u)
		if s.Prompt() > 0 {
			last = s
		}
	}
	if endsSession && last != nil {
		o.ping(last, true, policy.Pings)
	}
	return o
}

// ping adds pings that each read what a step left in the cache.
func (o *Outcome) ping(after *carry.Step, counts bool, pings int) {
	if !counts || after.Price == nil {
		return
	}
	usd := float64(pings) * after.CostOf(catalog.Usage{CacheRead: after.Cached()})
	o.Pings += pings
	o.PingsUSD += usd
	o.CostUSD += usd
}
