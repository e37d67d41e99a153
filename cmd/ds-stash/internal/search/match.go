package search

import (
	"bytes"
	"unicode/utf8"
)

// Grade is how closely a passage matches. Lower is closer.
type Grade int

// The grades.
const (
	Exact     Grade = iota // the query as typed, not inside a longer word
	Folded                 // the same but for case and accents
	Inside                 // the query inside a longer word
	AllWords               // each of its words, in any order
	SomeWords              // only some
	noMatch
)

// match grades a passage, which it gets both as it is and folded. It also returns which of the query's words the
// passage has, and where the match starts.
func (q Query) match(text, folded []byte) (grade Grade, have wordSet, at int) {
	if i := bytes.Index(folded, q.phrase); i >= 0 {
		if exact := indexWhole(text, q.exact); exact >= 0 {
			return Exact, q.all(), exact
		}
		if whole := indexWhole(folded, q.phrase); whole >= 0 {
			return Folded, q.all(), unfold(text, whole)
		}
		return Inside, q.all(), unfold(text, i)
	}
	hasLongWord := false // a word of one or two letters is no match on its own
	at = len(folded)
	for n, w := range q.words {
		index := bytes.Index
		if w.whole {
			index = indexWhole
		}
		if i := index(folded, w.text); i >= 0 {
			have |= 1 << n
			at = min(at, i)
			hasLongWord = hasLongWord || len(w.text) >= 3
		}
	}
	switch {
	case have != 0 && have == q.all():
		return AllWords, have, unfold(text, at)
	case hasLongWord:
		return SomeWords, have, unfold(text, at)
	}
	return noMatch, 0, 0
}

// all returns the set of all the query's words.
func (q Query) all() wordSet { return wordSet(uint64(1)<<len(q.words) - 1) }

// indexWhole is bytes.Index, but skips a match that begins or ends in the middle of a word.
func indexWhole(text, part []byte) int {
	for from := 0; from < len(text); {
		i := bytes.Index(text[from:], part)
		if i < 0 {
			break
		}
		i += from
		if !midWord(text, i) && !midWord(text, i+len(part)) {
			return i
		}
		from = i + 1
	}
	return -1
}

// midWord reports whether an offset is between two characters of a word, in a script that has spaces.
func midWord(text []byte, at int) bool {
	const unspaced = 0xe00 // Thai starts here, and most of the scripts from here on put no spaces between words
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	return before < unspaced && after < unspaced && inWord(before) && inWord(after)
}
