package present

import (
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-stash/internal/search"
)

const (
	hitsPerPage = 12
	// hitsRoom leaves space for the first and last lines of an answer.
	hitsRoom = Limit - 320
)

// A passage shows, as one block of lines, the hits whose lines touch.
type passage struct {
	handle string
	lines  []search.Line
}

// Hits returns one page of a search's results, counted from 1. For a search of several entries, sources maps each
// handle to its source, and each entry's passages are headed with both. Otherwise sources is nil.
func Hits(r search.Results, page int, sources map[string]string) (string, error) {
	if len(r.Hits) == 0 {
		return "No match. Try fewer or shorter words.\n", nil
	}
	var body string
	from, to := 0, 0
	for n := range page {
		if to == len(r.Hits) {
			return "", fmt.Errorf("there is no page %d; the last is %d", page, n)
		}
		var taken int
		body, taken = fill(r.Hits[to:], sources)
		from, to = to, to+taken
	}
	head := count(r.Total, "match", "matches")
	switch r.Hits[0].Grade {
	case search.AllWords:
		head += " of the words, none of the exact text"
	case search.SomeWords:
		head = "No line has all the words. " + head + " of some"
	}
	if to-from < r.Total {
		head += fmt.Sprintf("; %d-%d, best first", from+1, to)
	}
	text := head + ":\n" + body
	if to < len(r.Hits) {
		text += fmt.Sprintf("%d more: repeat with --page %d, or add words.\n", r.Total-to, page+1)
	} else if to < r.Total {
		text += fmt.Sprintf("%d more were not ranked: add words, or pipe get --raw through grep.\n", r.Total-to)
	}
	return text, nil
}

// fill renders as many of the hits as fit on a page, and always at least one.
func fill(hits []search.Hit, sources map[string]string) (text string, taken int) {
	var passages []passage
	for _, hit := range hits[:min(len(hits), hitsPerPage)] {
		passages = add(passages, hit)
		longer := render(passages, sources)
		if len(longer) > hitsRoom && taken > 0 {
			break
		}
		text = longer
		taken++
	}
	return text, taken
}

// add joins a hit to the first passage that it touches, or starts one.
func add(passages []passage, hit search.Hit) []passage {
	for i, p := range passages {
		farBelow := hit.Lines[0].Number > p.lines[len(p.lines)-1].Number+1
		farAbove := hit.Lines[len(hit.Lines)-1].Number < p.lines[0].Number-1
		if p.handle != hit.Handle || farBelow || farAbove {
			continue
		}
		for _, line := range hit.Lines {
			at, found := slices.BinarySearchFunc(p.lines, line, byPlace)
			if !found {
				p.lines = slices.Insert(p.lines, at, line)
			} else if line.Match {
				p.lines[at] = line
			}
		}
		passages[i] = p
		return passages
	}
	return append(passages, passage{hit.Handle, slices.Clone(hit.Lines)})
}

func byPlace(a, b search.Line) int {
	if a.Number != b.Number {
		return a.Number - b.Number
	}
	return a.Offset - b.Offset
}

// render writes lines as grep does: a colon after the number of a match, a dash after that of a neighbour.
func render(passages []passage, sources map[string]string) string {
	var out strings.Builder
	for i, p := range passages {
		if sources != nil && (i == 0 || passages[i-1].handle != p.handle) {
			fmt.Fprintf(&out, "== %s: %s\n", p.handle, origin(sources[p.handle]))
		} else if i > 0 {
			out.WriteString("--\n")
		}
		for _, line := range p.lines {
			mark, end := '-', ""
			if line.Match {
				mark = ':'
			}
			if line.Cut {
				end = "…"
			}
			fmt.Fprintf(&out, "%d%c %s%s%s\n", line.Number, mark, partOf(line.Offset), printable(line.Text), end)
		}
	}
	return out.String()
}
