package billview

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"downshift/pkg/cmdline/console"
)

func number(n int64) string { return console.Grouped(strconv.FormatInt(n, 10)) }

// counted is a number with its noun.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(int64(n)) + " " + noun
}

// ifAny is a number with its noun and some more words, or "" for none.
func ifAny(n int, noun, more string) string {
	if n == 0 {
		return ""
	}
	return counted(n, noun) + more
}

func percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case math.Abs(share) < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// bar returns a value as a percentage of the largest, to draw it.
func bar(value, largest float64) float64 {
	if value <= 0 || largest <= 0 {
		return 0
	}
	return math.Round(1000*value/largest) / 10
}

// plain replaces the characters with which a name could command a terminal, break a line or reverse the text after it.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, console.Plain(text))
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
