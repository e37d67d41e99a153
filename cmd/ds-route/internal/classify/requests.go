package classify

// This file has the rules for requests that read like a lookup and are none.

import (
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

// studies reports whether the task sets out to understand something, and asks how it works, or for a comparison or a
// full summary. Such a brief is full of "find" and "read", but its answer has to be put together.
// "Explore X and list its files" is no study, and nor is a question of how many.
func (r *Reading) studies() bool {
	if !r.explores {
		return false
	}
	cues := r.countWords().cues
	return cues[lexicon.Synthesis] > cues[lexicon.Quantity]
}

// noteModel reads the first hit, which is a cue about the model that is to do the task. "Use Opus for this" and
// "Do not downgrade this task" count. "Find where haiku is configured" and "do not downgrade react" do not.
func (r *Reading) noteModel(s *sentence, hits []lexicon.Hit, opensClause bool) {
	const reach = 3 // An article and the maker's name may come between, as in "use the Claude Opus model".
	hit := hits[0]
	switch hit.Entry {
	case lexicon.Chooses:
		inBrackets := hit.First > 0 && strings.Contains(r.gapBefore(hit.First), " (")
		if (opensClause || inBrackets) && r.words[hit.First].Prose() {
			s.chooser = hit
		}
	case lexicon.ModelName:
		chosen := s.chooser.Entry == lexicon.Chooses && hit.First-s.chooser.Last <= reach
		r.namesModel = r.namesModel || chosen && r.endsPhrase(hits)
	default:
		r.namesModel = r.namesModel || r.words[hit.First].Prose() && r.endsPhrase(hits)
	}
}

// noteFlaw makes a security review of a finished sentence that looks for a kind of vulnerability.
// "Search for SQL injection in the handlers" counts, and so does such an item under "Look for:". "Find the XSS filter" and a
// search for the quoted words do not.
func (r *Reading) noteFlaw(s *sentence, hits []lexicon.Hit) {
	if len(hits) == 0 {
		return
	}
	searches := s.intents.has(lexicon.Reads) || s.intents.has(lexicon.Judges)
	r.searchHeading = r.searchHeading && r.inList(hits[0].First)
	if s.flaw.Entry == lexicon.Flaw && (searches || r.searchHeading) {
		r.demanding = true
		s.intents |= 1 << lexicon.Judges
		r.nameRisk(catalog.RiskAuth, s.flaw)
	}
	if _, isHeading := r.listAfter(hits[0].First); searches && isHeading {
		r.searchHeading = true
	}
}

// noteDeletedFiles names the risk in a sentence that says to delete the files that are listed after it.
// "Files to delete:" counts. "Remove the import from these files:" and "Removed files:" do not.
func (r *Reading) noteDeletedFiles(hits []lexicon.Hit) {
	var verb, files lexicon.Hit
	for n, hit := range hits {
		afterVerb := verb.Entry == lexicon.Deletes && hit.First > verb.Last
		switch {
		case hit.Entry == lexicon.HandsOff && verb.Entry != lexicon.Deletes:
			return
		case hit.Entry == lexicon.Deletes && r.words[hit.First].Prose() && (verb.Entry != lexicon.Deletes || hit.Last > verb.Last):
			verb = hit
		case hit.Entry == lexicon.Files && !afterVerb:
			files = hit
		case hit.Entry == lexicon.Files && r.endsPhrase(hits[n:]):
			r.noteListOfFiles(lexicon.Hit{First: verb.First, Last: hit.Last}) // "Delete these files:"
			return
		}
		if afterVerb && hit.Entry == lexicon.Link && !r.words[hit.First].Is(words.Code) {
			break // The files in "Remove the import from these files:" stay.
		}
	}
	if verb.Entry != lexicon.Deletes {
		return
	}
	followsFiles := files.Entry == lexicon.Files && verb.First-files.Last <= 2
	nothingDeleted := r.endsAfter(verb.Last, words.Clause) || r.words[verb.Last+1].Is(words.Number)
	if followsFiles || nothingDeleted && r.words[verb.First].Is(words.Clause) {
		r.noteListOfFiles(verb) // "Files to delete:" or "## Delete"
	}
}

// noteListOfFiles names the risk if the words are in a heading, and the first item under it is a path.
func (r *Reading) noteListOfFiles(heading lexicon.Hit) {
	item, ok := r.listAfter(heading.Last)
	if !ok {
		return
	}
	name, _, _ := strings.Cut(r.lineFrom(item), " ")
	if strings.ContainsAny(strings.TrimRight(name, ".,"), "/.\\") {
		r.nameRisk(catalog.RiskDestructive, heading)
	}
}

// listAfter returns the position of the word after the next colon or line break, if that comes soon and in this sentence.
func (r *Reading) listAfter(position int32) (int32, bool) {
	const headingWords = 20
	for at := position + 1; int(at) < len(r.words) && at <= position+headingWords; at++ {
		gap := r.gapBefore(at)
		if strings.ContainsAny(gap, ":\n") {
			return at, true
		}
		if r.words[at].Is(words.Sentence) {
			break
		}
	}
	return 0, false
}

// inList reports whether a word is on a line that starts with a bullet or a number.
func (r *Reading) inList(position int32) bool {
	const longestItem = 300
	start := int(r.words[position].Start)
	before := r.text[max(start-longestItem, 0):start]
	line := strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	return strings.IndexAny(line, "-*•123456789") == 0
}

// gapBefore returns the spaces and marks between a word and the one before it.
func (r *Reading) gapBefore(position int32) string {
	return r.text[r.words[position-1].End:r.words[position].Start]
}

// lineFrom returns the start of the line from a word on.
func (r *Reading) lineFrom(position int32) string {
	const longestPath = 200
	rest := r.text[r.words[position].Start:]
	line, _, _ := strings.Cut(rest[:min(len(rest), longestPath)], "\n")
	return line
}

// endsPhrase reports whether no noun follows the first hit, as "codec" does in "use the Opus codec".
func (r *Reading) endsPhrase(hits []lexicon.Hit) bool {
	last := hits[0].Last
	if r.endsAfter(last, words.Clause) || strings.Contains(r.gapBefore(last+1), "(") {
		return true
	}
	return followedBy(hits, lexicon.Link, lexicon.LeadIn, lexicon.Contrast)
}

// nameRisk makes the task risky, with some words as the evidence.
func (r *Reading) nameRisk(risk catalog.Risk, evidence lexicon.Hit) {
	e := &r.risks[slices.Index(risks[:], risk)]
	e.total += named
	e.direct = true
	e.best, e.bestScore = evidence, named*2+1
}
