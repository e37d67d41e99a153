// Package policy decides whether a ping is worth its price. The hook and the replay both ask [Pays], which is pure.
//
// A ping reads the conversation from the cache. Writing it again after the cache has expired costs 12 to 40 times as much.
package policy

import (
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
)

const (
	// busyFactor multiplies the most pings in a pause while the agent waits for its own tool or subagent.
	busyFactor = 3
	// nearLimit is the percentage of a subscription's limit from which no ping is sent.
	nearLimit = 80
	// hitShare is the part of the cached tokens that a request must read. It may write a little at the end.
	hitShare = 0.9
	// promptTokens is about what a ping's own prompt adds.
	promptTokens = 20
)

// Lifetimes has the cache's lifetimes by the client's names for them.
var Lifetimes = map[string]time.Duration{"5m": 5 * time.Minute, "1h": time.Hour}

// Situation is a cache that is about to expire.
type Situation struct {
	// Tokens is the part of the conversation that a ping would keep.
	Tokens   int64
	Price    catalog.Price
	Lifetime time.Duration
	// Busy is set while the agent waits for its own tool or subagent, and not for the user.
	Busy bool
	// Pings counts those that were sent in this pause.
	Pings         int
	SpentTodayUSD float64
	// LimitUsed is the percentage that is used of the fullest of the account's limits.
	LimitUsed float64
}

// Pays reports whether one more ping is within the limits, and is expected to save more than it costs.
func Pays(s Situation, limits config.Cache) bool {
	switch {
	case !limits.Enabled, s.Tokens < int64(limits.MinTokens), s.LimitUsed >= nearLimit:
		return false
	case s.Pings >= s.mostPings(limits), s.SpentTodayUSD+s.PingUSD() > limits.DailyCapUSD:
		return false
	}
	return s.chanceOfUse()*s.RewriteUSD() > s.PingUSD()
}

func (s Situation) mostPings(limits config.Cache) int {
	most := limits.MaxPings5m
	if s.Lifetime == time.Hour {
		most = limits.MaxPings1h
	}
	if s.Busy {
		most *= busyFactor
	}
	return most
}

// chanceOfUse estimates how likely the conversation is to go on in the time that one more ping buys. The chances for a
// first ping were counted in the sample of real sessions that docs/figures.md credits, where an ended session counts as a
// pause without end. There the nth ping of a pause has about an nth of the first one's chance.
func (s Situation) chanceOfUse() float64 {
	forUser, busy := 0.22, 0.41
	if s.Lifetime == time.Hour {
		forUser, busy = 0.07, 0.17
	}
	if s.Busy {
		return busy / float64(s.Pings+1)
	}
	return forUser / float64(s.Pings+1)
}

// PingUsage returns what a ping uses if it hits.
func (s Situation) PingUsage() catalog.Usage {
	return catalog.Usage{Requests: 1, CacheRead: s.Tokens, Input: promptTokens, Output: 1}
}

// PingUSD returns what a ping costs if it hits.
func (s Situation) PingUSD() float64 { return s.cost(s.PingUsage()) }

// RewriteUSD returns how much more the next request costs if the cache has expired.
func (s Situation) RewriteUSD() float64 {
	return s.cost(Written(s.Tokens, s.Lifetime)) - s.cost(catalog.Usage{Requests: 1, CacheRead: s.Tokens})
}

func (s Situation) cost(u catalog.Usage) float64 {
	u.Long, u.LongAbove = s.Price.IsLong(s.Tokens), s.Price.LongAbove
	return s.Price.Cost(u)
}

// Written returns the usage of one request that writes tokens to a cache with the lifetime.
func Written(tokens int64, lifetime time.Duration) catalog.Usage {
	if lifetime == time.Hour {
		return catalog.Usage{Requests: 1, CacheWrite1h: tokens}
	}
	return catalog.Usage{Requests: 1, CacheWrite5m: tokens}
}

// Hit reports whether a request has read what it should have from the cache.
func Hit(read, expected int64) bool { return float64(read) >= hitShare*float64(expected) }

// Request is the cache's part in one request of a conversation.
type Request struct {
	// Read is what it read from the cache, and Cached what was in the cache after it.
	Read, Cached int64
	// CachedBefore is the Cached of the request before it, or 0 if that is not known.
	CachedBefore int64
	// HasText is set if the response has text, and not only tool calls and thinking.
	HasText bool
}

// Reach returns the number of tokens that a ping after the request would read, or 0 if it would miss.
//
// Claude Code puts a ping's cache mark on the text of the last response. Without one the mark is a message earlier, so
// the ping finds only the entry that the request itself has read, and would write all that comes after.
func (r Request) Reach() int64 {
	if r.HasText {
		return r.Cached
	}
	upToMark := r.Cached
	if r.CachedBefore > 0 {
		upToMark = min(upToMark, r.CachedBefore)
	}
	if Hit(r.Read, upToMark) {
		return r.Read
	}
	return 0
}
