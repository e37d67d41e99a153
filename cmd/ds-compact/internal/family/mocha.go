package family

import (
	"slices"
	"strings"
)

var mocha = Family{Name: "mocha", newReader: func() Reader { return &mochaReader{} }}

var mochaRefusals = []refusal{
	{reasonWatcher, []string{"-w"}},
	{reasonInteractive, []string{"--inspect", "--inspect-brk"}},
	{reasonListing, []string{"--dry-run", "--list-reporters", "--list-interfaces"}},
	{reasonHelp, []string{"-V"}},
}

var mochaReporters = reporters{
	flags: []string{"-R", "--reporter"},
	known: []string{"spec"},
}

func recogniseMocha(args []string) (*Family, string) {
	if len(args) > 0 && slices.Contains([]string{"init", "inspect"}, args[0]) {
		return nil, reasonUnknown
	}
	return acceptReporters(&mocha, args, mochaRefusals, mochaReporters)
}

// startsMocha matches the first suite or test. Mocha has no banner; it opens with two blank lines.
func startsMocha(line string, blanksBefore int) bool {
	indent, _ := indented(line)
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
	indent, text := indented(line)
	n, rest, numbered := cutNumber(text)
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
	case hasAnyPrefix(text, "✔ ", "✓ ", "√ "):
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
