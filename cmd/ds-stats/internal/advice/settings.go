package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"downshift/pkg/history"
	"downshift/pkg/history/cachesim"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

// A change is a choice of the client's settings. A zero field leaves a setting as it really ran.
type change struct {
	lifetime time.Duration
	window   int64
}

func (c change) with(other change) change {
	return change{cmp.Or(other.lifetime, c.lifetime), cmp.Or(other.window, c.window)}
}

var (
	lifetimes = [...]time.Duration{0, 5 * time.Minute, time.Hour}
	// lifetimeNames has the spelling of the client, of ds-setup and of ds-cache.
	lifetimeNames = map[time.Duration]string{5 * time.Minute: "5m", time.Hour: "1h"}
	// windows has none under 200,000 tokens, which is the client's own for a model without a long context. A smaller one
	// looks better in a replay, which cannot see what the agent would read again.
	windows = [...]int64{0, todaysWindow, 300_000, 200_000}
)

// todaysWindow is the one that Claude Code 2.1.358 has unless it is set. Older clients let a conversation grow further.
const todaysWindow = 400_000

// Settings replays the main conversations under every choice of the cache's lifetime and the compaction window.
type Settings struct {
	prices *replay.Prices
	cost   map[change]float64
	// plainPings is what a fixed number of pings in every pause would save on top of each choice.
	plainPings map[change]float64
	// compactions counts those that each window adds.
	compactions map[int64]int
	// latest is the last request that wrote to the cache.
	latest carry.Step
}

// NewSettings returns a replay that has no conversation yet.
func NewSettings(prices *replay.Prices) *Settings {
	return &Settings{prices: prices, cost: map[change]float64{}, plainPings: map[change]float64{}, compactions: map[int64]int{}}
}

// Add replays the steps of one main conversation.
func (s *Settings) Add(ran []carry.Step) {
	asRan, pingsAsRan := costByLifetime(ran, ran), plainPingSavings(ran)
	for _, window := range windows {
		costs, pings := asRan, pingsAsRan
		if requests, added := compactAt(ran, window); requests != nil {
			steps := carry.Steps(&history.Agent{Requests: requests}, s.prices)
			costs, pings = costByLifetime(steps, ran), plainPingSavings(steps)
			s.compactions[window] += added
		}
		for i, lifetime := range lifetimes {
			s.cost[change{lifetime, window}] += costs[i]
			s.plainPings[change{lifetime, window}] += pings[i]
		}
	}
	for i := range ran {
		if writes(&ran[i]) && ran[i].Time.After(s.latest.Time) {
			s.latest = ran[i]
		}
	}
}

// costByLifetime returns what steps cost under each of the lifetimes. ran are the steps that they were made from.
func costByLifetime(steps, ran []carry.Step) (costs [len(lifetimes)]float64) {
	unchanged := costOf(steps)
	for i, lifetime := range lifetimes {
		costs[i] = unchanged
		if cachesim.Other(ran, lifetime) != 0 {
			costs[i] = cachesim.Run(steps, cachesim.Policy{Lifetime: lifetime}, false).CostUSD
		}
	}
	return costs
}

func writes(s *carry.Step) bool { return s.Price != nil && s.CacheWrite5m+s.CacheWrite1h > 0 }

func costOf(steps []carry.Step) (usd float64) {
	for i := range steps {
		usd += steps[i].USD()
	}
	return usd
}

func (s *Settings) saving(c change) float64 { return s.cost[change{}] - s.cost[c] }

// betterLifetime returns the lifetime that saves most, or no change if neither saves anything.
func (s *Settings) betterLifetime() (best change) {
	for _, l := range lifetimes {
		if c := (change{lifetime: l}); s.saving(c) > s.saving(best) {
			best = c
		}
	}
	return best
}

// candidates returns the better lifetime and the best window. A smaller window must beat a larger one by a margin.
func (s *Settings) candidates(billUSD float64, configured change) []candidate {
	margin := WorthwhileShare * billUSD
	lifetime := s.betterLifetime()
	var window change
	for _, w := range windows {
		if c := (change{window: w}); s.saving(c) > s.saving(window)+margin {
			window = c
		}
	}
	var found []candidate
	if lifetime != (change{}) {
		found = append(found, candidate{Advice: s.lifetimeAdvice(lifetime, configured.lifetime), change: lifetime})
	}
	if window != (change{}) {
		found = append(found, candidate{Advice: s.windowAdvice(window, configured.window, billUSD), change: window})
	}
	return found
}

func (s *Settings) lifetimeAdvice(c change, configured time.Duration) Advice {
	name := lifetimeNames[c.lifetime]
	value := strconv.Quote(name)
	effect := "Cache writes get cheaper."
	if c.lifetime == time.Hour {
		effect = "The cache outlasts breaks."
	}
	a := Advice{
		Name:     "cache lifetime",
		AloneUSD: s.saving(c),
		Command:  "ds-setup --cache-ttl " + name,
		Effect:   effect,
		Quality:  "No effect on quality.",
		AtWork:   cmp.Or(configured, s.latest.Lifetime) == c.lifetime,
	}
	if configured == c.lifetime {
		a.WhyNot = "Your promptCacheTtl is already " + value + "."
	} else if a.AtWork {
		a.WhyNot = "Your latest session already had the cache of promptCacheTtl " + value + "."
	}
	return a
}

func (s *Settings) windowAdvice(c change, configured int64, billUSD float64) Advice {
	a := Advice{
		Name:     "compaction window",
		AloneUSD: s.saving(c),
		Command:  fmt.Sprintf(`set "autoCompactWindow": %d in Claude Code's settings.json`, c.window),
		Effect:   fmt.Sprintf("Extra compactions: %d.", s.compactions[c.window]),
		Quality:  "Re-reading and lost detail are not counted.",
	}
	today := cmp.Or(configured, todaysWindow)
	if configured != 0 && configured <= c.window {
		a.AtWork = true
		a.WhyNot = fmt.Sprintf("Your autoCompactWindow is already %d.", configured)
	} else if anyway := s.savingOfWindow(today); anyway > 0 {
		beyond := a.AloneUSD - anyway
		a.Forecast = &Forecast{beyond, beyond / (billUSD - anyway)}
	}
	return a
}

// savingOfWindow returns what the next window that was replayed saves, going down from the given one. A window above
// all of those saves nothing.
func (s *Settings) savingOfWindow(window int64) float64 {
	next := slices.IndexFunc(windows[:], func(w int64) bool { return w != 0 && w <= window })
	if next < 0 || window > todaysWindow {
		return 0
	}
	return s.saving(change{window: windows[next]})
}
