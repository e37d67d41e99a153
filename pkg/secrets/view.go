package secrets

import (
	"math/bits"
	"strconv"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

const (
	// foreign stands for an escaped character that no rule cares about.
	foreign = 0x80
	// separator stands for a NUL between two fields, as in the output of env -0. Like a NUL, it ends a value even in quotes.
	separator = '\r'
)

// A view is a line as the rules read it: colour codes are gone, and each escape
// and placeholder is one byte. So no match can begin or end inside one of them.
type view struct {
	text string
	// source[i] is where text[i] came from. It is empty when text is the line itself.
	source []span
}

type span struct{ start, end int32 }

// read makes v the view of line, whose bytes have the classes in seen.
// The masks are places in line, in order, that the view shows as hidden.
func (v *view) read(line string, seen chars.Class, masks []Match) {
	v.text = line
	v.source = v.source[:0]
	if seen&chars.Special == 0 && len(masks) == 0 {
		mayHavePlaceholder := seen&chars.Dash != 0 && strings.Contains(line, placeholderOpen)
		if !mayHavePlaceholder {
			return
		}
	}
	var text strings.Builder
	text.Grow(len(line))
	for i := 0; i < len(line); {
		b, n := line[i], 1 // the next byte of the view, and how many bytes of the line it stands for
		switch {
		case len(masks) > 0 && masks[0].Start <= i:
			b, n = chars.Hidden, masks[0].End-i
			masks = masks[1:]
		case b == '[':
			if _, size := leadingPlaceholder(line[i:]); size > 0 {
				b, n = chars.Hidden, size
			}
		case chars.Special.Has(b):
			if size := colourCode(line[i:]); size > 0 {
				i += size
				continue
			}
			b, n = unescape(line[i:])
		}
		text.WriteByte(b)
		v.source = append(v.source, span{int32(i), int32(i + n)})
		i += n
	}
	v.text = text.String()
}

// locate returns the place in the line of text[start:end].
func (v *view) locate(start, end int) (int, int) {
	if len(v.source) == 0 {
		return start, end
	}
	return int(v.source[start].start), int(v.source[end-1].end)
}

// width returns how many bytes spell text[i]. For a quote it tells how deep in
// nested strings the quote is.
func (v *view) width(i int) int {
	start, end := v.locate(i, i+1)
	return end - start
}

// followsColourCode reports whether a colour code stood before text[i].
func (v *view) followsColourCode(i int) bool {
	return i > 0 && i < len(v.source) && v.source[i-1].end != v.source[i].start
}

func backslashes(s string) int { return len(s) - len(strings.TrimLeft(s, `\`)) }

// colourCode returns the length of the terminal control sequence, raw or
// escaped, that s starts with, or 0.
func colourCode(s string) int {
	i := 1
	if s[0] != chars.Esc {
		i = backslashes(s)
		n := 0
		for _, spelling := range [...]string{"u001b", "u001B", "x1b", "x1B", "033", "e"} {
			if strings.HasPrefix(s[i:], spelling) {
				n = len(spelling)
			}
		}
		if i == 0 || n == 0 {
			return 0
		}
		i += n
	}
	if strings.HasPrefix(s[i:], "(B") { // tput sgr0
		return i + 2
	}
	if chars.ByteAt(s, i) != '[' {
		return 0
	}
	i++
	for i < len(s) && chars.OneOf(s[i], "0123456789;:?") {
		i++
	}
	if _, n := leadingPlaceholder(s[i-1:]); n > 0 || !chars.Letter.At(s, i) {
		return 0
	}
	return i + 1
}

// unescape returns the byte that the start of s stands for, and the length of
// its spelling. Backslashes double with each level of nesting, so a run counts as one.
func unescape(s string) (byte, int) {
	if s[0] == 0 {
		return separator, 1
	}
	n := backslashes(s)
	if n == 0 {
		return foreign, 1
	}
	switch b := chars.ByteAt(s, n); b {
	case '"', '\'':
		// A quote has 1, 3, 7 or 15 backslashes of its own, by its depth. Any others are an escaped backslash before it.
		if own := 1<<bits.TrailingZeros(^uint(n)) - 1; own < n {
			return '\\', n - own
		}
		return b, n + 1
	case '/':
		return b, n + 1
	case 't':
		return '\t', n + 1
	case 'r':
		return '\r', n + 1
	case 'b', 'f':
		if n%2 == 1 {
			return foreign, n + 1
		}
	case 'u':
		if strings.HasPrefix(s[n-1:], escapedNUL) {
			return separator, n + 5
		}
		if len(s) >= n+5 && chars.Hex.All(s[n+1:n+5]) {
			if r, _ := strconv.ParseUint(s[n+1:n+5], 16, 16); r >= ' ' && r < 0x7f {
				return byte(r), n + 5
			}
			return foreign, n + 5
		}
	}
	return '\\', n
}
