package tally

import "downshift/cmd/ds-stats/internal/export"

// lossFactor raises the price of text that a tool added. On real sessions the price of a byte comes out at a third to
// a half of the truth, which is safe for a saving but would hide a loss.
const lossFactor = 3

// savedText is the net bytes that one tool kept from the agents of one session.
type savedText struct {
	// The log does not say which agent read a result. While no subagent runs, it can only be the main one.
	byMain, byAnyone int64
	// extraRequests counts the requests that agents made to get text back.
	extraRequests int32
	changed       bool
}

func (s *savedText) add(bytes int64, subagentRuns bool) {
	s.changed = true
	if subagentRuns {
		s.byAnyone += bytes
	} else {
		s.byMain += bytes
	}
}

// rates is the lowest and the highest price of a byte among some agents.
type rates struct {
	low, high float64
	known     bool
}

func (r *rates) include(perByte float64) {
	if !r.known {
		*r = rates{low: perByte, high: perByte, known: true}
	}
	r.low = min(r.low, perByte)
	r.high = max(r.high, perByte)
}

// worth prices saved bytes low, and added bytes high.
func (r rates) worth(bytes int64) float64 {
	if bytes < 0 {
		return float64(bytes) * r.high * lossFactor
	}
	return float64(bytes) * r.low
}

// traffic is what one agent's requests carried, and what that cost.
type traffic struct {
	requests float64
	// New tokens are those that were not read from the cache.
	newTokens, newCost   float64
	readTokens, readCost float64
	outputCost           float64
}

func (t *tally) trafficOf(usage usageRef) traffic {
	var sum traffic
	for id, u := range t.usages.load(usage) {
		if u.Advisor { // An advisor's few requests say nothing of how the agent uses its cache.
			continue
		}
		// Each part is priced by making the others free, because a long prompt's rate depends on all of its tokens.
		u.Searches = 0
		price := t.models.list[id].price
		whole := price.Cost(u)
		price.Output = 0
		prompts := price.Cost(u)
		price.CacheRead = 0
		fresh := price.Cost(u)

		sum.requests += float64(u.Requests)
		sum.newTokens += float64(u.Input + u.CacheWrite5m + u.CacheWrite1h)
		sum.newCost += fresh
		sum.readTokens += float64(u.CacheRead)
		sum.readCost += prompts - fresh
		sum.outputCost += whole - prompts
	}
	return sum
}

// perByte returns what a byte of a result cost the agent: one write, and a read by each later request that carried it.
func (t traffic) perByte() float64 {
	if t.newTokens == 0 {
		return 0
	}
	perToken := t.newCost / t.newTokens
	if t.readTokens > 0 && t.requests > 1 {
		// The mean token's reads allow for compactions. A short session mostly reads a prompt that another one cached,
		// so the reads are capped at those of a result in the middle of the session.
		reads := min(t.readTokens/t.newTokens, (t.requests-1)/2)
		perToken += reads * t.readCost / t.readTokens
	}
	return perToken / export.BytesPerToken
}

// perRequest returns what one more request costs the agent, without the new text in it.
func (t traffic) perRequest() float64 { return (t.readCost + t.outputCost) / max(1, t.requests) }

// priceText adds the worth of what one tool saved in a session to that tool's sum. The estimate is made to come out low:
// while a subagent may have run, saved bytes get the price of the session's cheapest agent, and added bytes that of its
// costliest. The method was checked on the main conversations of public transcripts. The rules for subagents and for
// reading back were not, because those transcripts have the details of neither.
func (t *tally) priceText(s *session, text savedText, sum *export.TextSaving) {
	if !text.changed {
		return
	}
	if s.untimed {
		text.byAnyone += text.byMain
		text.byMain = 0
	}
	readerUnknown := s.running > 0 && text.byAnyone != 0
	if s.usage == 0 || readerUnknown {
		sum.NoUsage++
		return
	}
	if s.unpriced {
		sum.Unpriced++
		return
	}
	main := t.trafficOf(s.usage)
	var mainRate rates
	mainRate.include(main.perByte())
	anyRate := s.childRates
	anyRate.include(main.perByte())
	sum.Priced++
	sum.Saved += mainRate.worth(text.byMain) + anyRate.worth(text.byAnyone)
	sum.Saved -= float64(text.extraRequests) * main.perRequest()
}
