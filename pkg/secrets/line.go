package secrets

import "strings"

// maxLine is the longest line that is read in one piece.
const maxLine = 1 << 20

// A line is the text up to a line feed or a \n escape.
type line struct {
	text string
	size int   // with its ending
	seen class // the classes of all its bytes
}

// firstLine returns the line that text starts with. It reports false if the line
// is unfinished, which it cannot be when text is final.
func firstLine(text string, final bool) (line, bool) {
	window := text[:min(len(text), maxLine)]
	var seen class
	i := 0
	// Most of a line is read eight bytes at a time, because a branch for each byte would halve the speed.
	for ; i+8 <= len(window); i += 8 {
		b := window[i : i+8]
		c := classes[b[0]] | classes[b[1]] | classes[b[2]] | classes[b[3]] | classes[b[4]] | classes[b[5]] | classes[b[6]] | classes[b[7]]
		if c&(newline|special) != 0 {
			break
		}
		seen |= c
	}
	for ; i < len(window); i++ {
		c := classes[window[i]]
		if c&(newline|special) != 0 {
			if c == newline {
				return line{window[:i], i + 1, seen}, true
			}
			if window[i] == '\\' && byteAt(window, i+1) == 'n' {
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
