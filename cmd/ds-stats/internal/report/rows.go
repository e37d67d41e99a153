package report

import (
	"slices"
	"time"

	"downshift/cmd/ds-stats/internal/export"
)

// quietDays is how long a silence must last to be pointed out. A weekend or a few days off is shorter.
const quietDays = 7

// Row is one merged export: what it saved, and whether its installation seems to work.
type Row struct {
	Name string `json:"name"`
	// SameAs names an earlier export that is identical.
	SameAs string `json:"same_as,omitempty"`
	// To is its last day. Records, Spawns and Faults are the export's own totals.
	To      string `json:"to"`
	Records int64  `json:"records"`
	Spawns  int64  `json:"spawns"`
	Faults  int64  `json:"faults"`

	// RoutingSaved and TextSaved, for shorter results, are estimated. CacheSaved is measured.
	RoutingSaved *float64 `json:"routing_saved_usd"`
	TextSaved    *float64 `json:"text_saved_usd"`
	CacheSaved   *float64 `json:"cache_saved_usd"`

	// LastRecord is a day. It is nil without records, and when an older export does not show it.
	LastRecord *string `json:"last_record"`
	// Quiet is set when the export ends with a silence, and Stale when it ends long before the newest one.
	Quiet bool `json:"quiet"`
	Stale bool `json:"stale"`
	// QuietTools has the last day of each tool that fell silent while another went on.
	QuietTools map[string]string `json:"quiet_tools"`
}

func rowOf(part export.Part, newest string) Row {
	e := part.Export
	row := Row{
		Name: part.Name, SameAs: part.SameAs, To: e.To,
		Records: e.Lines.Records, Spawns: e.Spawns.Total, Faults: e.Faults,
		RoutingSaved: estimate(e).Saved,
		TextSaved:    estimateText(e).Saved(),
		CacheSaved:   measureCache(e).Saved,
		Stale:        longBefore(e.To, newest),
		QuietTools:   map[string]string{},
	}
	seen := lastSeen(e)
	if len(seen.Days()) == 0 {
		return row
	}
	last := slices.Max(seen.Days())
	row.LastRecord = &last
	row.Quiet = longBefore(last, e.To)
	// ds-redact, ds-guard and ds-cache log only when they have something to do, so their silence means nothing.
	for tool, day := range map[string]string{"ds-route": seen.Route, "ds-compact": seen.Compact, "ds-stash": seen.Stash} {
		if day != "" && longBefore(day, last) {
			row.QuietTools[tool] = day
		}
	}
	return row
}

// lastSeen falls back on the daily figures for an export that is too old to say when each tool last logged.
// Those show only the days with subagents or saved output, so the export can look quieter than it was.
func lastSeen(e *export.Export) export.LastSeen {
	seen := e.LastSeen
	if seen != (export.LastSeen{}) {
		return seen
	}
	for date, day := range e.Daily {
		if day.Spawns > 0 {
			seen.Route = max(seen.Route, date)
		}
		if day.BytesSaved != 0 {
			seen.Compact = max(seen.Compact, date)
		}
	}
	return seen
}

// longBefore reports whether one checked date is at least quietDays before another.
func longBefore(early, late string) bool {
	day, _ := time.Parse(time.DateOnly, early)
	limit, _ := time.Parse(time.DateOnly, late)
	return !day.AddDate(0, 0, quietDays).After(limit)
}
