// Package phrases has the English and Portuguese phrases of each row of the lexicon. [Compile] turns them into the index
// that the hook embeds.
//
// In a table, commas separate phrases and "a|b c" stands for "a c" and "b c". Letter case, accents, punctuation,
// a final s and articles inside a phrase do not count, and 0 stands for any number that is not three digits long.
//
// # Adding a phrase
//
// This needs no corpus and no retraining. The phrase counts as the others in its row do.
//
//  1. Add the phrase to a row in hazards.go, signals.go or cues.go.
//  2. Run "go generate ./cmd/ds-route/..." and commit index.bin with the change. A test fails while it is stale.
//  3. Add a task with the phrase to classify_test.go. To see the reasons, run: go run ./cmd/ds-route explain "TASK"
//
// # Adding a row
//
// A new row also needs a line in the file of the same name in the package lexicon, which says what the row means. The two
// are tied by a signal's name, a hazard's risk and role, or a cue's constant. "go generate" and the tests fail when one
// lacks the other. A new row of signals also needs retraining, which cmd/ds-route/train/main.go describes.
package phrases

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
)

// Phrases are the ways to say one thing, in English and in Portuguese.
type Phrases struct{ English, Portuguese string }

// byEntry returns the phrases of every row of the lexicon, at the position of the row's Entry.
func byEntry() ([]Phrases, error) {
	var cueRows []lexicon.Entry
	for cue := range lexicon.Cues {
		cueRows = append(cueRows, cue)
	}
	var signalRows []string
	for _, signal := range lexicon.Signals {
		signalRows = append(signalRows, signal.Name)
	}
	cues, cueErr := pair("cue", cueRows, Cues)
	signals, signalErr := pair("signal", signalRows, Signals)
	hazards, hazardErr := pair("hazard", lexicon.Hazards[:], Hazards)
	return slices.Concat(cues, signals, hazards), errors.Join(cueErr, signalErr, hazardErr)
}

// pair returns the phrases of one table's rows, in their order. Each row must have phrases, and all phrases one row.
func pair[Name comparable](table string, rows []Name, phrases map[Name]Phrases) ([]Phrases, error) {
	var paired []Phrases
	var errs []error
	for i, name := range rows {
		if slices.Contains(rows[:i], name) {
			errs = append(errs, fmt.Errorf("the %s %+v has two rows in the package lexicon", table, name))
		}
		if len(phrases[name].spelledOut()) == 0 {
			errs = append(errs, fmt.Errorf("the %s %+v has no phrases: add them in lexicon/phrases/%ss.go", table, name, table))
		}
		paired = append(paired, phrases[name])
	}
	for name := range phrases {
		if !slices.Contains(rows, name) {
			errs = append(errs, fmt.Errorf("the %s %+v has phrases but no row: add one in lexicon/%ss.go", table, name, table))
		}
	}
	return paired, errors.Join(errs...)
}

// spelledOut returns every phrase by itself.
func (p Phrases) spelledOut() []string {
	var all []string
	for pattern := range strings.SplitSeq(p.English+","+p.Portuguese, ",") {
		all = append(all, expand(strings.Fields(pattern))...)
	}
	return all
}

// expand turns the words of a pattern, such as "a|b" and "c", into the phrases "a c" and "b c".
func expand(pattern []string) []string {
	if len(pattern) == 0 {
		return nil
	}
	heads := strings.Split(pattern[0], "|")
	if len(pattern) == 1 {
		return heads
	}
	var all []string
	for _, tail := range expand(pattern[1:]) {
		for _, head := range heads {
			all = append(all, head+" "+tail)
		}
	}
	return all
}
