package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// A drawing is a run of the characters that the paths of SVG are written in, and whether it is such a path.
type drawing struct {
	start, end int
	isPath     bool
}

func inPathAlphabet(b byte) bool {
	return (chars.Digit | chars.Space).Has(b) || chars.OneOf(b, ".,-MmLlHhVvCcSsQqTtAaZze")
}

// inDrawing reports whether text[start:end] is part of an SVG path, whose numbers and commands can look like an address
// or a token. The last run is remembered, to keep the time linear.
func (s *scanner) inDrawing(start, end int) bool {
	text, d := s.text, &s.drawing
	if start < d.start || start >= d.end {
		*d = drawing{start: start, end: start}
		for d.end < len(text) && inPathAlphabet(text[d.end]) {
			d.end++
		}
		for d.start > 0 && inPathAlphabet(text[d.start-1]) {
			d.start--
		}
		d.isPath = isDrawing(text[:d.start], strings.TrimSpace(text[d.start:d.end]))
	}
	return d.isPath && end <= d.end
}

// isDrawing reports whether run, which follows lead, is a string that starts with a move, and is either the attribute d
// or has many numbers.
func isDrawing(lead, run string) bool {
	startsWithMove := chars.OneOf(chars.ByteAt(run, 0), "Mm") && (chars.Digit|chars.Dot|chars.Dash).At(run, chars.Space.End(run, 1))
	if !startsWithMove || !chars.Quote.At(lead, len(lead)-1) {
		return false
	}
	attribute := strings.TrimRight(chars.Before(lead, len(lead), naming.MaxLength), "\"'`=:{ ")
	return attribute[chars.Word.Start(attribute, len(attribute)):] == "d" || strings.Count(run, " ")+strings.Count(run, ",") >= 4
}
