package search

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	contextLines = 2
	contextWidth = 200
)

// A Line is a line of a stored text, or a part of a long one.
type Line struct {
	Number int
	// Offset is where Text starts in the line, and Cut whether the line goes on after it.
	Offset int
	Cut    bool
	Text   string
	Match  bool
}

// excerpt returns a candidate's line with its neighbours, or what surrounds the match in a long line.
func (c candidate) excerpt(data []byte) []Line {
	line := data[c.start:c.end]
	if len(line) > longLine {
		return []Line{part(line, c.number, c.at-reach, c.at+2*reach, true)}
	}
	lines := []Line{part(line, c.number, 0, len(line), true)}
	for n, end := 1, c.start; n <= contextLines && end > 0; n++ {
		start := bytes.LastIndexByte(data[:end-1], '\n') + 1
		lines = slices.Insert(lines, 0, part(data[start:end], c.number-n, 0, contextWidth, false))
		end = start
	}
	n := 0
	for next := range bytes.Lines(data[c.end:]) {
		n++
		if n > contextLines {
			break
		}
		lines = append(lines, part(next, c.number+n, 0, contextWidth, false))
	}
	return lines
}

func part(line []byte, number, from, to int, match bool) Line {
	line = bytes.TrimRight(line, "\r\n")
	from, to = runeStart(line, from), runeStart(line, to)
	return Line{Number: number, Offset: from, Cut: to < len(line), Text: string(line[from:to]), Match: match}
}

// runeStart brings an offset within line, and back to the start of its character.
func runeStart(line []byte, at int) int {
	at = min(max(at, 0), len(line))
	for back := 1; back < utf8.UTFMax && at > 0 && at < len(line) && !utf8.RuneStart(line[at]); back++ {
		at--
	}
	return at
}
