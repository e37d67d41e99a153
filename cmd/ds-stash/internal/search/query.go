package search

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	queryLimit = 1000
	// wordLimit is the number of bits in a wordSet.
	wordLimit = 32
)

// A Query is plain text to look for. No character in it has a special meaning.
type Query struct {
	exact  []byte
	phrase []byte // exact, folded
	words  []word
	// spaced is whether the user typed several words, and not one name with punctuation in it.
	spaced bool
}

type word struct {
	text []byte // folded, and without an ending
	// whole is set if it must not match inside a longer word, where a number or one or two letters would be found everywhere.
	whole bool
}

// A wordSet has a bit for each of a query's words.
type wordSet uint32

// Parse returns the query for a text.
func Parse(text string) (Query, error) {
	text = strings.TrimSpace(text)
	if len(text) > queryLimit {
		return Query{}, errors.New("the query is over 1,000 bytes; use a part of it")
	}
	q := Query{exact: []byte(text), phrase: fold(nil, []byte(text)), spaced: len(strings.Fields(text)) > 1}
	if len(bytes.TrimSpace(q.phrase)) == 0 {
		return Query{}, errors.New("the query is empty")
	}
	for part := range bytes.FieldsFuncSeq(fold(nil, splitCamel(text)), func(r rune) bool { return !inWord(r) }) {
		w := word{text: stem(part), whole: len(part) < 3 || len(bytes.TrimLeft(part, "0123456789")) == 0}
		if len(q.words) < wordLimit && !slices.ContainsFunc(q.words, func(o word) bool { return bytes.Equal(o.text, w.text) }) {
			q.words = append(q.words, w)
		}
	}
	return q, nil
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// splitCamel puts spaces in retryAfter, so that it finds retry_after too.
func splitCamel(text string) []byte {
	var out []byte
	var last rune
	for _, r := range text {
		if unicode.IsLower(last) && unicode.IsUpper(r) {
			out = append(out, ' ')
		}
		out = utf8.AppendRune(out, r)
		last = r
	}
	return out
}

// stem drops an English ending. Words match inside longer ones, so "failed" then finds "failure".
func stem(w []byte) []byte {
	for _, ending := range []string{"ing", "ies", "ed", "es", "s"} {
		if rest, ok := bytes.CutSuffix(w, []byte(ending)); ok && len(rest) >= 4 {
			return rest
		}
	}
	return w
}
