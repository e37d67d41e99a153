package classify

import (
	"slices"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
)

// How many words may lie between a verb and its object, and between a noun and its pronoun.
const (
	objectReach  = 8
	pronounReach = 30
)

// commandTracker pairs each lexicon.Command of a sentence with its direct object. It tells "remove the data directory"
// from "remove the data attribute", and "print .env" from "print the files that read .env".
// The arrays have one place for each risk, and a zero Hit stands for none.
type commandTracker struct {
	waiting     [len(risks)]lexicon.Hit // the Command that waits for its object
	matched     [len(risks)]lexicon.Hit // the words from a Command to its CommandObject
	objectEnded bool                    // a Link has ended the direct object
	linksFrom   int32                   // a Link before this word is part of a longer phrase, and ends nothing
}

// trackCommands gives the tracker the first hit. The other hits are the rest of the sentence.
func (r *Reading) trackCommands(t *commandTracker, hits []lexicon.Hit, opensClause bool) {
	hit := hits[0]
	if i, ok := hit.Entry.Hazard(); ok {
		risk := slices.Index(risks[:], lexicon.Hazards[i].Risk)
		switch role := lexicon.Hazards[i].Role; {
		case role == lexicon.Command && opensClause && !r.words[hit.Last].Is(words.Plural):
			t.waiting[risk] = hit
			t.objectEnded = false
			t.linksFrom = max(t.linksFrom, hit.Last+1)
			if r.endsAfter(hit.Last, words.Sentence) { // Portuguese leaves the pronoun out: "encontre os anexos e apague".
				t.match(risk, r.lastObjects[risk], hit)
			}
		case role == lexicon.CommandObject && !t.objectEnded && r.isMainNoun(hits):
			r.lastObjects[risk] = hit
			t.match(risk, hit, hit)
		}
		return
	}
	i, isSignal := hit.Entry.Signal()
	standsAlone := hit.First >= t.linksFrom // The "é" of the command "qual é" hashes like the lead-in "e".
	switch {
	case (hit.Entry == lexicon.LeadIn || hit.Entry == lexicon.Contrast) && standsAlone:
		clear(t.waiting[:])
		t.objectEnded = false
	case hit.Entry == lexicon.Through:
		t.linksFrom = max(t.linksFrom, hit.Last+1)
	case hit.Entry == lexicon.Link && standsAlone && !r.words[hit.First].Is(words.Sentence|words.Code):
		t.objectEnded = true
	case hit.Entry == lexicon.Pronoun && !t.objectEnded && r.isMainNoun(hits):
		for risk, object := range r.lastObjects {
			t.match(risk, object, hit)
		}
	case isSignal && lexicon.Signals[i].Intent == lexicon.Cosmetic: // "Remove the table from the README" is about a text.
		for risk, command := range t.waiting {
			if command.Entry != 0 {
				t.matched[risk] = lexicon.Hit{}
			}
		}
	}
}

// match pairs the waiting Command of a risk, if there is one, with an object that is near enough.
// The mention is where the command refers to the object: the object itself, or a pronoun for it.
func (t *commandTracker) match(risk int, object, mention lexicon.Hit) {
	command := t.waiting[risk]
	near := mention.First-command.Last <= objectReach && mention.First-object.Last <= pronounReach
	if command.Entry != 0 && object.Entry != 0 && near {
		t.matched[risk] = lexicon.Hit{First: min(command.First, object.First), Last: mention.Last}
	}
}

// isMainNoun reports whether the first hit is the noun of its phrase, and not a word that describes another.
// That noun comes last in English, and straight after the article in Portuguese.
func (r *Reading) isMainNoun(hits []lexicon.Hit) bool {
	first, last := hits[0].First, hits[0].Last
	if r.endsAfter(last, words.Clause) {
		return true
	}
	if first > 0 && !r.words[first].Is(words.Code) {
		if before := r.words[first-1]; slices.Contains([]string{"o", "os", "as"}, r.text[before.Start:before.End]) {
			return true
		}
	}
	return !r.words[last+1].Is(words.Code) && followedBy(hits, lexicon.Link, lexicon.LeadIn, lexicon.Contrast, lexicon.English)
}

// endsAfter reports whether the word at a position is the last of its unit, which is words.Sentence or words.Clause.
func (r *Reading) endsAfter(position int32, unit words.Flags) bool {
	return int(position)+1 == len(r.words) || r.words[position+1].Is(unit)
}

// followedBy reports whether one of the cues starts straight after the first hit.
func followedBy(hits []lexicon.Hit, cues ...lexicon.Entry) bool {
	next := hits[0].Last + 1
	for _, hit := range hits {
		if hit.First > next {
			break
		}
		if hit.First == next && slices.Contains(cues, hit.Entry) {
			return true
		}
	}
	return false
}
