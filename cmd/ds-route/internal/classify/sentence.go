package classify

import (
	"slices"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

// decisive is the number of points with which a signal settles a class.
const decisive = 3

// sentence is what has been read so far of one sentence.
type sentence struct {
	intents       intents
	hazards       sentenceHazards
	commands      commandTracker
	counted       [len(lexicon.Signals)]bool // each signal counts once in a sentence
	complexPoints int
	flaw          lexicon.Hit // a kind of vulnerability that the sentence is about
	chooser       lexicon.Hit // the latest command that a model's name may follow

	handsOff      bool     // the sentence is now saying what not to do
	forbiddenVerb int32    // the position of the last word of the latest HandsOff phrase
	afterLeadIns  [2]int32 // the positions of the words after the last two lead-ins, where a command may stand
	harmlessEnd   int32    // the position of the last word of the latest harmless phrase
}

// readSentence applies the grammar to the hits of one sentence, and notes those that count.
func (r *Reading) readSentence(hits []lexicon.Hit) {
	s := sentence{afterLeadIns: [2]int32{-1, -1}, harmlessEnd: -1, forbiddenVerb: -1}
	for n := range hits {
		r.readHit(&s, hits[n:])
	}
	r.noteFlaw(&s, hits)
	r.noteDeletedFiles(hits)
	r.sentences++
	r.intents |= s.intents
	r.hardest = max(r.hardest, s.complexPoints)
	r.noteHazards(&s)
}

// readHit reads the first hit. The other hits are the rest of the sentence.
func (r *Reading) readHit(s *sentence, hits []lexicon.Hit) {
	hit, first := hits[0], r.words[hits[0].First]
	inLongerCommand := false // as "find" is in "find why"
	for _, other := range hits {
		if other.First > hit.First {
			break
		}
		if other.Entry == lexicon.Harmless {
			s.harmlessEnd = other.Last
		}
		inLongerCommand = inLongerCommand || other.Last > hit.Last && other.Entry.IsCommand()
	}
	afterLeadIn := slices.Contains(s.afterLeadIns[:], hit.First) && !first.Is(words.Quoted)
	opensClause := first.Is(words.Clause) || afterLeadIn
	counts := !s.handsOff && hit.Last > s.harmlessEnd
	if counts {
		r.trackCommands(&s.commands, hits, opensClause)
	}
	switch _, isHazard := hit.Entry.Hazard(); {
	case hit.Entry.IsCue():
		r.noteCue(s, hits, opensClause)
	case counts && isHazard:
		s.hazards.add(hit, opensClause)
	case counts && !first.Is(words.Code):
		usedAsCommand := opensClause && !inLongerCommand && !r.isNoun(hit)
		if usedAsCommand || !hit.Entry.IsCommand() {
			r.noteSignal(s, hit)
		}
	}
}

// noteCue applies the first hit if it is a cue of grammar, and otherwise keeps it for the checks of an unreadable prompt.
func (r *Reading) noteCue(s *sentence, hits []lexicon.Hit, opensClause bool) {
	hit := hits[0]
	keep := true
	switch hit.Entry {
	case lexicon.LeadIn, lexicon.Contrast:
		s.handsOff = s.handsOff && hit.Entry != lexicon.Contrast
		if s.afterLeadIns[1] != hit.Last+1 {
			s.afterLeadIns = [2]int32{s.afterLeadIns[1], hit.Last + 1}
		}
		return
	case lexicon.HandsOff:
		s.handsOff = true
		s.forbiddenVerb = hit.Last
		return
	case lexicon.Writes: // It counts later in a sentence that forbids something: "Do not edit code, and save the list to a file."
		r.writes = r.writes || hit.First > s.forbiddenVerb && !r.words[hit.First].Is(words.Code)
		return
	case lexicon.Explores: // It counts in the description too.
		r.explores = r.explores || r.words[hit.First].Prose()
		return
	case lexicon.Chooses, lexicon.ModelName, lexicon.KeepsModel:
		r.noteModel(s, hits, opensClause)
		return
	case lexicon.Flaw:
		if !s.handsOff && r.words[hit.Last].Prose() && (r.endsPhrase(hits) || !followedBy(hits, lexicon.Defence)) {
			s.flaw = hit
		}
		return
	case lexicon.Foreign:
		keep = hit.Last > s.harmlessEnd
	case lexicon.Defers:
		keep = opensClause
	case lexicon.Starts:
		keep = opensClause && r.objectless(hits)
	}
	if keep && int(hit.First) >= r.promptStart {
		r.cues = append(r.cues, hit)
	}
}

// isNoun reports whether a signal that could be a command is not one: "Changes" and "tests" hash like the verbs,
// and a word before a colon is a heading.
func (r *Reading) isNoun(hit lexicon.Hit) bool {
	i, _ := hit.Entry.Signal()
	if hit.First != hit.Last || lexicon.Signals[i].Intent == lexicon.Reads {
		return false
	}
	heading := lexicon.Signals[i].Class == catalog.ClassComplex && r.endsAfter(hit.Last, words.Clause)
	return heading || r.words[hit.First].Is(words.Plural)
}

func (r *Reading) noteSignal(s *sentence, hit lexicon.Hit) {
	i, _ := hit.Entry.Signal()
	if s.counted[i] {
		return
	}
	signal := &lexicon.Signals[i]
	s.counted[i] = true
	r.signalled = r.signalled || int(hit.First) >= r.promptStart
	s.intents |= 1 << signal.Intent
	if signal.Class == catalog.ClassComplex {
		s.complexPoints += signal.Points
		r.demanding = r.demanding || signal.Points >= decisive && hit.Entry.IsCommand()
	}
	r.repeats[i]++
	if r.repeats[i] == 1 {
		r.signals = append(r.signals, hit)
	}
}
