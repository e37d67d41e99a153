package present

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable drops colour codes and puts "?" for other control characters and stray bytes, so that stored text cannot
// command a terminal. It never makes text longer.
func printable(text string) string {
	var out strings.Builder
	for text != "" {
		if rest, ok := strings.CutPrefix(text, "\x1b["); ok {
			rest = strings.TrimLeft(rest, "0123456789;")
			if strings.HasPrefix(rest, "m") || strings.HasPrefix(rest, "K") {
				text = rest[1:]
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text)
		isStrayByte := r == utf8.RuneError && size == 1
		if isStrayByte || unicode.IsControl(r) && r != '\t' {
			r = '?'
		}
		out.WriteRune(r)
		text = text[size:]
	}
	return out.String()
}

// count writes "1 line" or "2 lines".
func count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// partOf returns the label before a later part of a long line. It counts bytes from 1, as cut -b does.
func partOf(offset int) string {
	if offset == 0 {
		return ""
	}
	return fmt.Sprintf("[byte %d] …", offset+1)
}
