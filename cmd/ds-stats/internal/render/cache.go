package render

import (
	"math"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

const cacheMethod = "ds-cache's saving is the cache writes that its pings avoided, less the reads in their place and the cost of " +
	"every ping. Another session in the same project may have kept a part of that cache warm anyway."

func cache(c report.Cache) []string {
	if c.Pings+c.Pauses == 0 {
		return nil
	}
	leftOut := list(" and ", when(c.UnpricedPings > 0, words.Counted(c.UnpricedPings, "unpriced ping")),
		when(c.UnpricedPauses > 0, words.Counted(c.UnpricedPauses, "unpriced pause")))
	pings := list(", ", words.Counted(c.Pings, "ping"), words.Number(c.MissedPings)+" missed", some(c.FailedPings, "failed"))
	pauses := list(", ", words.Counted(c.Pauses, "pause"), words.Number(c.KeptPauses)+" kept warm", some(c.MissedPauses, "missed anyway"))
	counts := pings + "; " + pauses
	if c.Saved == nil {
		return []string{"no dollar figure for " + leftOut, counts}
	}
	worth := "measured " + gain(*c.Saved) + " after " + console.USD(c.PingCost) + " for pings"
	if c.ShareOfSessions != nil {
		worth += ", " + words.Percent(math.Abs(*c.ShareOfSessions)) + " of the total"
	}
	timedOut := when(c.TimedOutPings > 0,
		"the cost of pings is a lower bound: "+words.Number(c.TimedOutPings)+" timed out and may have missed")
	return []string{worth, counts, timedOut, when(leftOut != "", "leaves out "+leftOut)}
}
