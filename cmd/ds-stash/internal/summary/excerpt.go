package summary

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	cutMark = "…"
	escape  = 0x1b

	// Widths of a quoted line, in bytes.
	wide   = 260
	narrow = 170

	longLine = 2000

	placeholderStart = "[REDACTED-"
	maxPlaceholder   = 100
)

// quote gives "NUMBER: TEXT" for the line at p, cut to about width bytes around p.
// A progress bar redraws its line after "\r": p selects one drawing, or the last if p starts the line.
func (s *source) quote(p spot, width int) string {
	l := s.lineOf(p)
	from, text := l.at, l.text
	end := from + len(text)
	cutBefore := from > s.start && s.data[from-1] != '\n'
	cutAfter := end < len(s.data) && s.data[end] != '\n'

	text = bytes.TrimRight(text, "\r \t")
	focus := min(p.at-from, len(text))
	drawn := focus
	if focus == 0 {
		drawn = len(text)
	}
	if i := bytes.LastIndexByte(text[:drawn], '\r'); i >= 0 {
		text = text[i+1:]
		focus = max(0, focus-i-1)
		cutBefore = true
	}
	if i := bytes.IndexByte(text[focus:], '\r'); i >= 0 {
		text = text[:focus+i]
		cutAfter = true
	}

	shown := printable(text)
	start := 0
	if at := len(printable(text[:focus])); at > width*2/3 {
		start = boundary(shown, max(0, min(at-width/2, len(shown)-width)))
	}
	stop := boundary(shown, start+width)
	return strconv.Itoa(p.line) + ": " + mark(cutBefore || start > 0) + shown[start:stop] + mark(cutAfter || stop < len(shown))
}

// lineOf returns the line at p, or as much of a long line as lies near p.
func (s *source) lineOf(p spot) line {
	from := max(s.start, p.at-longLine)
	if i := bytes.LastIndexByte(s.data[from:p.at], '\n'); i >= 0 {
		from += i + 1
	} else if from > s.start && s.data[from-1] != '\n' {
		from = max(s.start, len(upTo(s.data, from)))
	}
	text := s.data[from:min(len(s.data), p.at+longLine+maxPlaceholder)]
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return line{spot{p.line, from}, text[:i]}
	}
	return line{spot{p.line, from}, upTo(s.data[from:], len(text))}
}

// upTo returns the first n bytes of raw text, less what it takes to split no character, placeholder or colour code.
func upTo(text []byte, n int) []byte {
	if n >= len(text) {
		return text
	}
	from := max(0, n-maxPlaceholder)
	from += bytes.LastIndexByte(text[from:n], '\n') + 1
	if i := bytes.LastIndexByte(text[from:n], escape); i >= 0 && skipEscape(text, from+i) > n {
		return text[:from+i]
	}
	return text[:from+boundary(string(text[from:min(len(text), n+len(placeholderStart))]), n-from)]
}

// clip makes text printable and cuts it to about width bytes.
func clip(text []byte, width int) string {
	read := len(upTo(text, longLine))
	shown := printable(text[:read])
	stop := boundary(shown, width)
	return shown[:stop] + mark(stop < len(shown) || read < len(text))
}

func mark(cut bool) string {
	if cut {
		return cutMark
	}
	return ""
}

// boundary moves i back until a cut there splits neither a character nor a placeholder.
func boundary(s string, i int) int {
	if i >= len(s) {
		return len(s)
	}
	for i > 0 && !utf8.RuneStart(s[i]) {
		i--
	}
	from := max(0, i-maxPlaceholder)
	to := min(len(s), i+len(placeholderStart)-1)
	if n := strings.LastIndex(s[from:to], placeholderStart); n >= 0 && !strings.Contains(s[from+n:i], "]") {
		return from + n
	}
	return i
}

// printable drops terminal escapes, and replaces control characters and invalid UTF-8.
func printable(text []byte) string {
	var b strings.Builder
	b.Grow(len(text))
	for i := 0; i < len(text); {
		if text[i] == escape {
			i = skipEscape(text, i)
			continue
		}
		r, n := utf8.DecodeRune(text[i:])
		if r != '\t' && unicode.IsControl(r) {
			r = utf8.RuneError
		}
		b.WriteRune(r)
		i += n
	}
	return b.String()
}

// skipEscape returns the offset after the colour code or other control sequence at i.
func skipEscape(text []byte, i int) int {
	i++
	if i == len(text) || text[i] != '[' {
		return i
	}
	i++
	for i < len(text) && text[i] >= '0' && text[i] <= '?' {
		i++
	}
	if i < len(text) && isLetter(text[i]) {
		i++
	}
	return i
}
