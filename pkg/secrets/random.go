package secrets

import (
	"math"
	"strings"
)

// bit is one bit of evidence in the result of randomness, which counts in tenths of a bit.
const bit = 10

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

// randomness returns roughly the log of the odds that s was drawn at random rather
// than made of words. Entropy cannot tell the two apart: a long identifier has as
// many different characters as a key. A random character adds about one bit,
// and a character of a name takes one away.
func randomness(s string) int {
	sum := 0
	for i := 1; i < len(s); i++ {
		sum += pairOdds(s[i-1], s[i])
	}
	return sum
}

// pairOdds returns what two neighbouring bytes add to the randomness of a text.
func pairOdds(a, b byte) int {
	switch {
	case !alnum.has(a) || !alnum.has(b):
		return 0
	case digit.has(a) && digit.has(b):
		return -5
	case digit.has(a) && upper.has(b):
		return 5
	case upper.has(a) && digit.has(b):
		return 11
	case digit.has(a) || digit.has(b):
		return 17
	case lower.has(a) && upper.has(b):
		return 13
	}
	common := oneOf(lowerCase(b), followers[lowerCase(a)-'a'])
	switch {
	case upper.has(b) && common:
		return -6
	case upper.has(b): // acronyms follow no spelling
		return 9
	case common:
		return -18
	default:
		return 24
	}
}

// entropy returns the Shannon entropy of s in bits a character.
func entropy(s string) float64 {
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

func mixedCase(s string) bool { return lower.in(s) && upper.in(s) }

// isPattern reports whether s is largely runs such as "abcd" or "AAAA": an alphabet or a table.
func isPattern(s string) bool {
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

// isHexKey reports whether s is 16 or more hex digits, perhaps in groups as in a UUID.
func isHexKey(s string) bool {
	s = strings.TrimPrefix(s, "0x")
	return len(s) >= 16 && (hex | dash).all(s) && digit.in(s) && letter.in(s)
}

// isGenerated reports whether s, which something else already suggests is a key,
// is more likely random than words.
func isGenerated(s string) bool {
	return isHexKey(s) || isHexKey(core(s)) || randomness(s) >= 2*bit || len(s) >= 16 && randomness(core(s)) >= 6*bit
}

// core returns s without the words and numbers that punctuation joins to either end of it.
func core(s string) string {
	for i := alnum.end(s, 0); i < len(s) && isPlainPiece(s[:i]); i = alnum.end(s, 0) {
		s = s[i+1:]
	}
	for i := alnum.start(s, len(s)); i > 0 && isPlainPiece(s[i:]); i = alnum.start(s, len(s)) {
		s = s[:i-1]
	}
	return s
}

// isPlainPiece reports whether some letters and digits are a number or a word, or too few to tell.
func isPlainPiece(piece string) bool {
	if len(piece) <= 2 || digit.all(piece) {
		return true
	}
	oneWord := len(piece) < 16 && letter.all(piece) && (lower.all(piece[1:]) || upper.all(piece))
	return oneWord || randomness(piece) < -3*bit
}
