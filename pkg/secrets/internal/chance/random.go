// Package chance tells text that was drawn at random from text that is made of words.
package chance

import (
	"math"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// Bit is one bit of evidence in the result of randomness, which counts in tenths of a bit.
const Bit = 10

// followers lists, for each letter, the letters that commonly follow it in
// English words and in the names that programmers make of them.
var followers = [26]string{
	"bcdfgiklmnprstuvxy",    // a
	"aeijlorsuy",            // b
	"acefghiklmorstu",       // c
	"adefilnorsuy",          // d
	"abcdefgilmnopqrstvwxy", // e
	"adefilorstuy",          // f
	"aehinorsu",             // g
	"aeiot",                 // h
	"abcdefglmnoprstvxz",    // i
	"aeosu",                 // j
	"aegis",                 // k
	"adeilostuvy",           // l
	"abdeimopstu",           // m
	"acdefgiklmnopstuvy",    // n
	"abcdfgiklmnoprstuvw",   // o
	"aehikloprstu",          // p
	"u",                     // q
	"acdefgiklmnoprstuvwy",  // r
	"acehiklmopstuwy",       // s
	"acdefhilmoprstuwxy",    // t
	"abcdefgilmnoprst",      // u
	"aeio",                  // v
	"aehinors",              // w
	"ceipt",                 // x
	"amnpst",                // y
	"ae",                    // z
}

// Randomness returns roughly the log of the odds that s was drawn at random rather
// than made of words. Entropy cannot tell the two apart: a long identifier has as
// many different characters as a key. A random character adds about one bit,
// and a character of a name takes one away.
func Randomness(s string) int {
	sum := 0
	for i := 1; i < len(s); i++ {
		sum += pairOdds(s[i-1], s[i])
	}
	return sum
}

// pairOdds returns what two neighbouring bytes add to the randomness of a text.
func pairOdds(a, b byte) int {
	switch {
	case !chars.Alnum.Has(a) || !chars.Alnum.Has(b):
		return 0
	case chars.Digit.Has(a) && chars.Digit.Has(b):
		return -5
	case chars.Digit.Has(a) && chars.Upper.Has(b):
		return 5
	case chars.Upper.Has(a) && chars.Digit.Has(b):
		return 11
	case chars.Digit.Has(a) || chars.Digit.Has(b):
		return 17
	case chars.Lower.Has(a) && chars.Upper.Has(b):
		return 13
	}
	common := chars.OneOf(chars.LowerCase(b), followers[chars.LowerCase(a)-'a'])
	switch {
	case chars.Upper.Has(b) && common:
		return -6
	case chars.Upper.Has(b): // acronyms follow no spelling
		return 9
	case common:
		return -18
	default:
		return 24
	}
}

// Entropy returns the Shannon entropy of s in bits a character.
func Entropy(s string) float64 {
	var counts [256]int32
	for i := range len(s) {
		counts[s[i]]++
	}
	sum := 0.0
	for i := range len(s) {
		if n := counts[s[i]]; n > 0 {
			p := float64(n) / float64(len(s))
			sum -= p * math.Log2(p)
			counts[s[i]] = 0
		}
	}
	return sum
}

// MixedCase reports whether s has letters of both cases.
func MixedCase(s string) bool { return chars.Lower.In(s) && chars.Upper.In(s) }

// IsPattern reports whether s is largely runs such as "abcd" or "AAAA": an alphabet or a table.
func IsPattern(s string) bool {
	n := 0
	for i := 2; i < len(s); i++ {
		step := s[i] - s[i-1]
		steady := step <= 1 && step == s[i-1]-s[i-2]           // "aaa" or "abc"
		alternating := s[i]-s[i-2] == 1 && s[i]^s[i-1] == 0x20 // "aBb", as in an alphabet of both cases
		if steady || alternating {
			n++
		}
	}
	return n*3 > len(s)
}

// IsHexKey reports whether s is 16 or more hex digits, perhaps in groups as in a UUID.
func IsHexKey(s string) bool {
	s = strings.TrimPrefix(s, "0x")
	return len(s) >= 16 && (chars.Hex | chars.Dash).All(s) && chars.Digit.In(s) && chars.Letter.In(s)
}

// IsGenerated reports whether s, which something else already suggests is a key,
// is more likely random than words.
func IsGenerated(s string) bool {
	return IsHexKey(s) || IsHexKey(Core(s)) || Randomness(s) >= 2*Bit || len(s) >= 16 && Randomness(Core(s)) >= 6*Bit
}

// Core returns s without the words and numbers that punctuation joins to either end of it.
func Core(s string) string {
	for i := chars.Alnum.End(s, 0); i < len(s) && isPlainPiece(s[:i]); i = chars.Alnum.End(s, 0) {
		s = s[i+1:]
	}
	for i := chars.Alnum.Start(s, len(s)); i > 0 && isPlainPiece(s[i:]); i = chars.Alnum.Start(s, len(s)) {
		s = s[:i-1]
	}
	return s
}

// isPlainPiece reports whether some letters and digits are a number or a word, or too few to tell.
func isPlainPiece(piece string) bool {
	if len(piece) <= 2 || chars.Digit.All(piece) {
		return true
	}
	oneWord := len(piece) < 16 && chars.Letter.All(piece) && (chars.Lower.All(piece[1:]) || chars.Upper.All(piece))
	return oneWord || Randomness(piece) < -3*Bit
}
