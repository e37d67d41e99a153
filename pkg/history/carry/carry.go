// Package carry says what a text in a conversation costs. It is paid for when it is first sent, and again on every later
// request that carries it, until a compaction drops it.
//
// Call [Costs] for the texts, or [Steps] to see each request's cost taken apart. [Tokens] and [Rates] are the two halves
// of Costs.
package carry

import (
	"cmp"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
)

// noise is the number of tokens by which a request may read less than the last one had cached, without that counting as
// a rewrite. The client moves its cache marks by a message or two.
const noise = 2000

// Step is one request of a conversation, with its cost taken apart. The four amounts add up to that cost, and are 0
// for a request that does not count or has no price.
type Step struct {
	history.Request
	// Price is nil for a request that does not count or has no price.
	Price *catalog.Price
	// First is set when nothing earlier is carried: at the start, and after a compaction.
	First bool
	// Lifetime is that of the cache entries which this request wrote, or else of the last that were written.
	Lifetime time.Duration
	// Pause is the time since the request before it.
	Pause time.Duration

	// Old is the number of its prompt's tokens that the last request had too, and New that of the others.
	Old, New int64
	// Answer is the output of the last request, which is among the new tokens unless the client has dropped its thinking.
	Answer int64
	// Rewritten is how many of the old tokens had been cached and were written again.
	Rewritten int64
	// Expired is set when they were written again because the pause had outlasted the cache.
	Expired bool

	// CarriedUSD is the cost of the old tokens, with the rewritten ones at the price of reading them. RewriteUSD is
	// what writing those cost on top.
	CarriedUSD, RewriteUSD float64
	NewUSD, OutputUSD      float64
}

// Steps returns the requests of an agent's conversation, one for one. One without a prompt, such as a row that a
// compaction has copied, is no link in the chain: the step after it follows the one before it.
func Steps(agent *history.Agent, prices *replay.Prices) []Step {
	steps := make([]Step, len(agent.Requests))
	last := &Step{Lifetime: 5 * time.Minute}
	restart := true
	for i, r := range agent.Requests {
		s := &steps[i]
		*s = Step{Request: r, Lifetime: last.Lifetime}
		if r.CacheWrite1h > 0 {
			s.Lifetime = time.Hour
		} else if r.CacheWrite5m > 0 {
			s.Lifetime = 5 * time.Minute
		}
		restart = restart || r.Compacted
		if r.Prompt() > 0 {
			s.First = restart
			if !s.First {
				s.follow(last)
			}
			s.New = r.Prompt() - s.Old
			last = s
			restart = false
		}
		if r.Counts {
			s.Price = prices.Of(cmp.Or(prices.As, r.Model))
			s.split()
		}
	}
	return steps
}

// Cached returns the number of the request's tokens that were in the cache after it.
func (s *Step) Cached() int64 { return s.Prompt() - s.Input }

// USD returns what the request cost.
func (s *Step) USD() float64 { return s.CostOf(s.Usage) }

// CostOf returns what some tokens cost at this request's rates, or 0 if it has no Price.
func (s *Step) CostOf(u catalog.Usage) float64 {
	if s.Price == nil {
		return 0
	}
	u.Long, u.LongAbove = s.Price.IsLong(s.Prompt()), s.Price.LongAbove
	u.Fast, u.US = s.Fast, s.US
	return s.Price.Cost(u)
}

func (s *Step) follow(last *Step) {
	s.Pause = max(0, s.Time.Sub(last.Time))
	s.Old = min(last.Prompt(), s.Prompt())
	s.Answer = last.Output
	if again := min(last.Cached(), s.Cached()) - s.CacheRead; again > noise {
		s.Rewritten = again
		s.Expired = s.Pause > last.Lifetime && s.Model == last.Model
	}
}

// split takes the request's cost apart. A prompt is read from the cache first, then written to it, and ends with what
// is not cached. So the old tokens, which come first, take the three prices in that order.
func (s *Step) split() {
	written := s.CacheWrite5m + s.CacheWrite1h
	perWrite := s.CostOf(catalog.Usage{CacheWrite5m: s.CacheWrite5m, CacheWrite1h: s.CacheWrite1h}) / float64(max(1, written))
	oldRead := min(s.Old, s.CacheRead)
	oldWritten := min(s.Old-oldRead, written)
	old := s.CostOf(catalog.Usage{CacheRead: oldRead, Input: s.Old - oldRead - oldWritten}) + float64(oldWritten)*perWrite

	s.RewriteUSD = float64(s.Rewritten)*perWrite - s.CostOf(catalog.Usage{CacheRead: s.Rewritten})
	s.CarriedUSD = old - s.RewriteUSD
	s.OutputUSD = s.CostOf(catalog.Usage{Output: s.Output, Searches: s.Searches})
	if s.New > 0 {
		s.NewUSD = s.USD() - old - s.OutputUSD
	}
}
