package billview

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

const (
	screenWidth  = 80
	screenHeight = 24
	// mostRows of a table fit on a screen with the total and the notes.
	mostRows = 14
)

// text writes one screen. A table that --by asks for takes the place of the causes and the advice.
func text(w io.Writer, r *Report, style console.Style) error {
	v := viewOf(r)
	var blocks [][]string
	head := []string{v.Title, style.Bold(v.Total) + console.Plain(" "+v.Basis+": "+v.Split)}
	switch {
	case v.Empty != "":
		blocks = append(blocks, strings.Split(v.Empty, "\n"))
	case v.By != "":
		blocks = append(blocks, head, textRows(r.Bill, style))
	default:
		blocks = append(blocks, head, textCauses(v.Causes, style), textAdvice(v, style))
	}
	var notes []string
	if len(v.Notes) > 0 {
		for _, line := range words.Wrap(console.Plain(strings.Join(v.Notes, " ")), screenWidth) {
			notes = append(notes, style.Yellow(line))
		}
	}
	var paragraphs []string
	for _, block := range append(blocks, notes) {
		if len(block) > 0 {
			paragraphs = append(paragraphs, strings.Join(block, "\n")+"\n")
		}
	}
	// The empty lines give way, from the last, as far as that makes the report fit.
	gaps := len(paragraphs) - 1
	if room := screenHeight - strings.Count(strings.Join(paragraphs, ""), "\n"); room >= 0 {
		gaps = min(gaps, room)
	}
	_, err := io.WriteString(w, strings.Join(paragraphs[:gaps+1], "\n")+strings.Join(paragraphs[gaps+1:], ""))
	return err
}

// textCauses lays the causes out in two columns, to be read downwards.
func textCauses(causes []line, style console.Style) []string {
	if len(causes) == 0 {
		return nil
	}
	const columnWidth = (screenWidth - 2) / 2
	cell := func(l line) string {
		return fmt.Sprintf("%s %*s %5s", l.Name, columnWidth-len(l.Name)-7, l.Cost, l.Share)
	}
	lines := []string{style.Bold(causesHeading) + " (" + causesMethod + ")"}
	height := (len(causes) + 1) / 2
	for i, l := range causes[:height] {
		row := cell(l)
		if i+height < len(causes) {
			row += "  " + cell(causes[i+height])
		}
		lines = append(lines, row)
	}
	return lines
}

func textAdvice(v view, style console.Style) []string {
	if v.Verdict == "" {
		return nil
	}
	lines := []string{style.Bold("What would have cut it") + ": " + v.Verdict}
	width := 0
	for _, s := range v.Steps {
		width = max(width, len(s.Saving))
	}
	for _, s := range v.Steps {
		lines = append(lines, style.Green(fmt.Sprintf("%*s", width, s.Saving))+"  "+style.Bold(s.Command)+" ("+s.Share+")")
		for _, detail := range s.Details {
			for _, line := range words.Wrap(detail, screenWidth-width-2) {
				lines = append(lines, strings.Repeat(" ", width+2)+line)
			}
		}
	}
	for _, rejection := range v.Rejected {
		lines = append(lines, words.Wrap(rejection, screenWidth)...)
	}
	return lines
}

// textRows lists every day, or the costliest of other rows. The name comes last, where its width disturbs nothing.
func textRows(b *bill.Bill, style console.Style) []string {
	rows := b.Rows
	if b.By != bill.ByDay && len(rows) > mostRows+1 {
		rest := bill.Row{Name: words.Counted(len(rows)-mostRows, "other") + "; --json lists all"}
		for _, row := range rows[mostRows:] {
			rest.CostUSD += row.CostUSD
			rest.SubagentsUSD += row.SubagentsUSD
			rest.Requests += row.Requests
		}
		rows = append(slices.Clip(rows[:mostRows]), rest)
	}
	format := func(l line) string {
		figures := fmt.Sprintf("%10s %6s  ", l.Cost, l.Share)
		if b.By != bill.BySession { // a session's id and project need the room
			figures += fmt.Sprintf("%9s %9s  ", l.Subagents, l.Requests)
		}
		return figures + shorten(strings.TrimSpace(console.Plain(l.Name+"  "+l.Detail)), screenWidth-len(figures))
	}
	heading := line{Name: capital(b.By), Cost: "Cost", Share: "Share", Subagents: "Subagents", Requests: "Requests"}
	lines := []string{style.Bold(format(heading))}
	for _, l := range rowLines(b, rows) {
		lines = append(lines, format(l))
	}
	return lines
}
