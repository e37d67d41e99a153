// Package report derives the savings from an export. Call [Of].
package report

import (
	"cmp"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/measure"
)

// Report is an export and what follows from it. Its JSON can be merged like an export's.
// A figure that is not known is null. Each ShareOfSessions is a part of what the priced sessions would have cost without
// the tool. The type Row in rows.go describes the Exports.
type Report struct {
	export.Export
	Cost      Cost      `json:"cost"`
	Estimated Estimated `json:"estimated"`
	Measured  Measured  `json:"measured"`
	// BytesSaved is what ds-compact kept from agents, net.
	BytesSaved    int64         `json:"bytes_saved"`
	EstimatedText EstimatedText `json:"estimated_text"`
	// Cache takes the place of the export's, and has all of its keys.
	Cache Cache `json:"cache"`
	// Exports has a row for each export that was merged.
	Exports []Row `json:"exports,omitempty"`
}

// Cache is what ds-cache did, and its measured saving.
type Cache struct {
	export.Cache
	// Saved is net of every ping. It is nil when nothing has a price.
	Saved *float64 `json:"saved_usd"`
	// ShareOfSessions is nil when no session with pings has priced usage.
	ShareOfSessions *float64 `json:"share_of_sessions"`
}

// EstimatedText is the money that shorter results saved.
type EstimatedText struct {
	Compaction TextEstimate `json:"compaction"`
	Stash      TextEstimate `json:"stash"`
}

// TextEstimate is one tool's part of EstimatedText. Both figures are nil when none of its sessions has a price.
type TextEstimate struct {
	Saved           *float64 `json:"saved_usd"`
	ShareOfSessions *float64 `json:"share_of_sessions"`
}

// Saved returns what both tools saved, or nil if neither has a figure.
func (e EstimatedText) Saved() *float64 {
	if e.Compaction.Saved == nil || e.Stash.Saved == nil {
		return cmp.Or(e.Compaction.Saved, e.Stash.Saved)
	}
	return new(*e.Compaction.Saved + *e.Stash.Saved)
}

// Cost is the price of all usage that has one.
type Cost struct {
	Subagents float64 `json:"subagents_usd"`
	Main      float64 `json:"main_usd"`
}

// Estimated is the same tokens at the original models' prices, less what they cost.
type Estimated struct {
	Spawns int64 `json:"spawns"`
	// Saved is net of the moves up and of escalations, and nil when no moved subagent has a price.
	Saved *float64 `json:"saved_usd"`
	// The shares are of the cost without ds-route, which is the real cost plus the saving. They are nil when that is zero.
	ShareOfSubagents *float64 `json:"share_of_subagents"`
	ShareOfSessions  *float64 `json:"share_of_sessions"`
}

// Finding is what the comparison with the control group shows.
type Finding string

// The findings.
const (
	NotEnoughData Finding = "not_enough_data"
	NoEffect      Finding = "no_effect_shown"
	Saves         Finding = "saves"
	Costs         Finding = "costs"
)

// Measured compares the subagents that moved down with those in the control group that would have.
type Measured struct {
	Finding Finding `json:"finding"`
	Moved   Group   `json:"moved"`
	Control Group   `json:"control"`
	// PerSpawn is the mean saving, with the keys "value", "low" and "high". It is nil when there is not enough data.
	PerSpawn *measure.Interval `json:"saved_per_spawn_usd"`
}

// Group is the priced subagents on one side of the comparison.
type Group struct {
	Spawns  int64   `json:"spawns"`
	Missing int64   `json:"missing"` // how many more subagents the comparison needs
	Mean    float64 `json:"mean_usd"`
}

// Of returns an export's report.
func Of(e *export.Export) *Report {
	r := &Report{
		Export:        *e,
		Cost:          Cost{export.Total(e.Models.Subagents).Cost, export.Total(e.Models.Main).Cost},
		Estimated:     estimate(e),
		EstimatedText: estimateText(e),
		Measured:      compare(e.Groups),
		Cache:         measureCache(e),
		BytesSaved:    export.Total(e.Compaction.Agents).Saved(),
	}
	for _, part := range e.Parts {
		r.Exports = append(r.Exports, rowOf(part, e.To))
	}
	return r
}

func estimate(e *export.Export) Estimated {
	spawns := e.Estimate.Down.Spawns + e.Estimate.Up.Spawns
	saved := e.Estimate.Down.Saved() + e.Estimate.Up.Saved()
	if spawns == 0 && saved == 0 { // A dropped response is a loss even before its spawn has usage.
		return Estimated{}
	}
	return Estimated{
		Spawns:           spawns,
		Saved:            &saved,
		ShareOfSubagents: share(saved, export.Total(e.Models.Subagents).Cost),
		ShareOfSessions:  share(e.Sessions.Saved, e.Sessions.Cost),
	}
}

func estimateText(e *export.Export) EstimatedText {
	of := func(tool export.TextSaving) TextEstimate {
		if tool.Priced == 0 {
			return TextEstimate{}
		}
		return TextEstimate{Saved: &tool.Saved, ShareOfSessions: share(tool.Saved, e.Sessions.Cost)}
	}
	return EstimatedText{Compaction: of(e.TextSavings.Compaction), Stash: of(e.TextSavings.Stash)}
}

func measureCache(e *export.Export) Cache {
	c := Cache{Cache: e.Cache}
	if c.Pings > c.UnpricedPings || c.Avoided != 0 {
		c.Saved = new(c.Avoided - c.PingCost)
	}
	if c.SessionsSaved != 0 {
		c.ShareOfSessions = share(c.SessionsSaved, e.Sessions.Cost)
	}
	return c
}

func share(saved, cost float64) *float64 {
	if cost+saved < 1e-9 {
		return nil
	}
	return new(saved / (cost + saved))
}

func compare(groups export.Groups) Measured {
	m := Measured{Finding: NotEnoughData, Moved: groupOf(groups.Moved), Control: groupOf(groups.Control)}
	interval, ok := measure.Difference(groups.Control, groups.Moved)
	switch {
	case !ok:
		return m
	case interval.Low > 0:
		m.Finding = Saves
	case interval.High < 0:
		m.Finding = Costs
	default:
		m.Finding = NoEffect
	}
	m.PerSpawn = &interval
	return m
}

func groupOf(h measure.Histogram) Group {
	total := h.Total()
	return Group{Spawns: total.Count, Missing: max(0, measure.MinGroup-total.Count), Mean: total.Mean()}
}
