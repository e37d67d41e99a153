package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/cmdline/console"
)

// A summary is a report in words. Text from a log or a merged file occurs only in the names of its tables' rows, so
// those are all that a format must escape.
type summary struct {
	Period  string
	Verdict verdict
	Facts   []fact
	Charts  []chart
	// The tables have no rows when there is nothing to say.
	Held, Models, Families, People table
	Warnings                       []string
	Footer                         string
}

// A fact is a label and its sentences, each on its own line.
type fact struct {
	Label string
	Lines []string
}

func summarise(r *report.Report) summary {
	s := summary{Period: r.From + " to " + r.To + " (UTC)", Verdict: verdictOf(r), Warnings: warnings(r)}
	if r.Sources > 1 {
		s.Period += ", " + counted(r.Sources, "export")
	}
	s.Held = heldTable(r.Spawns)
	s.Models = modelTable(r.Models)
	s.Families = familyTable("Output saved for agents", r.Compaction.Agents)
	s.People = familyTable("Output saved for people and CI", r.Compaction.People)
	s.Charts = charts(r)
	s.Footer = footer(r)
	for _, f := range []fact{
		{"Estimated", estimated(r)},
		{"Measured", measured(r)},
		{"Spawns", spawns(r.Spawns)},
		{"Held", held(s.Held)},
		{"Honoured", honoured(r)},
		{"Compaction", compaction(r.Compaction)},
		{"Redaction", redaction(r.Redaction)},
		{"Stash", stash(r.Stash)},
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
func some(n int64, what string) string { return when(n > 0, number(n)+" "+what) }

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

func estimated(r *report.Report) []string {
	e := r.Estimated
	unpriced := when(r.Estimate.Unpriced > 0, "leaves out "+counted(r.Estimate.Unpriced, "unpriced move"))
	if e.Saved == nil {
		return []string{when(r.Spawns.Total > 0, list("; ", "nothing yet: no moved spawn has priced usage", unpriced))}
	}
	var shares string
	if e.ShareOfSubagents != nil {
		shares = percent(*e.ShareOfSubagents) + " off subagent cost"
	}
	if e.ShareOfSessions != nil {
		shares = list(", ", shares, percent(*e.ShareOfSessions)+" off the whole cost of "+counted(r.Sessions.Priced, "session"))
	}
	up := r.Estimate.Up
	return []string{
		gain(*e.Saved) + ": the same tokens at the original model's price",
		shares,
		list("; ", when(up.Spawns > 0, "net of "+console.USD(-up.Saved())+" spent on "+counted(up.Spawns, "move")+" up"), unpriced),
	}
}

func measured(r *report.Report) []string {
	m := r.Measured
	if m.PerSpawn == nil {
		missing := list(" and ", some(m.Moved.Missing, "more moved"), some(m.Control.Missing, "more control"))
		lastCount := cmp.Or(m.Control.Missing, m.Moved.Missing)
		noun := "spawn" + when(lastCount > 1, "s")
		return []string{when(r.Spawns.Total > 0, "not enough data: needs "+missing+" "+noun)}
	}
	claim := gain(m.PerSpawn.Value) + " per spawn"
	if m.Finding == report.NoEffect {
		claim = "no effect shown"
	}
	return []string{
		fmt.Sprintf("%s (95%% interval %s to %s)", claim, console.USD(m.PerSpawn.Low), console.USD(m.PerSpawn.High)),
		fmt.Sprintf("mean cost %s for %s moved spawns, %s for %s control", console.USD(m.Moved.Mean), number(m.Moved.Spawns),
			console.USD(m.Control.Mean), number(m.Control.Spawns)),
	}
}

func spawns(s export.Spawns) []string {
	undecided := when(s.Undecided > 0, counted(s.Undecided, "subagent")+" without a decision, in cost only")
	if s.Total == 0 {
		return []string{undecided}
	}
	parts := list(", ", number(s.Down)+" moved down", some(s.Up, "moved up"), number(s.Held)+" held", number(s.Control)+" control")
	return []string{number(s.Total) + ": " + parts, list("; ", some(s.NoUsage, "with no usage yet"), undecided)}
}

func held(reasons table) []string {
	var parts []string
	for _, row := range reasons.Rows {
		parts = append(parts, row.Cells[0]+" "+row.Name)
	}
	return []string{list(", ", parts...)}
}

func honoured(r *report.Report) []string {
	w, moves := r.Rewrites, r.Spawns.Down+r.Spawns.Up
	return []string{when(moves > 0, list(", ", number(w.Honoured)+" of "+counted(moves, "move"),
		some(w.NotHonoured, "not honoured"), some(w.Unknown, "unknown")))}
}

func savedBytes(before, after int64) string {
	if after > before {
		return size(after-before) + " added to " + size(before)
	}
	return size(before-after) + " saved of " + size(before)
}

func compaction(c export.Compaction) []string {
	runs := func(r export.Runs) string {
		return list("; ", when(r.Runs > r.Unmeasured, savedBytes(r.Before, r.After)+" in "+counted(r.Runs-r.Unmeasured, "run")),
			when(r.Unmeasured > 0, counted(r.Unmeasured, "run")+" unmeasured"))
	}
	people := export.Total(c.People)
	return []string{runs(export.Total(c.Agents)), when(people.Runs > 0, "people and CI, read by no model: "+runs(people))}
}

func redaction(r export.Redaction) []string {
	hidden := list(", ", counted(r.Secrets, "secret"), when(r.Emails > 0, counted(r.Emails, "email")), when(r.IPs > 0, counted(r.IPs, "IP")))
	return []string{when(r.Events > 0, list("; ", hidden+" hidden",
		list(", ", some(r.Restored, "restored"), some(r.Refused, "refused"), some(r.Withheld, "withheld"))))}
}

func stash(s export.Stash) []string {
	return []string{when(s.Events > 0, savedBytes(s.Before, s.After)+", net; "+
		list(", ", number(s.Stored)+" stored", some(s.Retrieved, "read back"), some(s.Passed, "failed")))}
}

func guard(g export.Guard) []string {
	judge := fmt.Sprintf("%s%s, %.1f s, %s", counted(g.JudgeCalls, "judge call"),
		when(g.JudgeFailed > 0, " ("+number(g.JudgeFailed)+" failed)"), float64(g.JudgeMillis)/1000, console.USD(g.JudgeCost))
	return []string{when(g.Events > 0, number(g.Denied)+" denied, "+number(g.Asked)+" asked; "+judge)}
}

func warnings(r *report.Report) []string {
	unpriced := export.Total(r.Models.Subagents).Unpriced + export.Total(r.Models.Main).Unpriced
	skipped := list(", ", some(r.Lines.Damaged, "damaged"), some(r.Lines.Unknown, "of an unknown kind or version"))
	return slices.DeleteFunc([]string{
		when(r.Faults > 0, counted(r.Faults, "call")+" passed untouched because settings were unreadable: run ds-doctor."),
		when(r.Rewrites.NotHonoured > 0, counted(r.Rewrites.NotHonoured, "move")+" did not run on the model that was sent: run ds-doctor."),
		when(r.Rewrites.Rechecked > 0, counted(r.Rewrites.Rechecked, "move")+" cost the parent an extra request, which is not priced here."),
		when(unpriced > 0 || r.Estimate.Unpriced > 0, `Unpriced models are left out of all costs: add a price in config.json.`),
		when(skipped != "", "Skipped "+counted(r.Lines.Damaged+r.Lines.Unknown, "line")+" of the log: "+skipped+"."),
	}, isEmpty)
}

func footer(r *report.Report) string {
	var prices string
	if dates := r.PricesAsOf; len(dates) > 0 && len(r.Models.Subagents)+len(r.Models.Main) > 0 {
		prices = "List prices of " + slices.Min(dates) + when(len(dates) > 1, " to "+slices.Max(dates)) +
			when(r.OwnPrices > 0, " and config.json") + ", not your bill."
	}
	return list(" ", prices, when(len(r.Compaction.Agents) > 0 || r.Stash.Events > 0, "Bytes are not tokens."))
}
