package classify

import (
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/cmd/ds-route/internal/words"
)

// wordCounts counts the kinds of word in a prompt.
type wordCounts struct {
	prose     int // words in Latin letters
	accented  int // those of them whose letters or ending neither English nor Portuguese has
	script    int // an estimate of the words in other scripts, some of which have no spaces
	blobBytes int
	cues      [lexicon.Cues]int
}

// countWords passes over code and quoted text, unless the prompt has nothing else.
func (r *Reading) countWords() wordCounts {
	for _, skip := range []words.Flags{words.Code | words.Quoted, words.Code} {
		if c := r.countWordsExcept(skip); c.prose+c.script > 0 {
			return c
		}
	}
	return r.countWordsExcept(0)
}

func (r *Reading) countWordsExcept(skip words.Flags) (c wordCounts) {
	for _, w := range r.words[r.promptStart:] {
		size := int(w.End - w.Start)
		switch {
		case w.Is(words.Blob):
			c.blobBytes += size
		case w.Is(words.Script) && !w.Is(words.Quoted&skip):
			c.script += 1 + size/12
		case !w.Is(skip | words.Number):
			c.prose++
			if w.Is(words.Accented) || hasForeignEnding(r.text[w.Start:w.End]) {
				c.accented++
			}
		}
	}
	for _, hit := range r.cues {
		if hit.Entry == lexicon.Document || !r.words[hit.First].Is(skip) {
			c.cues[hit.Entry]++
		}
	}
	return c
}

// hasForeignEnding reports whether a word ends as only Spanish and Italian ones do.
// That gives away a task that is too terse to have any of the common words in lexicon.Foreign.
func hasForeignEnding(word string) bool {
	return len(word) > 6 && (strings.HasSuffix(word, "ión") || strings.HasSuffix(word, "iones") || strings.HasSuffix(word, "zione"))
}

// unreadable says why the prompt cannot be classified. The description cannot stand in for it: the subagent never sees it.
func (r *Reading) unreadable(m model.Model) Unreadable {
	const pointerWords = 50 // A longer prompt says enough by itself, even if it points to a document.
	c := r.countWords()
	if c.prose+c.script+c.blobBytes == 0 {
		return Empty
	}
	text := r.text[r.words[r.promptStart].Start:]
	mostlyBlob := c.blobBytes*2 > len(text)
	littleProse := c.prose < 2 || c.prose < 12 && c.blobBytes >= 100
	defers := c.cues[lexicon.Defers]+c.cues[lexicon.Starts]+c.cues[lexicon.Elsewhere] > 0 && c.prose <= pointerWords
	switch {
	case mostlyBlob && (littleProse || strings.HasPrefix(text, words.FernetPrefix)):
		return Encrypted
	case c.cues[lexicon.Document] > 0 && (defers || r.bare()):
		return Pointer
	case r.foreign(c, m), r.hasForeignClause(m):
		return Language
	}
	return ""
}

// objectless reports whether the first hit is a verb that is given nothing to work on but a document or a pronoun.
func (r *Reading) objectless(hits []lexicon.Hit) bool {
	const longestName = 200
	last := hits[0].Last
	rest := r.text[r.words[last].End:]
	name, _, _ := strings.Cut(strings.TrimLeft(rest[:min(len(rest), longestName)], " "), " ")
	name = strings.TrimRight(name, ".,`\"\n")
	if strings.HasSuffix(name, ".md") || strings.HasSuffix(name, ".txt") {
		return true
	}
	if strings.HasPrefix(rest, ":") || r.words[last].Is(words.Plural) { // The word is a heading or a noun, and no verb.
		return false
	}
	if followedBy(hits, lexicon.Pronoun) {
		last++
	}
	return r.endsAfter(last, words.Clause) || followedBy(hits, lexicon.LeadIn)
}

// bare reports whether the prompt has no signal and next to no prose, as in "See plan.md".
func (r *Reading) bare() bool {
	prose := 0
	for _, w := range r.words[r.promptStart:] {
		if w.Prose() {
			prose++
		}
	}
	return prose <= 2 && !r.signalled
}

// foreign reports whether the prompt is in neither English nor Portuguese. It knows the widespread languages by their
// commonest words, and all others by how few of their words the model has weights for.
func (r *Reading) foreign(c wordCounts, m model.Model) bool {
	native := c.cues[lexicon.English] + c.cues[lexicon.Portuguese]
	if c.script > native*3 {
		return true
	}
	if foreign := c.cues[lexicon.Foreign] + c.accented; foreign > native {
		// One odd word does not make a terse task foreign when it has a signal.
		return foreign > 1 || !r.signalled || c.cues[lexicon.Iberian] > 0
	}
	if (native+c.cues[lexicon.Iberian])*8 >= c.prose || r.signalled {
		return false
	}
	known := 0
	for _, w := range r.words[r.promptStart:] {
		if _, ok := m.Lookup(termHash(model.Body, w.Stem)); ok && !w.Is(words.Number) {
			known++
		}
	}
	return known*2 < c.prose
}

// language names the supported language that the prompt is in.
func (r *Reading) language() string {
	if c := r.countWords(); c.cues[lexicon.Portuguese]+c.cues[lexicon.Iberian] > c.cues[lexicon.English] {
		return "Portuguese"
	}
	return "English"
}
