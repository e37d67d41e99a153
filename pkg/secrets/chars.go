package secrets

import "strings"

// A class is a set of bytes. Classes combine with |, so (letter | dot).all(s) asks whether s is only letters and dots.
type class uint32

const (
	digit class = 1 << iota
	hexLower
	hexUpper
	otherLower
	otherUpper
	dash // - and _
	plus // + and /
	dot  // . and ~
	equals
	space
	quote
	special // starts an escape or a colour code, which a view rewrites
	newline
	atSign
	colon
	joint // other signs that may join a name to its value
	bar   // may part the cells of a table: | and the first byte of the characters that draw boxes

	lower  = hexLower | otherLower
	upper  = hexUpper | otherUpper
	letter = lower | upper
	alnum  = letter | digit
	hex    = digit | hexLower | hexUpper
	word   = alnum | dash
	base64 = alnum | plus | equals
	dotted = word | dot
	token  = word | plus | dot
)

var classes = [256]class{
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'a': hexLower, hexLower, hexLower, hexLower, hexLower, hexLower,
	'g': otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	'q': otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	'A': hexUpper, hexUpper, hexUpper, hexUpper, hexUpper, hexUpper,
	'G': otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	'Q': otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	'-': dash, '_': dash, '+': plus, '/': plus, '.': dot, '~': dot, '=': equals, '@': atSign, ':': colon,
	' ': space, '\t': space, '\r': space, '"': quote, '\'': quote, '`': quote,
	'\\': special, esc: special, hidden: special, '\n': newline, '>': joint, '(': joint, ',': joint,
	'?': joint, '|': joint | bar, 0xe2: bar,
}

// has reports whether b is in c.
func (c class) has(b byte) bool { return classes[b]&c != 0 }

// at reports whether s has a byte at i, and that byte is in c.
func (c class) at(s string, i int) bool { return uint(i) < uint(len(s)) && c.has(s[i]) }

// end returns where the run of c that starts at s[i] ends.
func (c class) end(s string, i int) int {
	for i < len(s) && c.has(s[i]) {
		i++
	}
	return i
}

// next returns the place of the first byte of c from s[i] on, or the end of s.
func (c class) next(s string, i int) int {
	for i < len(s) && !c.has(s[i]) {
		i++
	}
	return i
}

// start returns where the run of c that ends before s[i] starts.
func (c class) start(s string, i int) int {
	for i > 0 && c.has(s[i-1]) {
		i--
	}
	return i
}

// all reports whether every byte of s is in c.
func (c class) all(s string) bool { return c.end(s, 0) == len(s) }

// in reports whether any byte of s is in c.
func (c class) in(s string) bool {
	for i := range len(s) {
		if c.has(s[i]) {
			return true
		}
	}
	return false
}

// byteAt returns s[i], or a line feed beyond either end of the line.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return '\n'
}

// oneOf reports whether b is in set. The sets are so short that a loop is faster than strings.IndexByte.
func oneOf(b byte, set string) bool {
	for i := range len(set) {
		if set[i] == b {
			return true
		}
	}
	return false
}

// before returns at most n bytes that end before s[i]. Every look backwards is
// bounded like this, to keep the time linear.
func before(s string, i, n int) string { return s[max(0, i-n):i] }

func containsAny(s string, pieces ...string) bool {
	for _, p := range pieces {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

func hasSuffixFold(s, suffix string) bool {
	return strings.EqualFold(before(s, len(s), len(suffix)), suffix)
}

// lowerCase returns the lower-case form of a byte that is known to be a letter, or that is compared with one.
func lowerCase(b byte) byte { return b | 0x20 }
