package lexicon

import "downshift/pkg/catalog"

// Intent is what a command asks the agent to do with its object.
type Intent uint8

// The intents. From Reads on, a signal counts only as a command: at the start of a clause or after a lead-in.
const (
	Mentions Intent = iota // counts anywhere
	Cosmetic               // counts anywhere, and shows that the sentence is about wording or looks
	Reads
	Runs
	Changes
	Judges
)

// Signal is a way of asking that speaks for one class.
type Signal struct {
	Name   string
	Class  catalog.Class
	Points int // 1 is a hint, 3 is decisive
	Intent Intent
}

const (
	trivial = catalog.ClassTrivial
	simple  = catalog.ClassSimple
	medium  = catalog.ClassMedium
	hard    = catalog.ClassComplex
)

// Signals is the scored signal table.
var Signals = [...]Signal{
	{"locate", trivial, 3, Reads},
	{"list", trivial, 3, Reads},
	{"run", trivial, 2, Runs},
	{"run checks", trivial, 3, Reads},
	{"wording", simple, 1, Cosmetic},
	{"typo", trivial, 3, Cosmetic},
	{"read", simple, 2, Reads},
	{"verbatim", simple, 2, Mentions},
	{"prescribed", simple, 2, Mentions},
	{"mechanical edit", simple, 2, Changes},
	{"edit", simple, 1, Changes},
	{"explore", simple, 1, Reads},
	{"implement", medium, 3, Changes},
	{"add", medium, 2, Changes},
	{"fix", medium, 2, Changes},
	{"refactor", medium, 2, Changes},
	{"review", medium, 3, Judges},
	{"verify", medium, 1, Judges},
	{"explain", medium, 2, Reads},
	{"research", medium, 2, Reads},
	{"advise", medium, 2, Mentions},
	{"tests", medium, 1, Mentions},
	{"flow", medium, 1, Mentions},
	{"speculation", medium, 2, Mentions},
	{"reasons", medium, 1, Mentions},
	{"thoroughness", medium, 1, Mentions},
	{"defect", medium, 1, Mentions},
	{"quality", medium, 1, Mentions},
	{"design", hard, 3, Judges},
	{"diagnose", hard, 3, Judges},
	{"investigate", hard, 1, Judges},
	{"prove", hard, 3, Judges},
	{"unknown cause", hard, 2, Mentions},
	{"concurrency", hard, 2, Mentions},
	{"distributed", hard, 2, Mentions},
	{"architecture", hard, 1, Mentions},
	{"cross-cutting", hard, 2, Mentions},
	{"security audit", hard, 3, Mentions},
	{"subtle review", hard, 2, Mentions},
}
