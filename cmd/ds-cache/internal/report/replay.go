// Package report has what ds-cache tells a person: [ReplayHistory] prices past sessions, and [ReadStatus] says
// whether it pings today.
package report

import (
	"cmp"
	"slices"
	"time"

	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/cmd/ds-cache/internal/policy"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript/content"
	"downshift/pkg/history"
	"downshift/pkg/history/cachesim"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

// These shares of the main conversations' cost make a change worth advising. Pings need more than a setting does,
// because they are requests of our own, which a subscription may count against its limits.
const (
	worthPings   = 0.03
	worthSetting = 0.01
)

// The kinds of advice.
const (
	advisePings   = "pings"
	adviseSetting = "setting"
	adviseNothing = "nothing"
)

var (
	ttls       = []string{"5m", "1h"}
	pingCounts = []int{0, 1, 2, 4, 8}
)

// Policy is what the main conversations would have cost with a lifetime, and at most so many pings in every pause.
type Policy struct {
	TTL     string  `json:"ttl"`
	Pings   int     `json:"pings"`
	CostUSD float64 `json:"cost_usd"`
}

// Replay is what other uses of the cache would have cost. Its JSON form is that of "replay --json".
type Replay struct {
	replay.Summary
	Enabled  bool     `json:"enabled"`
	Policies []Policy `json:"policies"`
	Best     Policy   `json:"best"`

	// AsRanUSD is the real cost of the main conversations, and HourShare the part of it that ran on the one-hour cache.
	AsRanUSD  float64 `json:"as_ran_usd"`
	HourShare float64 `json:"share_on_1h"`
	// SavingUSD is what ds-cache's own decisions would have saved of that, on the lifetime that really ran.
	SavingUSD   float64 `json:"estimated_saving_usd"`
	ShareOfBill float64 `json:"share_of_bill"`
	Pings       int     `json:"pings"`
	PingsUSD    float64 `json:"pings_usd"`

	// PlainUSD is the cost with each lifetime alone. Unlike Policies, it has the real cost of a conversation that ran
	// with that lifetime. PingsAddUSD is what ds-cache's decisions save on top.
	PlainUSD    map[string]float64 `json:"plain_usd"`
	PingsAddUSD map[string]float64 `json:"pings_add_usd"`
	Advice      string             `json:"advice"`
	AdvisedTTL  string             `json:"advised_ttl"`
}

// ReplayHistory prices the main conversations of a history, with today's settings. It writes nothing.
//
// It keeps the requests and their times, and takes each session to be left open at its end. It cannot tell a permission
// prompt from a tool's running time, so it counts both as the agent waiting for its own tool.
func ReplayHistory(q replay.Query) (Replay, error) {
	settings, err := config.LoadCache()
	if err != nil {
		return Replay{}, err
	}
	if l, _ := ledger.Read(); l.Off != "" {
		settings.Enabled = false
	}
	r := Replay{Enabled: settings.Enabled, PlainUSD: map[string]float64{}, PingsAddUSD: map[string]float64{}}
	pingers := map[time.Duration]*pinger{0: newPinger(settings)}
	for _, ttl := range ttls {
		pingers[policy.Lifetimes[ttl]] = newPinger(settings)
		r.PlainUSD[ttl], r.PingsAddUSD[ttl] = 0, 0
		for _, pings := range pingCounts {
			r.Policies = append(r.Policies, Policy{TTL: ttl, Pings: pings})
		}
	}
	var hourUSD float64
	r.Summary, err = replay.Read(content.Waits(claude.Dir()), q, func(s *history.Session) {
		c := conversation{steps: carry.Steps(s.Main, q.Prices), waits: content.WaitsOf(s.Main)}
		for i := range c.steps {
			r.AsRanUSD += c.steps[i].USD()
			if c.steps[i].Lifetime == time.Hour {
				hourUSD += c.steps[i].USD()
			}
		}
		r.add(c, pingers)
	})
	if r.AsRanUSD > 0 {
		r.HourShare = hourUSD / r.AsRanUSD
	}
	r.ShareOfBill = r.Share(r.SavingUSD)
	r.Best = slices.MinFunc(r.Policies, func(a, b Policy) int { return cmp.Compare(a.CostUSD, b.CostUSD) })
	r.advise()
	return r, err
}

type conversation struct {
	steps []carry.Step
	// waits has what the agent waited for after each step that called a tool.
	waits map[int]content.Wait
}

func (r *Replay) add(c conversation, pingers map[time.Duration]*pinger) {
	for i, p := range r.Policies {
		r.Policies[i].CostUSD += cachesim.Run(c.steps, cachesim.Policy{Lifetime: policy.Lifetimes[p.TTL], Pings: p.Pings}, true).CostUSD
	}
	plain, pinged := pingers[0].run(c, 0)
	r.SavingUSD += plain.CostUSD - pinged.CostUSD
	r.Pings += pinged.Pings
	r.PingsUSD += pinged.PingsUSD
	for _, ttl := range ttls {
		lifetime := policy.Lifetimes[ttl]
		plain, pinged := pingers[lifetime].run(c, cachesim.Other(c.steps, lifetime))
		r.PlainUSD[ttl] += plain.CostUSD
		r.PingsAddUSD[ttl] += plain.CostUSD - pinged.CostUSD
	}
}

// advise picks pings only if they add enough to the better lifetime alone.
func (r *Replay) advise() {
	withPings := func(ttl string) float64 { return r.PlainUSD[ttl] - r.PingsAddUSD[ttl] }
	plain := slices.MinFunc(ttls, func(a, b string) int { return cmp.Compare(r.PlainUSD[a], r.PlainUSD[b]) })
	pinged := slices.MinFunc(ttls, func(a, b string) int { return cmp.Compare(withPings(a), withPings(b)) })
	switch withoutUSD := min(r.PlainUSD[plain], r.AsRanUSD); {
	case withoutUSD-withPings(pinged) > worthPings*r.AsRanUSD:
		r.Advice, r.AdvisedTTL = advisePings, pinged
	case r.AsRanUSD-r.PlainUSD[plain] > worthSetting*r.AsRanUSD:
		r.Advice, r.AdvisedTTL = adviseSetting, plain
	default:
		r.Advice = adviseNothing
	}
}

// A pinger takes ds-cache's decisions in a replay.
type pinger struct {
	settings config.Cache
	// spent is the cost of its pings, by the day in UTC on which their pause began.
	spent map[time.Time]float64
}

func newPinger(settings config.Cache) *pinger { return &pinger{settings, map[time.Time]float64{}} }

// run replays a conversation without pings and with them. A lifetime of 0 is the one that ran.
func (p *pinger) run(c conversation, lifetime time.Duration) (plain, pinged cachesim.Outcome) {
	plan := func(pause cachesim.Pause) cachesim.Plan { return p.plan(c, pause) }
	return cachesim.Run(c.steps, cachesim.Policy{Lifetime: lifetime}, true),
		cachesim.Run(c.steps, cachesim.Policy{Lifetime: lifetime, Plan: plan}, true)
}

// plan takes it that a response with a tool call had no text, which is the worse case for a ping.
func (p *pinger) plan(c conversation, pause cachesim.Pause) cachesim.Plan {
	step := &c.steps[pause.After]
	if step.Price == nil {
		return cachesim.Plan{}
	}
	wait, called := c.waits[pause.After]
	request := policy.Request{Read: pause.Read, Cached: step.Cached(), CachedBefore: step.Old, HasText: !called}
	s := policy.Situation{Tokens: request.Reach(), Price: *step.Price, Lifetime: pause.Lifetime, Busy: wait == content.ForTool}
	day := step.Time.UTC().Truncate(24 * time.Hour)
	for ; s.Pings < pause.Due; s.Pings++ {
		s.SpentTodayUSD = p.spent[day]
		if !policy.Pays(s, p.settings) {
			break
		}
		p.spent[day] += s.PingUSD()
	}
	return cachesim.Plan{Pings: s.Pings, Tokens: s.Tokens}
}
