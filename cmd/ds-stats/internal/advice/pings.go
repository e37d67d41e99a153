package advice

import (
	"time"

	"downshift/pkg/history/cachesim"
	"downshift/pkg/history/carry"
)

// pingFigures is what only ds-cache's replay gives.
type pingFigures struct {
	// PingsAddUSD is what pings save on top of each lifetime alone, by the lifetime's name.
	PingsAddUSD map[string]float64 `json:"pings_add_usd"`
	// Verdict is "pings" when they clearly beat every plain lifetime. They then do best with the lifetime BestTTL.
	Verdict string `json:"advice"`
	BestTTL string `json:"advised_ttl"`
}

// pingCandidate fits ds-cache's advice to that on the lifetime. margin is the least saving that is advised.
func (s *Settings) pingCandidate(c candidate, margin float64) candidate {
	r := c.tool
	if r.isOff() {
		// A mod that sends no ping must not take a part of the lifetime's saving.
		c.AtWork = false
		c.ruledOut = true
		return c
	}
	if c.AtWork {
		return c
	}
	if r.Verdict != "pings" {
		c.ruledOut = true
		c.WhyNot = "ds-cache is not advised: pings add little to the best cache lifetime alone."
		return c
	}
	// A lifetime that pays only with pings gets no advice of its own, so it comes with them.
	lifetime, _ := time.ParseDuration(r.BestTTL)
	with := change{lifetime: lifetime}
	both := s.saving(with) + s.pingSaving(r, with)
	advisedAlone := with == s.betterLifetime() && s.saving(with) >= margin
	if !advisedAlone && both > c.AloneUSD+margin {
		c.change, c.AloneUSD = with, both
		c.Command += " --cache-ttl " + lifetimeNames[lifetime]
	}
	return c
}

// pingSaving returns what pings add to a change of settings. ds-cache's replay knows no compaction window, so a window
// takes the same share off its figure as it takes off that of plain pings.
func (s *Settings) pingSaving(r *Replay, c change) float64 {
	usd := r.saving()
	if c.lifetime != 0 {
		usd = r.PingsAddUSD[lifetimeNames[c.lifetime]]
	}
	if whole := s.plainPings[change{lifetime: c.lifetime}]; whole > 0 {
		usd *= min(1, max(0, s.plainPings[c]/whole))
	}
	return usd
}

// plainPingSavings returns what steps save under each of the lifetimes, with ds-cache's usual number of pings in every pause.
func plainPingSavings(steps []carry.Step) (savings [len(lifetimes)]float64) {
	usual := func(pause cachesim.Pause) cachesim.Plan {
		most := 4
		if pause.Lifetime == time.Hour {
			most = 2
		}
		return cachesim.Plan{Pings: min(most, pause.Due), Tokens: steps[pause.After].Cached()}
	}
	for i, lifetime := range lifetimes {
		without := cachesim.Run(steps, cachesim.Policy{Lifetime: lifetime}, true)
		with := cachesim.Run(steps, cachesim.Policy{Lifetime: lifetime, Plan: usual}, true)
		savings[i] = without.CostUSD - with.CostUSD
	}
	return savings
}
