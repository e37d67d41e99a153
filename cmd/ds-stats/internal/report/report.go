// Package report derives the savings from an export. Call [Of].
package report

import (
	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/measure"
)

// Report is an export and what follows from it. Its JSON can be merged like an export's.
type Report struct {
	export.Export
	Cost      Cost      `json:"cost"`
	Estimated Estimated `json:"estimated"`
	Measured  Measured  `json:"measured"`
	// BytesSaved is what ds-compact kept from agents, net.
	BytesSaved int64 `json:"bytes_saved"`
}

// Cost is the price of all usage that has one.
type Cost struct {
	Subagents float64 `json:"subagents_usd"`
	Main      float64 `json:"main_usd"`
}

// Estimated is the same tokens at the original models' prices, less what they cost.
type Estimated struct {
	Spawns int64 `json:"spawns"`
	// Saved is net of the moves up, and nil when no moved spawn has a price.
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

// Measured compares the spawns that moved down with the control spawns that would have.
type Measured struct {
	Finding Finding `json:"finding"`
	Moved   Group   `json:"moved"`
	Control Group   `json:"control"`
	// PerSpawn is nil when there is not enough data.
	PerSpawn *measure.Interval `json:"saved_per_spawn_usd"`
}

// Group is the priced spawns on one side of the comparison.
type Group struct {
	Spawns  int64   `json:"spawns"`
	Missing int64   `json:"missing"` // how many more spawns the comparison needs
	Mean    float64 `json:"mean_usd"`
}

// Of returns an export's report.
func Of(e *export.Export) *Report {
	r := &Report{
		Export:     *e,
		Cost:       Cost{export.Total(e.Models.Subagents).Cost, export.Total(e.Models.Main).Cost},
		Estimated:  Estimated{Spawns: e.Estimate.Down.Spawns + e.Estimate.Up.Spawns},
		Measured:   compare(e.Groups),
		BytesSaved: export.Total(e.Compaction.Agents).Saved(),
	}
	if r.Estimated.Spawns > 0 {
		saved := e.Estimate.Down.Saved() + e.Estimate.Up.Saved()
		r.Estimated.Saved = &saved
		r.Estimated.ShareOfSubagents = share(saved, r.Cost.Subagents)
		r.Estimated.ShareOfSessions = share(e.Sessions.Saved, e.Sessions.Cost)
	}
	return r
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
