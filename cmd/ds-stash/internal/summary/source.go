package summary

import (
	"bytes"
	"slices"
)

const (
	// Beyond either limit only a sample of the lines is read.
	maxBytes = 32 << 20
	maxLines = 600_000

	sampleBlock = 32 << 10
	bom         = "\ufeff"
)

// A source is the text being described.
type source struct {
	data   []byte
	start  int // past the byte order mark
	count  int // lines
	stride int // one block in this many is read
}

// A spot is a byte offset in the source, with its line number.
type spot struct{ line, at int }

// A line is a line's start and its text without the line ending.
type line struct {
	spot
	text []byte
}

func newSource(data []byte) *source {
	s := &source{data: data, count: newlines(data)}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		s.count++
	}
	if hasPrefix(data, bom) {
		s.start = len(bom)
	}
	s.stride = 1 + min(max(len(data)/maxBytes, s.count/maxLines), s.count/1000)
	return s
}

// lineAt reads from p to the end of its line, and says where the next line starts.
func (s *source) lineAt(p spot) (line, spot) {
	text := s.data[p.at:]
	next := spot{p.line + 1, len(s.data)}
	if n := bytes.IndexByte(text, '\n'); n >= 0 {
		text = text[:n]
		next.at = p.at + n + 1
	}
	if n := len(text); n > 0 && text[n-1] == '\r' {
		text = text[:n-1]
	}
	return line{p, text}, next
}

// lines yields every line, or evenly spaced blocks of lines when the source is sampled.
func (s *source) lines(yield func(line) bool) {
	blockEnd := sampleBlock
	for p := (spot{1, s.start}); p.at < len(s.data); {
		var l line
		l, p = s.lineAt(p)
		if !yield(l) {
			return
		}
		if s.stride > 1 && p.at >= blockEnd {
			// The last block is always read: failures gather at the end.
			if to := min(p.at+(s.stride-1)*sampleBlock, len(s.data)-sampleBlock); to > p.at {
				p = s.lineAfter(p, to)
			}
			blockEnd = p.at + sampleBlock
		}
	}
}

// lineAfter finds the first line that starts after offset, counting on from p.
func (s *source) lineAfter(p spot, offset int) spot {
	_, next := s.lineAt(spot{p.line + newlines(s.data[p.at:offset]), offset})
	return next
}

// following returns up to n lines that are not blank, from p on.
func (s *source) following(p spot, n int) []line {
	var found []line
	last := p.line + 4*n + 100 // the search gives up among so many blank lines
	for p.at < len(s.data) && len(found) < n && p.line < last {
		var l line
		l, p = s.lineAt(p)
		if !blank(l.text) {
			found = append(found, l)
		}
	}
	return found
}

// opening returns the lines by which a format is recognised.
func (s *source) opening() []line { return s.following(spot{1, s.start}, 60) }

// mostly reports whether at least four in five of the lines, and at least three, pass the test.
func mostly(lines []line, test func([]byte) bool) bool {
	n := 0
	for _, l := range lines {
		if len(l.text) <= 16*longLine && test(l.text) {
			n++
		}
	}
	return n >= 3 && 5*n >= 4*len(lines)
}

func newlines(b []byte) int { return bytes.Count(b, []byte{'\n'}) }
func blank(b []byte) bool   { return len(bytes.TrimSpace(b)) == 0 }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isLetter(c byte) bool  { return 'a' <= c && c <= 'z' || isUpper(c) }
func isUpper(c byte) bool   { return 'A' <= c && c <= 'Z' }

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

func hasSuffix(b []byte, suffix string) bool {
	return len(b) >= len(suffix) && string(b[len(b)-len(suffix):]) == suffix
}

func hasAnySuffix(b []byte, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return hasSuffix(b, suffix) })
}
