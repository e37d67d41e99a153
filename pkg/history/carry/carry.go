// Package carry says what a text in a conversation costs. It is paid for when it is first sent, and again on every later
// request that carries it, until a compaction drops it.
//
// Call [Costs] for the texts, or [Steps] to see each request's cost taken apart.
package carry

import (
	"cmp"
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
)

const (
	// noise is the number of tokens by which a request may read less than the last one had cached, without that
	// counting as a rewrite. The client moves its cache marks by a message or two.
	noise = 2000
	// leastBytesPerToken bounds the tokens that a text is given. Real results have between two and four bytes a token.
	leastBytesPerToken = 2
)

// Step is one request of a conversation, with its cost taken apart. The four amounts add up to that cost, and are 0
// for a request that does not count or has no price.
type Step struct {
	history.Request
	// First is set when nothing earlier is carried: at the start, and after a compaction.
	First bool
	// Lifetime is that of the cache entries which this request wrote, or else of the last that were written.
	Lifetime time.Duration
	// Pause is the time since the request before it.
	Pause time.Duration

	// Old is the number of its prompt's tokens that the last request had too, and New that of the others.
	Old, New int64
	// Rewritten is how many of the old tokens had been cached and were written again.
	Rewritten int64
	// Expired is set when they were written again because the pause had outlasted the cache.
	Expired bool

	// CarriedUSD is the cost of the old tokens, with the rewritten ones at the price of reading them. RewriteUSD is
	// what writing those cost on top.
	CarriedUSD, RewriteUSD float64
	NewUSD, OutputUSD      float64
}

// Steps returns the requests of an agent's conversation, one for one.
func Steps(agent *history.Agent, prices *replay.Prices) []Step {
	steps := make([]Step, len(agent.Requests))
	last := Step{Lifetime: 5 * time.Minute}
	restart := true
	for i, r := range agent.Requests {
		restart = restart || r.Compacted
		s := Step{Request: r, Lifetime: last.Lifetime}
		if r.Prompt() == 0 { // a row that a compaction copied
			steps[i] = s
			continue
		}
		if r.CacheWrite1h > 0 {
			s.Lifetime = time.Hour
		} else if r.CacheWrite5m > 0 {
			s.Lifetime = 5 * time.Minute
		}
		s.First = restart
		if !s.First {
			s.follow(last)
		}
		s.New = r.Prompt() - s.Old
		if r.Counts {
			s.price(prices)
		}
		steps[i], last, restart = s, s, false
	}
	return steps
}

// Cached returns the number of the request's tokens that were in the cache after it.
func (s Step) Cached() int64 { return s.Prompt() - s.Input }

func (s *Step) follow(last Step) {
	s.Pause = s.Time.Sub(last.Time)
	s.Old = min(last.Prompt(), s.Prompt())
	if again := min(last.Cached(), s.Cached()) - s.CacheRead; again > noise {
		s.Rewritten = again
		s.Expired = s.Pause > last.Lifetime && s.Model == last.Model
	}
}

// price takes the request's cost apart. A prompt is read from the cache first, then written to it, and ends with what
// is not cached. So the old tokens, which come first, take the three prices in that order.
func (s *Step) price(prices *replay.Prices) {
	total, priced := prices.Cost(s.Request, "")
	if !priced {
		return
	}
	price := prices.Of(cmp.Or(prices.As, s.Model))
	costOf := func(u catalog.Usage) float64 {
		u.Long, u.LongAbove = price.IsLong(s.Prompt()), price.LongAbove
		u.Fast, u.US = s.Fast, s.US
		return price.Cost(u)
	}
	written := s.CacheWrite5m + s.CacheWrite1h
	perWrite := costOf(catalog.Usage{CacheWrite5m: s.CacheWrite5m, CacheWrite1h: s.CacheWrite1h}) / float64(max(1, written))
	oldRead := min(s.Old, s.CacheRead)
	oldWritten := min(s.Old-oldRead, written)
	old := costOf(catalog.Usage{CacheRead: oldRead, Input: s.Old - oldRead - oldWritten}) + float64(oldWritten)*perWrite

	s.RewriteUSD = float64(s.Rewritten)*perWrite - costOf(catalog.Usage{CacheRead: s.Rewritten})
	s.CarriedUSD = old - s.RewriteUSD
	s.OutputUSD = costOf(catalog.Usage{Output: s.Output, Searches: s.Searches})
	s.NewUSD = total - old - s.OutputUSD
}

// Tokens returns the size in tokens of each of an agent's Texts. No transcript has that, but the growth of the prompt
// from one request to the next is measured. What the model's own output does not explain of it is shared among the
// texts in between, by their bytes.
func Tokens(agent *history.Agent, steps []Step) []float64 {
	bytesBefore := make([]float64, len(steps)+1)
	for _, t := range agent.Texts {
		bytesBefore[t.Next] += float64(t.Size)
	}
	tokens := make([]float64, len(agent.Texts))
	for i, t := range agent.Texts {
		if t.Next == len(steps) || t.Size == 0 {
			continue
		}
		growth := steps[t.Next].New
		if !steps[t.Next].First && t.Next > 0 {
			growth = max(0, growth-steps[t.Next-1].Output)
		}
		tokens[i] = float64(t.Size) * min(float64(growth)/bytesBefore[t.Next], 1.0/leastBytesPerToken)
	}
	return tokens
}

// Costs returns what each of an agent's Texts cost: when it was written, and on every later request that carried it,
// rewrites included. Leaving out a part of a text would have saved that part of its cost.
func Costs(agent *history.Agent, prices *replay.Prices) []float64 {
	steps := Steps(agent, prices)
	// perToken is the cost of one token that is new at each step. later is that of one which the step already has.
	perToken := make([]float64, len(steps)+1)
	later := 0.0
	for i, s := range slices.Backward(steps) {
		if s.New > 0 {
			perToken[i] = s.NewUSD/float64(s.New) + later
		}
		if s.First {
			later = 0
		} else if s.Old > 0 {
			// Where the prompt has shrunk, as after a rewind, only that share of the earlier tokens is still there.
			kept := float64(s.Old) / float64(max(s.Old, steps[i-1].Prompt()))
			later = kept * (later + (s.CarriedUSD+s.RewriteUSD)/float64(s.Old))
		}
	}
	costs := Tokens(agent, steps)
	for i, t := range agent.Texts {
		costs[i] *= perToken[t.Next]
	}
	return costs
}
