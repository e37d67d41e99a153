// Package chars has the sets of bytes, and the small searches, with which the detector reads a line.
package chars

import (
	"slices"
	"strings"
)

// The bytes that are special besides the backslash.
const (
	Esc = 0x1b
	// Hidden stands in a view for a placeholder, or for a value already found.
	Hidden = 0x00
)

// A Class is a set of bytes. Classes combine with |, so (Letter | Dot).All(s) asks whether s is only letters and dots.
type Class uint32

// The classes. Each byte has one of the first group, but for |, and the second group combines them.
const (
	Digit Class = 1 << iota
	HexLower
	hexUpper
	otherLower
	otherUpper
	Dash // - and _
	Plus // + and /
	Dot  // . and ~
	Equals
	Space
	Quote
	Special // starts an escape or a colour code, which a view rewrites
	Newline
	AtSign
	Colon
	Joint // other signs that may join a name to its value
	Bar   // may part the cells of a table: | and the first byte of the characters that draw boxes

	Lower  = HexLower | otherLower
	Upper  = hexUpper | otherUpper
	Letter = Lower | Upper
	Alnum  = Letter | Digit
	Hex    = Digit | HexLower | hexUpper
	Word   = Alnum | Dash
	Base64 = Alnum | Plus | Equals
	Dotted = Word | Dot
	Token  = Word | Plus | Dot
)

// Classes has the class of each byte.
var Classes = [256]Class{
	'0': Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit,
	'a': HexLower, HexLower, HexLower, HexLower, HexLower, HexLower,
	'g': otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	'q': otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	'A': hexUpper, hexUpper, hexUpper, hexUpper, hexUpper, hexUpper,
	'G': otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	'Q': otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	'-': Dash, '_': Dash, '+': Plus, '/': Plus, '.': Dot, '~': Dot, '=': Equals, '@': AtSign, ':': Colon,
	' ': Space, '\t': Space, '\r': Space, '"': Quote, '\'': Quote, '`': Quote,
	'\\': Special, Esc: Special, Hidden: Special, '\n': Newline, '>': Joint, '(': Joint, ',': Joint,
	'?': Joint, '|': Joint | Bar, 0xe2: Bar,
}

// Has reports whether b is in c.
func (c Class) Has(b byte) bool { return Classes[b]&c != 0 }

// At reports whether s has a byte at i, and that byte is in c.
func (c Class) At(s string, i int) bool { return uint(i) < uint(len(s)) && c.Has(s[i]) }

// End returns where the run of c that starts at s[i] ends.
func (c Class) End(s string, i int) int {
	for i < len(s) && c.Has(s[i]) {
		i++
	}
	return i
}

// Next returns the place of the first byte of c from s[i] on, or the end of s.
func (c Class) Next(s string, i int) int {
	for i < len(s) && !c.Has(s[i]) {
		i++
	}
	return i
}

// Start returns where the run of c that ends before s[i] starts.
func (c Class) Start(s string, i int) int {
	for i > 0 && c.Has(s[i-1]) {
		i--
	}
	return i
}

// All reports whether every byte of s is in c.
func (c Class) All(s string) bool { return c.End(s, 0) == len(s) }

// In reports whether any byte of s is in c.
func (c Class) In(s string) bool {
	for i := range len(s) {
		if c.Has(s[i]) {
			return true
		}
	}
	return false
}

// ByteAt returns s[i], or a line feed beyond either end of the line.
func ByteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return '\n'
}

// OneOf reports whether b is in set. The sets are so short that a loop is faster than strings.IndexByte.
func OneOf(b byte, set string) bool {
	for i := range len(set) {
		if set[i] == b {
			return true
		}
	}
	return false
}

// Before returns at most n bytes that end before s[i]. Every look backwards is
// bounded like this, to keep the time linear.
func Before(s string, i, n int) string { return s[max(0, i-n):i] }

// ContainsAny reports whether s has one of the pieces in it.
func ContainsAny(s string, pieces ...string) bool {
	for _, p := range pieces {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

// HasSuffixFold reports whether s ends in suffix, in any letter case.
func HasSuffixFold(s, suffix string) bool {
	return strings.EqualFold(Before(s, len(s), len(suffix)), suffix)
}

// LowerCase returns the lower-case form of a byte that is known to be a letter, or that is compared with one.
func LowerCase(b byte) byte { return b | 0x20 }

// StartsWithAny reports whether s starts with one of the prefixes. An empty one does not count.
func StartsWithAny(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return p != "" && strings.HasPrefix(s, p) })
}
