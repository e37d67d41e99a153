package secrets

import (
	"strings"
	"unicode/utf8"

	"downshift/pkg/secrets/internal/chars"
)

const (
	// escapedNUL is how JSON spells a NUL.
	escapedNUL = `\u0000`
	// minWide is how many characters in a row must each have a NUL after them for a line to count as UTF-16.
	minWide = 4
)

// narrowed returns l without the NULs that UTF-16, in either byte order, puts beside each ASCII character.
// No byte order mark is needed, because output is often cut, or follows text in another encoding.
func (l line) narrowed() (line, offsets) {
	if l.seen&chars.Special == 0 || !isWide(l.text) {
		return l, nil
	}
	narrow := line{size: l.size}
	places := make(offsets, 0, len(l.text)/2+1)
	var text strings.Builder
	// TrimLeft takes off the two bytes of a byte order mark, which are invalid in UTF-8, and what a client replaces them with.
	for at := len(l.text) - len(strings.TrimLeft(l.text, "\ufffd")); at < len(l.text); {
		piece, nul := cutAtNUL(l.text[at:])
		next := at + len(piece) + nul
		following, _ := cutAtNUL(l.text[next:])
		end := next
		if isOneCharacter(piece) || isOneCharacter(following) { // any other NUL separates two fields
			end -= nul
		}
		text.WriteString(l.text[at:end])
		for i := at; i < end; i++ {
			places = append(places, int32(i))
			narrow.seen |= chars.Classes[l.text[i]]
		}
		at = next
	}
	narrow.text = text.String()
	return narrow, places
}

// offsets say where each byte of a narrowed line stood before. They are nil if the line was not in UTF-16.
type offsets []int32

// locate returns the former place of the bytes from start to end.
func (o offsets) locate(start, end int) (int, int) {
	if o == nil {
		return start, end
	}
	return int(o[start]), int(o[end-1]) + 1
}

func isWide(text string) bool {
	if !chars.ContainsAny(text, "\x00", escapedNUL) {
		return false
	}
	for inARow := 0; text != ""; {
		piece, nul := cutAtNUL(text)
		text = text[len(piece)+nul:]
		inARow++
		if !isOneCharacter(piece) {
			inARow = 0
		}
		if inARow == minWide {
			return true
		}
	}
	return false
}

// cutAtNUL returns what precedes the first NUL of s, and the length of that NUL's spelling, which is 0 if there is none.
func cutAtNUL(s string) (piece string, nul int) {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == 0:
			return s[:i], 1
		case strings.HasPrefix(s[i:], escapedNUL):
			return s[:i], len(escapedNUL)
		case strings.HasPrefix(s[i:], `\\`):
			i++
		}
	}
	return s, 0
}

// isOneCharacter reports whether s is one character, or a short escape for one.
func isOneCharacter(s string) bool {
	_, size := utf8.DecodeRuneInString(s)
	return s != "" && size == len(s) || len(s) == 2 && s[0] == '\\'
}
