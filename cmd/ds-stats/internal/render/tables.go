package render

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/eventlog"
)

// A table has a column of names, which may be anyone's text, and columns of figures.
type table struct {
	Title   string
	Heading string
	Columns []string
	// NoteHeading is empty when the rows have no notes.
	NoteHeading string
	Rows        []row
	// Brief is the rows for a terminal: at most briefRows, of which the last may sum up the rest.
	Brief []row
}

type row struct {
	Name  string
	Cells []string
	// Weight is the length of the row's bar.
	Weight float64
	// Note follows the figures, in our own words.
	Note string
}

const briefRows = 4

// fill makes a row of each entry, the largest first.
func fill[T any](t table, entries map[string]T, weight func(T) float64, cells func(T) []string) table {
	var rest T
	for i, name := range export.Ranked(entries, weight) {
		t.Rows = append(t.Rows, row{Name: name, Cells: cells(entries[name]), Weight: weight(entries[name])})
		if i >= briefRows-1 {
			rest = export.Plus(rest, entries[name])
		}
	}
	t.Brief = t.Rows
	if len(t.Rows) > briefRows {
		more := row{Name: some(int64(len(t.Rows)-briefRows+1), "more"), Cells: cells(rest)}
		t.Brief = append(slices.Clone(t.Rows[:briefRows-1]), more)
	}
	return t
}

// reason says in a few words why a subagent stayed.
func reason(code string) (words string, known bool) {
	if code == export.RightTier {
		return "on the right tier", true
	}
	name := eventlog.RuleName(code)
	return name + " (" + code + ")", name != ""
}

func heldTable(s export.Spawns) table {
	inWords := map[string]int64{}
	for code, n := range s.HeldBy {
		if words, ok := reason(code); ok {
			inWords[words] += n
		} else {
			inWords["for another reason"] += n
		}
	}
	return fillCounts(table{Title: "Subagents that stayed", Heading: "Reason", Columns: []string{"Subagents"}}, inWords)
}

func causeTable(e export.Escalations) table {
	inWords := map[string]int64{}
	for cause, n := range e.ByCause {
		inWords[cmp.Or(export.CauseName(cause), "for another reason")] += n
	}
	return fillCounts(table{Title: "Escalations", Heading: "Cause", Columns: []string{"Times"}}, inWords)
}

func fillCounts(t table, counts map[string]int64) table {
	return fill(t, counts, func(n int64) float64 { return float64(n) }, func(n int64) []string { return []string{words.Number(n)} })
}

func modelTable(models export.Models) table {
	type uses struct{ Subagents, Main export.Model }
	byName := map[string]uses{}
	for name, use := range models.Subagents {
		byName[name] = uses{Subagents: use}
	}
	for name, use := range models.Main {
		byName[name] = uses{byName[name].Subagents, use}
	}
	t := table{Title: "Cost by model", Heading: "Model", Columns: []string{"Subagents", "Main", "Requests", "Tokens"}}
	return fill(t, byName, func(u uses) float64 { return u.Subagents.Cost + u.Main.Cost }, func(u uses) []string {
		both := export.Plus(u.Subagents, u.Main)
		return []string{cost(u.Subagents), cost(u.Main), words.Number(both.Requests), tokens(both.Tokens())}
	})
}

func cost(m export.Model) string {
	switch {
	case m == export.Model{}:
		return "-"
	case m.Unpriced > 0 && m.Cost == 0:
		return "unpriced"
	}
	return when(m.Unpriced > 0, "over ") + console.USD(m.Cost)
}

func familyTable(title string, families map[string]export.Runs) table {
	t := table{Title: title, Heading: "Format", Columns: []string{"Runs", "Saved", "Share", "Size unknown"}}
	return fill(t, families, func(r export.Runs) float64 { return float64(r.Saved()) }, func(r export.Runs) []string {
		saved, share := "-", "-"
		if r.Runs > r.Unmeasured {
			saved = size(r.Saved())
		}
		if r.Before > 0 {
			share = words.Percent(float64(r.Saved()) / float64(r.Before))
		}
		return []string{words.Number(r.Runs), saved, share, words.Number(r.Unmeasured)}
	})
}
