package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// startsMocha matches the first suite or test. Mocha has no banner; it opens with two blank lines.
func startsMocha(line string, blanksBefore int) bool {
	indent, _ := match.Indented(line)
	return blanksBefore >= 2 && indent == 2
}

// mochaReader reads Mocha's spec reporter, in which suites are bare indented names and tests print in between.
type mochaReader struct {
	suites     outline
	afterBlank bool
	active     bool // a result has been seen, and the totals have not
	failures   int
}

func (r *mochaReader) Idle() bool { return !r.active && r.failures == 0 }

func (r *mochaReader) Read(line string, held Held) Verdict {
	afterBlank := r.afterBlank
	r.afterBlank = line == ""
	if !r.active && r.failures > 0 {
		return Keep
	}
	indent, text := match.Indented(line)
	n, rest, numbered := match.CutNumber(text)
	switch {
	case line == "":
		return r.suites.blank(held)
	case numbered && indent == 2 && afterBlank && strings.HasPrefix(rest, " passing ("):
		r.suites.end(held)
		r.active = false
		return Keep
	case numbered && !r.active && rest == " failing":
		// A print without a newline can hide a failure's own line.
		r.failures = max(n, 1)
		return r.suites.text(held)
	case numbered && n == r.failures+1 && indent >= 2 && strings.HasPrefix(rest, ") "):
		r.active = true
		r.failures = n
		return r.suites.failure(indent, held)
	case text == "" || !r.suites.fits(indent, 2):
		return r.suites.text(held)
	case match.HasAnyPrefix(text, "✔ ", "✓ ", "√ "):
		r.active = true
		return r.suites.pass(indent, held)
	case strings.HasPrefix(text, "- "):
		return r.suites.note(indent, held)
	case indent == 2 && !afterBlank:
		return r.suites.text(held)
	}
	// A name after printed text may be more of that text, but must still be followed as a heading.
	printed := r.suites.printed
	v := r.suites.heading(indent, held)
	if printed {
		r.suites.keep(held)
		return Keep
	}
	return v
}
