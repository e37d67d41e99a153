package billview

import (
	"math"
	"strings"

	"downshift/cmd/ds-stats/internal/words"
)

// ifAny is a number with its noun and some more words, or "" for none.
func ifAny(n int, noun, more string) string {
	if n == 0 {
		return ""
	}
	return words.Counted(n, noun) + more
}

// bar returns a value as a percentage of the largest, to draw it.
func bar(value, largest float64) float64 {
	if value <= 0 || largest <= 0 {
		return 0
	}
	return math.Round(1000*value/largest) / 10
}

// shorten leaves out a part of a text that has more than so many characters. It keeps a session's id, which comes
// first, and the end of a path.
func shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	head := most * 5 / 8
	return string(runes[:head]) + "..." + string(runes[len(runes)-(most-3-head):])
}

// capital starts one of our own words with a capital letter.
func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
