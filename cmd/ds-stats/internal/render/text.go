package render

import (
	"fmt"
	"io"
	"strings"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

const (
	screenWidth  = 80
	screenHeight = 24
	labelWidth   = 12
	nameWidth    = 44
)

func text(w io.Writer, r *report.Report, style console.Style) error {
	s := summarise(r)
	paint := map[tone]func(string) string{good: style.Green, bad: style.Red, neutral: style.Yellow}[s.Verdict.Tone]
	headline := strings.Join(words.Wrap(s.Verdict.Answer+" "+s.Verdict.Reason, screenWidth), "\n")
	blocks := []string{style.Bold(paint(s.Verdict.Answer)) + strings.TrimPrefix(headline, s.Verdict.Answer)}

	var facts []string
	addFact := func(label string, lines []string) {
		for _, line := range lines {
			facts = append(facts, style.Bold(label)+strings.Repeat(" ", max(1, labelWidth-len(label)))+line)
			label = ""
		}
	}
	for _, f := range s.Facts {
		var lines []string
		for _, line := range f.Lines {
			lines = append(lines, words.Wrap(line, screenWidth-labelWidth, ", ", "; ", ": ")...)
		}
		addFact(f.Label, lines)
	}
	if len(s.Charts) > 0 {
		addFact(s.Charts[0].Per(), sparklines(s.Charts))
	}
	if len(s.Families.Rows) == 0 {
		s.Families = s.People
		s.Families.Heading += " (people and CI)"
	}
	blocks = append(blocks, list("\n", facts...), sideBySide(columns(s.Models), columns(s.Families), style))

	var notes []string
	for _, warning := range s.Warnings {
		notes = append(notes, style.Yellow(strings.Join(words.Wrap(warning, screenWidth), "\n")))
	}
	blocks = append(blocks, list("\n", append(notes, words.Wrap(s.Footer, screenWidth)...)...))
	screen := "ds-stats, " + s.Period + "\n" + list("\n\n", blocks...) + "\n"
	// The empty lines give way if that makes the report fit.
	if tight := strings.ReplaceAll(screen, "\n\n", "\n"); !fits(screen) && fits(tight) {
		screen = tight
	}
	if rows := exportLines(s.Exports, style); rows != nil {
		screen += "\n" + strings.Join(rows, "\n") + "\n"
	}
	_, err := io.WriteString(w, screen)
	return err
}

func fits(screen string) bool { return strings.Count(screen, "\n") <= screenHeight }

// columns lays out a table's names and first two columns in lines of one length.
func columns(t table) []string {
	if len(t.Rows) == 0 {
		return nil
	}
	rows := append([]row{{Name: t.Heading, Cells: t.Columns}}, t.Brief...)
	var name, first, second int // the widths of the columns
	for _, r := range rows {
		name = max(name, min(len(r.Name), nameWidth))
		first = max(first, len(r.Cells[0]))
		second = max(second, len(r.Cells[1]))
	}
	var lines []string
	for _, r := range rows {
		if len(r.Name) > nameWidth {
			r.Name = r.Name[:nameWidth-3] + "..."
		}
		lines = append(lines, fmt.Sprintf("%-*s  %*s  %*s", name, r.Name, first, r.Cells[0], second, r.Cells[1]))
	}
	return lines
}

// sideBySide puts two tables next to each other, or one below the other when they do not fit.
func sideBySide(left, right []string, style console.Style) string {
	const gap = 5
	block := func(lines []string) string {
		if len(lines) > 0 {
			lines[0] = style.Bold(lines[0])
		}
		return strings.Join(lines, "\n")
	}
	if len(left) == 0 || len(right) == 0 || len(left[0])+gap+len(right[0]) > screenWidth {
		return list("\n\n", block(left), block(right))
	}
	width := len(left[0]) + gap
	for i, line := range right {
		if i == len(left) {
			left = append(left, "")
		}
		left[i] = fmt.Sprintf("%-*s%s", width, left[i], line)
	}
	return block(left)
}
