package render

import (
	"fmt"
	"io"
	"strings"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

func markdown(w io.Writer, r *report.Report, _ console.Style) error {
	s := summarise(r)
	var facts, warnings []string
	for _, f := range s.Facts {
		facts = append(facts, "- **"+f.Label+":** "+strings.Join(f.Lines, "; "))
	}
	for _, warning := range s.Warnings {
		warnings = append(warnings, "> "+warning)
	}
	var daily string
	if len(s.Charts) > 0 {
		daily = "```text\n" + s.Charts[0].Per() + "\n" + strings.Join(sparklines(s.Charts), "\n") + "\n```"
	}
	page := list("\n\n", "## ds-stats, "+s.Period, "**"+s.Verdict.Answer+"** "+s.Verdict.Reason, list("\n", facts...),
		daily, markdownTable(s.Exports), markdownTable(s.Models), markdownTable(s.Families), markdownTable(s.People),
		list("\n>\n", warnings...), list(" ", s.Footer, s.Method))
	// GitHub reads the text between two dollar signs as a formula, so they are escaped, except in the chart's code block.
	before, after, _ := strings.Cut(page, daily)
	dollars := strings.NewReplacer("$", `\$`)
	_, err := fmt.Fprintln(w, dollars.Replace(before)+daily+dollars.Replace(after))
	return err
}

func markdownTable(t table) string {
	if len(t.Rows) == 0 {
		return ""
	}
	line := func(name string, cells []string, note string) string {
		return "| " + name + " | " + strings.Join(cells, " | ") + " |" + when(t.NoteHeading != "", " "+note+" |")
	}
	rule := "|---|" + strings.Repeat("--:|", len(t.Columns)) + when(t.NoteHeading != "", "---|")
	lines := []string{"### " + t.Title, "", line(t.Heading, t.Columns, t.NoteHeading), rule}
	for _, r := range t.Rows {
		lines = append(lines, line(words.Code(r.Name), r.Cells, r.Note))
	}
	return strings.Join(lines, "\n")
}
