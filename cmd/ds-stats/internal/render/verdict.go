package render

import (
	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/cmdline/console"
)

// A tone is how good a piece of news is. The page uses it as a class.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	neutral tone = "neutral"
)

// A verdict answers "is this worth having?".
type verdict struct {
	Tone           tone
	Answer, Reason string
}

const tryBill = "To see what your past sessions cost, and what would cut it, run: ds-stats bill"

// verdictOf judges a report. Routing counts as worth having only when its saving is measured, not just estimated.
func verdictOf(r *report.Report) verdict {
	saved := r.BytesSaved + r.Stash.Before - r.Stash.After
	worth := r.EstimatedText.Saved()
	switch {
	case r.Lines.Records == 0:
		return verdict{neutral, "Nothing logged in this period yet.", "Run ds-setup, then let your agent start a subagent or " +
			"run some tests, and look again. If you have done that, ds-doctor finds what is wrong. " + tryBill}
	case r.Measured.PerSpawn != nil:
		v := measuredVerdict(r)
		if r.Cache.Saved != nil {
			v.Reason += " ds-cache" + hasSaved("a measured", *r.Cache.Saved)
		}
		return v
	case r.Cache.Saved != nil:
		return cacheVerdict(r)
	case r.Estimated.Saved != nil:
		return verdict{neutral, "Too early to measure.", "Routing" + hasSaved("an estimated", *r.Estimated.Saved)}
	case worth != nil && *worth > 0:
		return verdict{good, "Shorter results pay.", "An estimated " + gain(*worth) + "; routing has no figure yet."}
	case worth != nil && *worth < 0:
		return verdict{bad, "No saving so far.", "An estimated " + gain(*worth) + "; routing has no figure yet."}
	case saved > 0:
		return verdict{good, "Shorter results pay.", "Agents read " + size(saved) + " less; routing has no figure yet."}
	case saved < 0:
		return verdict{bad, "No saving so far.", "Agents read " + size(-saved) + " more; routing has no figure yet."}
	case export.Total(r.Compaction.People).Saved() > 0:
		return verdict{neutral, "Shorter output.", "People and CI read " + size(export.Total(r.Compaction.People).Saved()) + " less."}
	}
	return verdict{neutral, "Too early to tell.", "ds-route and ds-compact have no saving to show yet. " + tryBill}
}

// cacheVerdict leads with ds-cache, for a report in which no other saving is measured.
func cacheVerdict(r *report.Report) verdict {
	saving := *r.Cache.Saved
	v := verdict{good, "Keeping the cache warm pays.", "ds-cache" + hasSaved("a measured", saving)}
	if saving <= 0 {
		v.Tone, v.Answer = bad, "Keeping the cache warm has not paid so far."
	}
	if routing := r.Estimated.Saved; routing != nil {
		v.Reason += " Routing" + hasSaved("an estimated", *routing)
	}
	if text := r.EstimatedText.Saved(); text != nil {
		v.Reason += " Shortening results" + hasSaved("an estimated", *text)
	}
	return v
}

func measuredVerdict(r *report.Report) verdict {
	m := r.Measured
	leastSaved := m.PerSpawn.Low*float64(m.Moved.Spawns) + r.Estimate.Up.Saved()
	switch {
	case m.Finding == report.NoEffect:
		return verdict{neutral, "Not proven.", "Moved subagents and the control group do not differ measurably in cost."}
	case m.Finding == report.Costs:
		return verdict{bad, "Routing does not pay.", "A moved subagent costs a measured " + console.USD(-m.PerSpawn.Value) + " more."}
	case leastSaved <= 0:
		return verdict{neutral, "Mixed.", "Moves down save money, but the moves up may cost as much."}
	case r.Cache.Saved != nil && leastSaved+*r.Cache.Saved <= 0:
		return verdict{neutral, "Mixed.", "Routing saves money, but ds-cache may lose as much."}
	}
	return verdict{good, "Worth having.", "A subagent that is moved down costs a measured " + console.USD(m.PerSpawn.Value) + " less."}
}
