package summary

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	maxColumns = 200
	maxCells   = 4_000_000 // beyond this the rows are sampled
)

// A layout is a way to split rows into cells.
type layout struct {
	name  string
	split func(cells [][]byte, row []byte) [][]byte
}

// tableView describes rows under a header, which may follow a short preamble.
func tableView(src *source) (view, bool) {
	opening := src.opening()
	for i, header := range opening[:min(len(opening), 4)] {
		if len(header.text) > 2*longLine {
			continue
		}
		for _, l := range layouts(header.text) {
			names := l.split(nil, header.text)
			if !areNames(names) {
				continue
			}
			if mostly(opening[i+1:], func(row []byte) bool { return len(l.split(nil, row)) == len(names) }) {
				return describeTable(src, header.line, l, names), true
			}
		}
	}
	return view{}, false
}

// layouts returns the layouts that are worth trying for a header.
func layouts(header []byte) []layout {
	found := []layout{
		{"TSV", delimited('\t')},
		{"CSV", delimited(',')},
		{"CSV with semicolons", delimited(';')},
		{"Table", delimited('|')},
	}
	if starts := columnStarts(header); len(starts) >= 3 || len(starts) == 2 && isUpper(header[0]) {
		found = append(found, layout{"Table", aligned(starts)})
	}
	padded := bytes.Contains(bytes.TrimSpace(header), []byte("  "))
	inCapitals := bytes.Equal(header, bytes.ToUpper(header))
	if n := len(bytes.Fields(header)); n >= 3 && padded && inCapitals {
		found = append(found, layout{"Table", spaced(n)})
	}
	return found
}

// areNames reports whether cells look like a header: short, different, and not numbers or times.
func areNames(cells [][]byte) bool {
	seen := map[string]bool{}
	for _, c := range cells {
		if len(c) == 0 {
			continue
		}
		if len(c) > 48 || isDigit(c[0]) || seen[string(c)] || bytes.ContainsAny(c, `={"`) || c[0] == '[' {
			return false
		}
		seen[string(c)] = true
	}
	return len(seen) >= 2 && len(cells) <= maxColumns
}

func delimited(separator byte) func([][]byte, []byte) [][]byte {
	return func(cells [][]byte, row []byte) [][]byte {
		start, quoted := 0, false
		for i, c := range row {
			if c == '"' && separator != '\t' && separator != '|' {
				quoted = !quoted
			} else if c == separator && !quoted && len(cells) < maxColumns {
				cells = append(cells, unquote(row[start:i]))
				start = i + 1
			}
		}
		return append(cells, unquote(row[start:]))
	}
}

func unquote(cell []byte) []byte {
	cell = bytes.TrimSpace(cell)
	if n := len(cell); n >= 2 && cell[0] == '"' && cell[n-1] == '"' {
		return cell[1 : n-1]
	}
	return cell
}

// columnStarts finds the names that follow two spaces or more.
func columnStarts(header []byte) []int {
	starts := []int{0}
	for i := indent(header) + 2; i < len(header); i++ {
		if header[i] != ' ' && header[i-1] == ' ' && header[i-2] == ' ' {
			starts = append(starts, i)
		}
	}
	return starts
}

// aligned splits left-aligned columns, whose cells may be empty or hold spaces.
func aligned(starts []int) func([][]byte, []byte) [][]byte {
	return func(cells [][]byte, row []byte) [][]byte {
		for i, from := range starts {
			to := len(row)
			if i+1 < len(starts) {
				to = min(to, starts[i+1])
			}
			if from >= len(row) || from > 0 && row[from-1] != ' ' {
				break
			}
			cell := bytes.TrimSpace(row[from:to])
			if len(cell) > 0 && row[from] == ' ' {
				break
			}
			cells = append(cells, cell)
		}
		return cells
	}
}

// spaced splits at spaces, and gives the last of n columns the rest of the row, as ps does.
func spaced(n int) func([][]byte, []byte) [][]byte {
	return func(cells [][]byte, row []byte) [][]byte {
		for row = bytes.TrimSpace(row); len(row) > 0; row = bytes.TrimLeft(row, " ") {
			if len(cells) == n-1 {
				return append(cells, row)
			}
			var cell []byte
			cell, row, _ = bytes.Cut(row, []byte{' '})
			cells = append(cells, cell)
		}
		return cells
	}
}

func describeTable(src *source, headerLine int, lay layout, names [][]byte) view {
	src.stride = max(src.stride, 1+min(src.count*len(names), len(src.data))/maxCells)
	columns := make([]column, len(names))
	var cells [][]byte
	var odd []oddity
	rows := 0
	ragged := 0 // lines that do not fit the columns
	resume := 0 // the end of the last row, which may have had several lines
	for l := range src.lines {
		isRule := len(bytes.TrimLeft(l.text, "-+|=: ")) == 0
		if l.line <= headerLine || l.at < resume || isRule {
			continue
		}
		if strings.HasPrefix(lay.name, "CSV") {
			l.text = wholeRow(src, l)
			resume = l.at + len(l.text)
		}
		p := place{l.spot, l.at}
		cells = lay.split(cells[:0], l.text)
		if len(cells) != len(names) {
			ragged++
			if ragged <= few {
				odd = append(odd, oddity{p, "does not fit the columns", 1})
			}
			continue
		}
		rows++
		for i, cell := range cells {
			columns[i].add(cell, p)
		}
	}
	described := section{title: "Columns", weight: 4}
	for i, name := range names {
		if c := &columns[i]; c.count > 0 && len(name)+len(c.example) > 0 {
			described.entries = append(described.entries, entry{text: "  " + label(string(name)) + ": " + c.describe()})
			odd = append(odd, c.oddities(label(string(name)))...)
		}
	}
	described.total = len(described.entries)
	odd = rankOddities(odd)
	oddRows := section{title: "Odd rows", weight: 7, total: len(odd), byLine: true}
	for _, o := range best(odd) {
		e := src.entry(o.spot, wide)
		e.text = o.why + " at " + e.text
		e.noted = true
		oddRows.entries = append(oddRows.entries, e)
	}
	shape := fmt.Sprintf("%s: %s, %s", lay.name, plural(rows, "row"), plural(described.total, "column"))
	if src.stride > 1 {
		shape = fmt.Sprintf("%s: up to %d rows, %s", lay.name, src.count-headerLine, plural(described.total, "column"))
	} else if ragged > 0 {
		shape += ", " + plural(ragged, "other line")
	}
	return view{shape: shape, sections: []section{described, oddRows}, ends: 2, records: true}
}

// wholeRow extends a CSV row over the line breaks inside a quoted cell. A quote that never closes is a typo.
func wholeRow(src *source, l line) []byte {
	quotes := bytes.Count(l.text, []byte{'"'})
	if quotes%2 == 0 {
		return l.text
	}
	opensCell := l.text[0] == '"' || bytes.Contains(l.text, []byte(`,"`)) || bytes.Contains(l.text, []byte(`;"`))
	if !opensCell {
		return l.text
	}
	_, p := src.lineAt(l.spot)
	for p.at < len(src.data) && p.line < l.line+50 {
		var more line
		more, p = src.lineAt(p)
		quotes += bytes.Count(more.text, []byte{'"'})
		if quotes%2 == 0 {
			return src.data[l.at : more.at+len(more.text)]
		}
	}
	return l.text
}
