package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// A joiner is a reader that can start among a runner's results, without having seen the runner's first line.
type joiner interface {
	Reader
	// join is called once, before the first line.
	join()
}

// gapReader reads output whose start is missing. Any line there may be part of a failure report that began unseen,
// so each drop is only [Tentative], and is taken back if a later line reports a failure. A runner names its failures
// again at its end, which is the part that a cut leaves.
type gapReader struct {
	guess     Reader // nil if the reader cannot join a run, and after a failure
	tentative tentativeHeld

	family *Family // its resumes function finds the line from which its own reader can start again; may be nil
	found  Reader
}

func newGapReader(fresh Reader, f *Family) *gapReader {
	r := &gapReader{family: f}
	if guess, ok := fresh.(joiner); ok {
		guess.join()
		r.guess = guess
	}
	return r
}

func (r *gapReader) Idle() bool { return r.guess != nil && r.guess.Idle() }

func (r *gapReader) Read(line string, held Held) Verdict {
	if r.found != nil {
		return r.found.Read(line, held)
	}
	resumes := r.family != nil && r.family.resumes != nil && r.family.resumes(line)
	if r.guess != nil {
		r.tentative.Held = held
		v := r.guess.Read(line, &r.tentative)
		if v != Keep || !resumes && !reportsFailure(line) {
			return tentative(v)
		}
		held.Restore()
		r.guess = nil
	}
	if resumes {
		r.found = r.family.newReader()
	}
	return Keep
}

// tentativeHeld makes a reader's drops of held lines tentative.
type tentativeHeld struct{ Held }

func (h *tentativeHeld) Settle(first, last Mark, v Verdict) { h.Held.Settle(first, last, tentative(v)) }

func tentative(v Verdict) Verdict {
	if v == Drop {
		return Tentative
	}
	return v
}

var failureStarts = []string{
	"not ok ", "panic: ", "(fail) ", "✖ ", "✘ ", "× ", "● ", "⎯⎯",
	"Failed!", "Test Run Failed", // Dotnet test
	"Error occurred prerendering ", "Export encountered ", // Next.js
}

// reportsFailure matches the lines in which runners name or count their failures. It errs on the side of matching,
// which only keeps more.
func reportsFailure(line string) bool {
	_, text := match.Indented(line)
	if strings.Contains(text, "FAIL") || match.HasAnyPrefix(text, failureStarts...) {
		return true
	}
	// Dotnet test words its totals in the system's language, but not its stack frames.
	isDotnetFrame := strings.HasPrefix(text, "at ") && strings.Contains(text, ":line ")
	return isDotnetFrame || countsSome(text, " fail") || countsSome(text, " error")
}

// countsSome reports whether a number other than zero stands directly before word, as in "2 failed".
func countsSome(line, word string) bool {
	for {
		before, after, found := strings.Cut(line, word)
		if !found {
			return false
		}
		if rest, counted := match.CutFigure(before, ""); counted && before[len(rest):] != "0" {
			return true
		}
		line = after
	}
}
