// Package summary describes a big tool result in a few kilobytes, so that its
// reader seldom has to search it. Call Of; the result depends on its arguments alone.
//
// One pass (survey.go) groups similar lines and finds the severe and the rare
// ones. A view adds what a known format offers: JSON, a table, grep matches, a
// file listing, a git log or a document. Each finding is a section of ranked
// entries, and a page shares the budget among the sections.
//
// Lines are numbered from 1 and split at "\n" only.
//
// # Notation
//
// "12: text" is line 12 verbatim, without colour codes or trailing blanks. "…" marks a cut, which never splits a character
// or a placeholder. Control characters and invalid UTF-8 appear as U+FFFD. "40× like 12: text" stands for 40 similar lines.
// "(5 of 80)" after a title says that a list is incomplete.
//
// # Limits
//
//   - Similar lines are grouped by their words, so a count can include lines that differ in a name or a verb.
//   - Severity comes from a list of words, mostly English. Other bad news is shown only if its words are rare, and prose
//     about errors can be listed as severe.
//   - From 32 MiB, 600,000 lines or 4 million table cells, evenly spaced blocks are read, so a single error can be missed.
//     JSON structure covers the first 32 MiB or 3 million tokens, 16 levels and 3,000 paths. The summary says when any of
//     this applies.
//   - A line is never sampled, so the time grows with its length.
//   - A table needs a header. JSON inside a JSON string is not unpacked. UTF-16 counts as binary.
package summary

import (
	"fmt"
	"strings"
)

// A view is what a format adds to a summary.
type view struct {
	shape    string // names the format and counts its records
	sections []section
	ends     int  // how many of the first and of the last lines to quote
	complete bool // its sections say all, and the survey of the lines would only add noise
	records  bool // it describes records, so its sections already say what repeats
}

// Of describes data in at most budget bytes of valid UTF-8, ending in a newline.
// A budget below 1 gives the empty string.
func Of(data []byte, budget int) string {
	src := newSource(data)
	if len(data) == 0 {
		return fit("Empty.\n", budget)
	}
	if src.binary() {
		return layOut(src, size(len(data))+" of binary data"+fileType(data)+".", []section{printableRuns(src)}, budget)
	}
	v := recognise(src)
	middle := v.sections
	if !v.complete {
		s := surveyOf(src)
		switch {
		case v.records:
			middle = append(middle, s.severe(3), s.rare(1, byWords))
		case s.varied():
			middle = append(middle, s.severe(4), s.outliers(), s.rare(1, byWords), s.repeated(1), samples(src))
			v.ends *= 3
		default:
			middle = append(middle, s.severe(6), s.outliers(), s.rare(4, byWordsAndShape), s.repeated(3))
		}
	}
	sections := append([]section{firstLines(src, v.ends)}, middle...)
	return layOut(src, headline(src, v.shape), append(sections, lastLines(src, v.ends)), budget)
}

// recognise tries the formats, strictest first.
func recognise(src *source) view {
	for _, try := range []func(*source) (view, bool){jsonView, gitLogView, grepView, listingView, tableView, htmlView, markdownView} {
		if v, ok := try(src); ok {
			return v
		}
	}
	return view{ends: 4}
}

func headline(src *source, shape string) string {
	parts := []string{size(len(src.data)) + ", " + plural(src.count, "line") + "."}
	if shape != "" {
		parts = append(parts, shape+".")
	}
	if src.stride > 1 {
		parts = append(parts, fmt.Sprintf("Sampled: counts and findings by line cover about 1/%d of it.", src.stride))
	}
	return strings.Join(parts, " ")
}

func size(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	}
	return plural(n, "byte")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
