package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

// A summary is a report in words. Text from a log or a merged file, and a file's name, occur only in the
// names of its tables' rows, so those are all that a format must escape.
type summary struct {
	Period  string
	Verdict verdict
	Facts   []fact
	Charts  []chart
	// The tables have no rows when there is nothing to say.
	Held, Causes, Models, Families, People, Exports table
	Warnings                                        []string
	Footer                                          string
	// Method says how bytes and pings became money, for the formats that have room.
	Method string
}

// A fact is a label and its sentences, each on its own line.
type fact struct {
	Label string
	Lines []string
}

func summarise(r *report.Report) summary {
	s := summary{Period: r.From + " to " + r.To + " (UTC)", Verdict: verdictOf(r), Warnings: warnings(r)}
	if r.Sources > 1 {
		s.Period += ", " + words.Counted(r.Sources, "export")
	}
	s.Held = heldTable(r.Spawns)
	s.Causes = causeTable(r.Escalations)
	s.Models = modelTable(r.Models)
	s.Families = familyTable("Output saved for agents", r.Compaction.Agents)
	s.People = familyTable("Output saved for people and CI", r.Compaction.People)
	s.Exports = exportTable(r.Exports)
	s.Method = list(" ", when(r.EstimatedText.Saved() != nil, textMethod), when(r.Cache.Saved != nil, cacheMethod))
	s.Charts = charts(r)
	s.Footer = footer(r)
	for _, f := range []fact{
		{"Estimated", estimated(r)},
		{"Measured", measured(r)},
		{"Subagents", spawns(r.Spawns)},
		{"Stayed", held(s.Held)},
		{"Applied", honoured(r)},
		{"Escalated", escalated(r.Escalations, s.Causes)},
		{"Shortened", compaction(r)},
		{"Cache", cache(r.Cache)},
		{"Redaction", redaction(r.Redaction)},
		{"Stash", stash(r)},
		{"Guard", guard(r.Guard)},
	} {
		f.Lines = slices.DeleteFunc(f.Lines, isEmpty)
		if len(f.Lines) > 0 {
			s.Facts = append(s.Facts, f)
		}
	}
	return s
}

func isEmpty(text string) bool { return text == "" }

// list joins the parts that are not empty.
func list(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, isEmpty), separator)
}

// some describes a count, and is empty for none.
func some(n int64, what string) string { return when(n > 0, words.Number(n)+" "+what) }

// when returns text if yes is true, and otherwise "", which list leaves out.
func when(yes bool, text string) string {
	if yes {
		return text
	}
	return ""
}

func gain(amount float64) string {
	if amount < 0 {
		return console.USD(-amount) + " lost"
	}
	return console.USD(amount) + " saved"
}

// hasSaved ends a sentence on a gain or a loss. basis is "an estimated" or "a measured".
func hasSaved(basis string, amount float64) string {
	if amount < 0 {
		return " has lost " + basis + " " + console.USD(-amount) + "."
	}
	return " has saved " + basis + " " + console.USD(amount) + "."
}

func estimated(r *report.Report) []string {
	e := r.Estimated
	unpriced := when(r.Estimate.Unpriced > 0, "leaves out "+words.Counted(r.Estimate.Unpriced, "unpriced move"))
	if e.Saved == nil {
		return []string{when(r.Spawns.Total > 0, list("; ", "nothing yet: no moved subagent has a known cost", unpriced))}
	}
	var shares string
	if e.ShareOfSubagents != nil {
		shares = words.Percent(*e.ShareOfSubagents) + " off subagent cost"
	}
	if e.ShareOfSessions != nil {
		shares = list(", ", shares, words.Percent(*e.ShareOfSessions)+" off the whole cost of "+words.Counted(r.Sessions.Priced, "session"))
	}
	up := r.Estimate.Up
	return []string{
		gain(*e.Saved) + " by routing, assuming the same tokens on either model",
		shares,
		list("; ", when(up.Spawns > 0, "after "+console.USD(-up.Saved())+" spent on "+words.Counted(up.Spawns, "move")+" up"), unpriced),
	}
}

func measured(r *report.Report) []string {
	m := r.Measured
	if m.PerSpawn == nil {
		moved := when(m.Moved.Missing > 0, words.Counted(m.Moved.Missing, "more moved subagent"))
		missing := list(" and ", moved, some(m.Control.Missing, "more in the control group"))
		uncounted := m.Control.Missing > 0 && r.Spawns.Control > m.Control.Spawns
		return []string{
			when(r.Spawns.Total > 0, "needs "+missing),
			when(uncounted, "only priced subagents that would have moved down count there"),
		}
	}
	claim := gain(m.PerSpawn.Value) + " per subagent"
	if m.Finding == report.NoEffect {
		claim = "no effect shown"
	}
	return []string{
		fmt.Sprintf("%s (95%% interval %s to %s)", claim, console.USD(m.PerSpawn.Low), console.USD(m.PerSpawn.High)),
		fmt.Sprintf("mean cost %s for %s moved, %s for %s in the control group", console.USD(m.Moved.Mean), words.Number(m.Moved.Spawns),
			console.USD(m.Control.Mean), words.Number(m.Control.Spawns)),
	}
}

func spawns(s export.Spawns) []string {
	undecided := when(s.Undecided > 0, words.Counted(s.Undecided, "subagent")+" that ds-route did not see, counted only in the costs")
	if s.Total == 0 {
		return []string{undecided}
	}
	parts := list(", ", words.Number(s.Down)+" moved down", some(s.Up, "moved up"),
		words.Number(s.Held)+" stayed", words.Number(s.Control)+" in the control group")
	return []string{words.Number(s.Total) + ": " + parts, list("; ", some(s.NoUsage, "with no usage logged yet"), undecided)}
}

func held(reasons table) []string {
	var parts []string
	for _, row := range reasons.Rows {
		parts = append(parts, row.Cells[0]+" "+row.Name)
	}
	return []string{list(", ", parts...)}
}

func escalated(e export.Escalations, causes table) []string {
	times := export.Total(e.ByCause)
	if times == 0 {
		return nil
	}
	var why []string
	for _, row := range causes.Rows {
		why = append(why, row.Name+" ("+row.Cells[0]+")")
	}
	who := words.Counted(e.Subagents, "subagent") + when(times > e.Subagents, ", "+words.Counted(times, "time"))
	costs := list(", ", when(e.DroppedCost > 0, console.USD(e.DroppedCost)+" for dropped responses"),
		when(e.CarriedCost != 0, console.USD(e.CarriedCost)+" to refill the cache"))
	return []string{who + ": " + list(", ", why...), when(costs != "", "savings are after "+costs)}
}

func honoured(r *report.Report) []string {
	w, moves := r.Rewrites, r.Spawns.Down+r.Spawns.Up
	return []string{when(moves > 0, list(", ", words.Number(w.Honoured)+" of "+words.Counted(moves, "move")+" ran on the chosen model",
		some(w.NotHonoured, "did not"), some(w.Unknown, "unknown")))}
}

func savedBytes(before, after int64) string {
	if after > before {
		return size(after-before) + " added to " + size(before)
	}
	return size(before-after) + " saved of " + size(before)
}

const textMethod = "The dollar figures for ds-compact and ds-stash are low estimates. Text that was left out is priced as one write " +
	"to the cache, and as many reads as the session's average token had. Each read from the stash is charged one request."

// textWorth describes a tool's saved bytes in money. It says nothing of an export that is too old to have the figure.
func textWorth(e report.TextEstimate, sessions export.TextSaving) []string {
	leftOut := list(" and ", when(sessions.NoUsage > 0, words.Counted(sessions.NoUsage, "session")+" without logged usage"),
		when(sessions.Unpriced > 0, words.Counted(sessions.Unpriced, "unpriced session")))
	if e.Saved == nil {
		return []string{when(leftOut != "", "no dollar figure for "+leftOut)}
	}
	worth := "estimated " + gain(*e.Saved) + when(*e.Saved >= 0, " in cache writes and reads")
	if e.ShareOfSessions != nil {
		worth += ", " + words.Percent(math.Abs(*e.ShareOfSessions)) + " of the total"
	}
	return []string{worth, when(leftOut != "", "leaves out "+leftOut)}
}

func runs(r export.Runs) string {
	return list("; ", when(r.Runs > r.Unmeasured, savedBytes(r.Before, r.After)+" in "+words.Counted(r.Runs-r.Unmeasured, "run")),
		when(r.Unmeasured > 0, words.Counted(r.Unmeasured, "run")+" of unknown size"))
}

func compaction(r *report.Report) []string {
	people := export.Total(r.Compaction.People)
	return slices.Concat(
		[]string{runs(export.Total(r.Compaction.Agents))},
		textWorth(r.EstimatedText.Compaction, r.TextSavings.Compaction),
		[]string{when(people.Runs > 0, "people and CI, read by no model: "+runs(people))})
}

func redaction(r export.Redaction) []string {
	hidden := list(", ", words.Counted(r.Secrets, "secret"),
		when(r.Emails > 0, words.Counted(r.Emails, "email")), when(r.IPs > 0, words.Counted(r.IPs, "IP")))
	return []string{when(r.Events > 0, list("; ", hidden+" hidden, counting repeats",
		list(", ", some(r.Restored, "restored"), some(r.Refused, "refused"), some(r.Withheld, "withheld"))))}
}

func stash(r *report.Report) []string {
	s := r.Stash
	if s.Events == 0 {
		return nil
	}
	actions := list(", ", words.Number(s.Stored)+" stored", some(s.Retrieved, "read back"), some(s.Passed, "failed"))
	bytes := "agents read " + size(s.After) + " in place of " + size(s.Before) + "; " + actions
	return append([]string{bytes}, textWorth(r.EstimatedText.Stash, r.TextSavings.Stash)...)
}

func guard(g export.Guard) []string {
	judge := fmt.Sprintf("%s%s, %.1f s, %s", words.Counted(g.JudgeCalls, "judge call"),
		when(g.JudgeFailed > 0, " ("+words.Number(g.JudgeFailed)+" failed)"), float64(g.JudgeMillis)/1000, console.USD(g.JudgeCost))
	return []string{when(g.Events > 0, words.Counted(g.Denied, "call")+" stopped, "+words.Number(g.Asked)+" asked you first; "+judge)}
}

func warnings(r *report.Report) []string {
	unpriced := export.Total(r.Models.Subagents).Unpriced + export.Total(r.Models.Main).Unpriced
	unpriced += r.Estimate.Unpriced + r.Cache.UnpricedPings + r.Cache.UnpricedPauses
	skipped := list(", ", some(r.Lines.Damaged, "damaged"), some(r.Lines.Unknown, "of an unknown kind or version"))
	return slices.DeleteFunc([]string{
		when(r.Identical > 0, "Counted twice: "+words.Counted(r.Identical, "export")+" identical to another. Merge again without copies."),
		when(r.UsageLost > 0, "Usage is missing for "+words.Counted(r.UsageLost, "agent")+" (not read in time): ds-stats bill reads it."),
		when(r.Faults > 0, words.Counted(r.Faults, "call")+" passed untouched because settings were unreadable: run ds-doctor."),
		when(r.Rewrites.NotHonoured > 0,
			words.Counted(r.Rewrites.NotHonoured, "move")+" did not run on the model that was sent: run ds-doctor."),
		when(r.Rewrites.Rechecked > 0,
			words.Counted(r.Rewrites.Rechecked, "move")+" cost the parent an extra request, which is not priced here."),
		when(unpriced > 0, `Unpriced models are left out of all costs: add a price with ds-setup config set.`),
		when(skipped != "", "Skipped "+words.Counted(r.Lines.Damaged+r.Lines.Unknown, "line")+" of the log: "+skipped+"."),
	}, isEmpty)
}

func footer(r *report.Report) string {
	var prices string
	usesPrices := len(r.Models.Subagents)+len(r.Models.Main) > 0 || r.Cache.Saved != nil
	if dates := r.PricesAsOf; len(dates) > 0 && usesPrices {
		prices = "List prices of " + slices.Min(dates) + when(len(dates) > 1, " to "+slices.Max(dates)) +
			when(r.OwnPrices > 0, " and config.json") + ", not your bill."
	}
	bytes := when(len(r.Compaction.Agents) > 0 || r.Stash.Events > 0, "Sizes are in bytes, not tokens.")
	if r.EstimatedText.Saved() != nil {
		bytes = fmt.Sprintf("A token is taken as %d bytes.", export.BytesPerToken)
	}
	return list(" ", prices, when(r.SecondHand > 0, "Some prices are second-hand, not from their vendor."), bytes)
}
