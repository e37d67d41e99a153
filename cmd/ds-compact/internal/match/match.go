// Package match has the small tests and cuts of a line that the readers of output are made of. None of them allocates.
package match

import (
	"hash/maphash"
	"strings"
)

// Indented splits a line into its count of leading spaces and the rest.
func Indented(line string) (indent int, text string) {
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent, line[indent:]
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// CutNumber reads a decimal number, after any spaces, from the start of s.
func CutNumber(s string) (n int, rest string, ok bool) {
	_, s = Indented(s)
	i := 0
	for ; i < len(s) && i < 9 && IsDigit(s[i]); i++ {
		n = n*10 + int(s[i]-'0')
	}
	return n, s[i:], i > 0
}

// CutFraction reads "3/68", with any spaces before either number, from the start of s.
func CutFraction(s string) (n, total int, rest string, ok bool) {
	n, s, ok = CutNumber(s)
	if !ok || !strings.HasPrefix(s, "/") {
		return 0, 0, "", false
	}
	total, rest, ok = CutNumber(s[1:])
	return n, total, rest, ok
}

// CutFigure removes a figure such as "0.25" and the given unit from the end of s.
func CutFigure(s, unit string) (rest string, ok bool) {
	if !strings.HasSuffix(s, unit) {
		return s, false
	}
	end := len(s) - len(unit)
	i := end
	for i > 0 && (IsDigit(s[i-1]) || s[i-1] == '.') {
		i--
	}
	if i == end {
		return s, false
	}
	return s[:i], true
}

// CutTime removes a time in brackets, such as " (0.25s)" for the unit "s)", from the end of s.
func CutTime(s, unit string) (rest string, ok bool) {
	rest, ok = CutFigure(s, unit)
	if !ok || !strings.HasSuffix(rest, " (") {
		return s, false
	}
	return rest[:len(rest)-2], true
}

// ConsistsOf reports whether s is one or more of the byte c.
func ConsistsOf(s string, c byte) bool {
	for i := range len(s) {
		if s[i] != c {
			return false
		}
	}
	return s != ""
}

// HasAnyPrefix reports whether s starts with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	for _, p := range suffixes {
		if strings.HasSuffix(s, p) {
			return true
		}
	}
	return false
}

// FirstWord returns s up to its first space.
func FirstWord(s string) string {
	if i := strings.IndexByte(s, ' '); i >= 0 {
		return s[:i]
	}
	return s
}

var hashSeed = maphash.MakeSeed()

// HashOf lets a reader know a name again without holding it.
func HashOf(s string) uint64 { return maphash.String(hashSeed, s) }

// IsScriptPath reports whether s names a file of JavaScript or its like.
func IsScriptPath(s string) bool {
	return HasAnySuffix(s, ".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte")
}
