package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsUnittest(line string) bool {
	_, ok := cutUnittestName(line)
	return ok && strings.HasPrefix(line, "test")
}

// cutUnittestName removes "test_a (pkg.Class.test_a)" from the start of a line.
func cutUnittestName(line string) (rest string, ok bool) {
	name := match.FirstWord(line)
	if name == "" || !strings.HasPrefix(line[len(name):], " (") {
		return "", false
	}
	id := match.FirstWord(line[len(name)+1:])
	return line[len(name)+1+len(id):], strings.HasSuffix(id, ")") && strings.IndexByte(id, '.') > 0
}

// unittestReader reads Python's unittest, up to the rule that opens the first report or the totals.
type unittestReader struct {
	name   span // a test's name, when its result follows the docstring on the next line
	named  bool // the previous line was such a name
	dots   span // a row of dots, which is progress if the closing rule comes next
	active bool
	inTest bool // a test is printing, and its result has not come
	failed bool
}

const unittestRuleWidth = 70

func newUnittestReader() Reader { return &unittestReader{} }

func (r *unittestReader) Idle() bool { return !r.active && !r.failed }

func (r *unittestReader) Read(line string, held Held) Verdict {
	if r.failed {
		return Keep
	}
	named := r.named
	r.named = false
	if len(line) == unittestRuleWidth && (match.ConsistsOf(line, '-') || match.ConsistsOf(line, '=')) {
		r.dots.settle(held, Drop)
		r.name.settle(held, Keep)
		r.active = false
		r.failed = line[0] == '=' || r.inTest // A rule of "=" opens a failure's report.
		return Keep
	}
	r.dots.settle(held, Keep)
	rest, isName := cutUnittestName(line)
	switch {
	case r.inTest:
		// A test whose subtest has failed gets no result line of its own.
		subtest := strings.HasPrefix(line, "  ") && hasUnittestOutcome(line)
		r.inTest = !isUnittestOutcome(line) && !subtest
	case isName && rest == " ... ok":
		r.name.settle(held, Keep)
		r.active = true
		return Drop
	case isName && rest == "":
		r.name.settle(held, Keep)
		r.active, r.named = true, true
		return r.name.add(held, Open)
	case named && strings.HasSuffix(line, " ... ok") && strings.Count(line, " ... ") == 1:
		r.name.settle(held, Drop)
		return Drop
	case (isName || named) && strings.Contains(line, " ... "):
		r.active = true
		r.inTest = !hasUnittestOutcome(line)
	case match.ConsistsOf(line, '.'):
		return r.dots.add(held, Open)
	}
	r.name.settle(held, Keep)
	return Keep
}

func hasUnittestOutcome(line string) bool {
	_, outcome, _ := strings.Cut(line, " ... ")
	return isUnittestOutcome(outcome)
}

func isUnittestOutcome(s string) bool {
	switch s {
	case "ok", "FAIL", "ERROR", "expected failure", "unexpected success":
		return true
	}
	return match.HasAnyPrefix(s, "skipped '", `skipped "`)
}
