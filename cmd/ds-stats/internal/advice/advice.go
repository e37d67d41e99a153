// Package advice says what would have cut a bill. Each piece comes from a replay of the history: of the client's own
// [Settings], or by one of our tools, which [Start] runs. [Rank] puts them in order, and counts an overlap once.
package advice

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/pkg/tools"
)

// WorthwhileShare is the share of the bill from which a change is advised. A replay takes it that the agent would have
// done the same, and a few more turns undo a smaller saving.
const WorthwhileShare = 0.01

// Advice is one change, and what it would have saved.
type Advice struct {
	Name string `json:"name"`
	// SavingUSD is what it adds to the advice above it, and AloneUSD what it saves by itself.
	SavingUSD float64 `json:"saving_usd"`
	AloneUSD  float64 `json:"alone_usd"`
	// Command is the command or the setting that does it.
	Command string `json:"command"`
	// Effect says what it does, and Quality what it may cost in other ways than money.
	Effect  string `json:"effect"`
	Quality string `json:"quality"`
	// Worthwhile is unset for what is not advised. Worth says what else a tool that saves too little is good for, if anything.
	Worthwhile bool   `json:"worthwhile"`
	Worth      string `json:"worth,omitempty"`
	// AtWork is set for a tool or a setting that the user already has. It is never advised.
	AtWork bool `json:"already_at_work,omitempty"`
	// WhyNot is a sentence on why it is not advised, where that is not the size of its saving.
	WhyNot string `json:"why_not,omitempty"`
	// Forecast is what it would save on today's client. It is in no total.
	Forecast *Forecast `json:"forecast,omitempty"`
}

// Forecast is a saving against what today's client would have done, as an amount and as a share of that bill.
type Forecast struct {
	SavingUSD float64 `json:"saving_usd"`
	Share     float64 `json:"share_of_bill"`
}

// Plan is all the advice on a bill.
type Plan struct {
	// Advice has the largest saving first.
	Advice []Advice `json:"advice"`
	// SavingUSD is the sum of the advice that is worthwhile.
	SavingUSD float64 `json:"advice_saving_usd"`
	// NotReplayed names the tools on which there is no advice.
	NotReplayed []Failure `json:"not_replayed"`
}

// A candidate is advice that has no rank yet. It is a change of settings, a tool, or both.
type candidate struct {
	Advice
	change change
	tool   *Replay
	// ruledOut is set for what is not advised whatever it saves. It is ranked last, so it takes nothing from other advice.
	ruledOut bool
}

// Rank returns the advice on a bill. It takes the piece that saves most, then the one that adds most to that, and so on.
// What the user already has is taken before all else, so that no advice claims a part of its saving.
func Rank(b *bill.Bill, settings *Settings, replays []Replay, configured Configured) Plan {
	plan := Plan{Advice: []Advice{}, NotReplayed: []Failure{}}
	least := WorthwhileShare * b.CostUSD
	left := settings.candidates(b.CostUSD, configured.change)
	for i, r := range replays {
		if r.Failure != nil {
			plan.NotReplayed = append(plan.NotReplayed, *r.Failure)
			continue
		}
		c := candidate{Advice: r.advice(slices.Contains(configured.tools, r.tool)), tool: &replays[i]}
		if r.tool == tools.Cache {
			c = settings.pingCandidate(c, least)
		}
		left = append(left, c)
	}
	var taken []candidate
	for len(left) > 0 {
		before := together(taken, settings, b.InputUSD)
		best := 0
		for i := range left {
			left[i].SavingUSD = together(append(slices.Clip(taken), left[i]), settings, b.InputUSD) - before
			if left[i].comesBefore(left[best]) {
				best = i
			}
		}
		next := left[best]
		left = slices.Delete(left, best, best+1)
		paid := next.AloneUSD >= least && next.SavingUSD > 0
		paysToday := next.Forecast != nil && next.Forecast.Share >= WorthwhileShare
		pays := paid || paysToday
		next.Worthwhile = pays && !next.AtWork && !next.ruledOut
		if next.Worthwhile {
			next.Worth, next.WhyNot = "", ""
			plan.SavingUSD += next.SavingUSD
		}
		if pays || next.tool != nil {
			taken = append(taken, next)
			plan.Advice = append(plan.Advice, next.Advice)
		}
	}
	slices.SortStableFunc(plan.Advice, func(x, y Advice) int { return cmp.Compare(y.SavingUSD, x.SavingUSD) })
	return plan
}

func (c candidate) comesBefore(other candidate) bool {
	if c.AtWork != other.AtWork {
		return c.AtWork
	}
	if c.ruledOut != other.ruledOut {
		return other.ruledOut
	}
	return c.SavingUSD > other.SavingUSD
}

// together returns what some advice saves when all of it is taken. inputUSD is what the prompts cost without any.
func together(taken []candidate, settings *Settings, inputUSD float64) float64 {
	var changed change
	var cheaper float64
	var shorteners []*Replay
	var pings *Replay
	for _, c := range taken {
		changed = changed.with(c.change)
		if c.tool == nil {
			continue
		}
		switch {
		case c.tool.tool == tools.Cache:
			pings = c.tool
		case c.tool.shortens:
			shorteners = append(shorteners, c.tool)
		default:
			cheaper += c.AloneUSD
		}
	}
	cheaper += settings.saving(changed)
	if pings != nil {
		cheaper += settings.pingSaving(pings, changed)
	}
	shorter := shortened(shorteners)
	// A text that is left out saves only what the other changes have left of its cost.
	if inputUSD > 0 {
		shorter *= 1 - min(1, max(0, cheaper/inputUSD))
	}
	return cheaper + shorter
}

// shortened returns what tools that shorten results save together. A result that two might shorten counts for one.
func shortened(replays []*Replay) float64 {
	if len(replays) == 1 {
		return replays[0].saving()
	}
	var sum, largest float64
	for _, r := range replays {
		sum += r.saving() - r.OverlapUSD
		largest = max(largest, r.saving())
	}
	return max(sum, largest)
}
