package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/cmd/ds-route/internal/words"
)

// stretch counts the words of a clause that stand between two common words of English or Portuguese.
// Code, quotations and names do not count.
type stretch struct {
	latin   int // words in Latin letters
	foreign int // those of them that give away another language
	unknown int // those of them that the model has no weights for
	script  int // an estimate of the words in other scripts
}

// isForeign reports whether the stretch is a clause in another language. A whole sentence needs less evidence than a
// part of one, which may be a term or a title.
func (s stretch) isForeign(wholeSentence bool) bool {
	switch {
	case s.script >= 3, s.foreign >= 2 && s.latin >= 3:
		return true
	case !wholeSentence:
		return false
	case s.script > 0:
		return s.script >= s.latin
	case s.foreign > 0:
		return s.latin >= 2 && s.unknown*2 >= s.latin
	}
	return s.latin >= 5 && s.unknown*5 >= s.latin*4
}

// hasForeignClause reports whether any clause of the prompt is in a language that cannot be read. It could ask for anything.
func (r *Reading) hasForeignClause(m model.Model) bool {
	native, foreign := make([]bool, len(r.words)), make([]bool, len(r.words))
	for _, hit := range r.cues {
		native[hit.First] = native[hit.First] || hit.Entry == lexicon.English || hit.Entry == lexicon.Portuguese
		foreign[hit.First] = foreign[hit.First] || hit.Entry == lexicon.Foreign
	}
	var s stretch
	first := r.promptStart
	for at := first; at < len(r.words); at++ {
		w := r.words[at]
		if !native[at] && w.Prose() {
			s.add(w, r.text[w.Start:w.End], foreign[at], m)
		}
		if !native[at] && !r.endsAfter(int32(at), words.Clause) {
			continue
		}
		if s.isForeign(!native[at] && r.words[first].Is(words.Sentence) && r.hasFullStop(w)) {
			return true
		}
		s, first = stretch{}, at+1
	}
	return false
}

func (s *stretch) add(w words.Word, text string, isForeign bool, m model.Model) {
	initial, _ := utf8.DecodeRuneInString(text)
	switch {
	case w.Is(words.Script) && unspacedLetters(text) > 0:
		s.script += max(unspacedLetters(text)/2, 1) // Most words of these scripts have two letters.
	case unicode.IsUpper(initial) && !w.Is(words.Sentence):
		return // It is a name.
	case w.Is(words.Script):
		s.script += min(utf8.RuneCountInString(text)-1, 1) // A single letter is a symbol.
	default:
		s.latin++
		if isForeign || w.Is(words.Accented) || hasForeignEnding(text) {
			s.foreign++
		}
		if _, known := m.Lookup(termHash(model.Body, w.Stem)); !known {
			s.unknown++
		}
	}
}

// unspacedLetters counts the letters of scripts that put no spaces between words. Katakana is left out, since it spells names.
func unspacedLetters(text string) (n int) {
	for _, letter := range text {
		if unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Thai) {
			n++
		}
	}
	return n
}

// hasFullStop reports whether a word ends a sentence that is written out, and no heading or item of a list.
func (r *Reading) hasFullStop(w words.Word) bool {
	mark, _ := utf8.DecodeRuneInString(r.text[w.End:])
	return strings.ContainsRune(".!?。！？", mark)
}
