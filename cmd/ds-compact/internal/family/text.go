package family

import (
	"hash/maphash"
	"strings"
)

// indented splits a line into its count of leading spaces and the rest.
func indented(line string) (indent int, text string) {
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	return indent, line[indent:]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber reads a decimal number, after any spaces, from the start of s.
func cutNumber(s string) (n int, rest string, ok bool) {
	_, s = indented(s)
	i := 0
	for ; i < len(s) && i < 9 && isDigit(s[i]); i++ {
		n = n*10 + int(s[i]-'0')
	}
	return n, s[i:], i > 0
}

// cutFraction reads "3/68", with any spaces before either number, from the start of s.
func cutFraction(s string) (n, total int, rest string, ok bool) {
	n, s, ok = cutNumber(s)
	if !ok || !strings.HasPrefix(s, "/") {
		return 0, 0, "", false
	}
	total, rest, ok = cutNumber(s[1:])
	return n, total, rest, ok
}

// cutFigure removes a figure such as "0.25" and the given unit from the end of s.
func cutFigure(s, unit string) (rest string, ok bool) {
	if !strings.HasSuffix(s, unit) {
		return s, false
	}
	end := len(s) - len(unit)
	i := end
	for i > 0 && (isDigit(s[i-1]) || s[i-1] == '.') {
		i--
	}
	if i == end {
		return s, false
	}
	return s[:i], true
}

// cutTime removes a time in brackets, such as " (0.25s)" for the unit "s)", from the end of s.
func cutTime(s, unit string) (rest string, ok bool) {
	rest, ok = cutFigure(s, unit)
	if !ok || !strings.HasSuffix(rest, " (") {
		return s, false
	}
	return rest[:len(rest)-2], true
}

// consistsOf reports whether s is one or more of the byte c.
func consistsOf(s string, c byte) bool {
	for i := range len(s) {
		if s[i] != c {
			return false
		}
	}
	return s != ""
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func hasAnySuffix(s string, suffixes ...string) bool {
	for _, p := range suffixes {
		if strings.HasSuffix(s, p) {
			return true
		}
	}
	return false
}

// firstWord returns s up to its first space.
func firstWord(s string) string {
	if i := strings.IndexByte(s, ' '); i >= 0 {
		return s[:i]
	}
	return s
}

var hashSeed = maphash.MakeSeed()

// hashOf lets a reader know a name again without holding it.
func hashOf(s string) uint64 { return maphash.String(hashSeed, s) }
