package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// maxLine is the longest line that is read in one piece.
const maxLine = 1 << 20

// A line is the text up to a line feed or a \n escape.
type line struct {
	text string
	size int         // with its ending
	seen chars.Class // the classes of all its bytes
}

// firstLine returns the line that text starts with. It reports false if the line
// is unfinished, which it cannot be when text is final.
func firstLine(text string, final bool) (line, bool) {
	window := text[:min(len(text), maxLine)]
	var seen chars.Class
	i := 0
	// Most of a line is read eight bytes at a time, because a branch for each byte would halve the speed.
	for ; i+8 <= len(window); i += 8 {
		b := window[i : i+8]
		c := chars.Classes[b[0]] | chars.Classes[b[1]] | chars.Classes[b[2]] | chars.Classes[b[3]] |
			chars.Classes[b[4]] | chars.Classes[b[5]] | chars.Classes[b[6]] | chars.Classes[b[7]]
		if c&(chars.Newline|chars.Special) != 0 {
			break
		}
		seen |= c
	}
	for ; i < len(window); i++ {
		c := chars.Classes[window[i]]
		if c&(chars.Newline|chars.Special) != 0 {
			if c == chars.Newline {
				return line{window[:i], i + 1, seen}, true
			}
			if window[i] == '\\' && chars.ByteAt(window, i+1) == 'n' {
				return line{strings.TrimRight(window[:i], `\`), i + 2, seen}, true
			}
			if strings.HasPrefix(window[i:], "\\\x00n\x00") { // the same escape in UTF-16
				return line{strings.TrimRight(window[:i], "\\\x00"), i + 3, seen}, true
			}
		}
		seen |= c
	}
	if len(window) < maxLine {
		return line{window, len(window), seen}, final
	}
	// Break a huge line where a value, or a name and its value, is least likely to be.
	for _, gap := range [...]string{`",`, ",", " "} {
		if i := strings.LastIndex(window[maxLine/2:], gap); i >= 0 {
			window = window[:maxLine/2+i+len(gap)]
			break
		}
	}
	return line{window, len(window), seen}, true
}
