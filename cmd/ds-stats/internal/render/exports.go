package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

// exportTable has a row for each merged export, in the order given. One export alone needs no table.
func exportTable(exports []report.Row) table {
	t := table{
		Title: "Exports, with their estimated savings", Heading: "Export", NoteHeading: "Look into",
		Columns: []string{"Routing", "Output", "Subagents", "Last record"},
	}
	if len(exports) < 2 {
		return t
	}
	hasCache := slices.ContainsFunc(exports, func(e report.Row) bool { return e.CacheSaved != nil })
	const cacheColumn = 2
	if hasCache {
		t.Title = "Exports, with their savings (estimated, except the cache's)"
		t.Columns = slices.Insert(t.Columns, cacheColumn, "Cache (measured)")
	}
	places := map[string]int{}
	for i, e := range exports {
		places[e.Name] = i + 1
		last := "-"
		if e.LastRecord != nil {
			last = *e.LastRecord
		}
		cells := []string{optionalUSD(e.RoutingSaved), optionalUSD(e.TextSaved), words.Number(e.Spawns), last}
		if hasCache {
			cells = slices.Insert(cells, cacheColumn, optionalUSD(e.CacheSaved))
		}
		t.Rows = append(t.Rows, row{Name: e.Name, Cells: cells, Note: trouble(e, places[e.SameAs])})
	}
	return t
}

func optionalUSD(amount *float64) string {
	if amount == nil {
		return "-"
	}
	return console.USD(*amount)
}

// trouble says what seems wrong with an export. It gives an identical one by its row, because a note is not escaped.
func trouble(e report.Row, sameAsRow int) string {
	notes := []string{
		when(sameAsRow > 0, fmt.Sprintf("identical to row %d", sameAsRow)),
		when(e.Records == 0, "no records"),
		when(e.Quiet, "no records lately"),
		when(e.Stale, "export ends "+e.To),
		when(e.Faults > 0, "unreadable settings"),
	}
	for _, tool := range slices.Sorted(maps.Keys(e.QuietTools)) {
		notes = append(notes, tool+" quiet since "+e.QuietTools[tool])
	}
	return list("; ", notes...)
}

// exportLines lays out the table of exports for a terminal. A note that does not fit beside its row goes below it.
func exportLines(t table, style console.Style) []string {
	if len(t.Rows) == 0 {
		return nil
	}
	rows := append([]row{{Name: t.Heading, Cells: t.Columns}}, t.Rows...)
	var names int
	widths := make([]int, len(t.Columns))
	for _, r := range rows {
		names = max(names, len(r.Name))
		for i, cell := range r.Cells {
			widths[i] = max(widths[i], len(cell))
		}
	}
	room := screenWidth
	for _, width := range widths {
		room -= width + 2
	}
	names = min(names, max(room, labelWidth))

	var lines []string
	for _, r := range rows {
		if len(r.Name) > names { // Paths differ at their ends.
			r.Name = "..." + r.Name[len(r.Name)-names+len("..."):]
		}
		var line strings.Builder
		fmt.Fprintf(&line, "%-*s", names, r.Name)
		for i, cell := range r.Cells {
			fmt.Fprintf(&line, "  %*s", widths[i], cell)
		}
		lines = append(lines, withNote(line.String(), r.Note, style)...)
	}
	lines[0] = style.Bold(lines[0])
	return lines
}

func withNote(line, note string, style console.Style) []string {
	const gap = "  "
	if note == "" {
		return []string{line}
	}
	if len(line+gap+note) <= screenWidth {
		return []string{line + gap + style.Yellow(note)}
	}
	lines := []string{line}
	for _, part := range words.Wrap(note, screenWidth-len(gap), "; ") {
		lines = append(lines, gap+style.Yellow(part))
	}
	return lines
}
