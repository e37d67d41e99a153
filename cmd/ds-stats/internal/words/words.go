// Package words writes the numbers, lines and names of every report in one way.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"downshift/pkg/cmdline/console"
)

// Number returns n with its digits in groups.
func Number(n int64) string { return console.Grouped(strconv.FormatInt(n, 10)) }

// Counted is [console.Counted] for either type of count.
func Counted[N int | int64](n N, noun string) string { return console.Counted(int(n), noun) }

// Percent formats a share. It never rounds a part down to nothing, or up to the whole.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case math.Abs(share) < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*share)
	case share < 1:
		share = min(share, 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// Wrap breaks text into lines at spaces. It prefers a space that ends a separator in the second half of a line. The
// width is in bytes, and a longer word gets a line of its own.
func Wrap(text string, width int, separators ...string) []string {
	var lines []string
	for len(text) > width {
		head := text[:width+1]
		end := 0
		for _, separator := range separators {
			end = max(end, strings.LastIndex(head, separator)+len(separator)-1)
		}
		if end < width/2 {
			end = strings.LastIndex(head, " ")
		}
		if end < 0 {
			end = strings.Index(text, " ")
		}
		if end < 0 {
			break
		}
		lines = append(lines, text[:end])
		text = text[end+1:]
	}
	return append(lines, text)
}

// Code keeps a name from being markup, a link or a mention in Markdown. No escape works both in a code span and in a
// table, so an odd name is written with character references.
func Code(name string) string {
	isOdd := func(r rune) bool { return !IsInWord(r) && !strings.ContainsRune(" ._:/@+", r) }
	if !strings.ContainsFunc(name, isOdd) {
		return "`" + name + "`"
	}
	var escaped strings.Builder
	for _, r := range name {
		if IsInWord(r) || r == ' ' {
			escaped.WriteRune(r)
		} else {
			fmt.Fprintf(&escaped, "&#%d;", r)
		}
	}
	return "<code>" + escaped.String() + "</code>"
}

// IsInWord reports whether a character can be a part of an ordinary word.
func IsInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' }
