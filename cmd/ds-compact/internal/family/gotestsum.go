package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsGotestsum(line string) bool {
	_, isPackage := gotestsumPackage(line)
	return isPackage || isGotestsumPass(line) && strings.Contains(line, ".Test")
}

// gotestsumPackage matches "✓  cart (21ms)" and "✖  cart (cached)" of the default format.
func gotestsumPackage(line string) (passed, ok bool) {
	rest, passed := strings.CutPrefix(line, "✓  ")
	if !passed {
		rest, ok = strings.CutPrefix(line, "✖  ")
	}
	return passed, (passed || ok) && isNameAndTime(rest)
}

// isGotestsumPass matches "PASS cart.TestAddsUp (0.00s)" and "PASS cart (cached)" of the testname format.
func isGotestsumPass(line string) bool {
	rest, ok := strings.CutPrefix(line, "PASS ")
	return ok && isNameAndTime(rest)
}

func isNameAndTime(s string) bool {
	name, timed := match.CutTime(s, "ms)")
	if !timed {
		name, timed = match.CutTime(s, "s)")
	}
	if !timed {
		name, timed = strings.CutSuffix(s, " (cached)")
	}
	return timed && name != "" && !strings.Contains(name, " ")
}

// gotestsumReader reads gotestsum's pkgname and testname formats, which show what a test printed only if it failed.
type gotestsumReader struct {
	active    bool
	inFailure bool // from a failed test's RUN line to its result
	reports   bool // the closing lists of skips, failures and errors have begun
}

func newGotestsumReader() Reader { return &gotestsumReader{} }

func (r *gotestsumReader) Idle() bool { return !r.active && !r.reports }

func (r *gotestsumReader) Read(line string, _ Held) Verdict {
	r.active = r.active || startsGotestsum(line)
	if !r.active || r.reports {
		return Keep
	}
	if r.inFailure {
		r.inFailure = !strings.HasPrefix(line, "FAIL ")
		return Keep
	}
	passed, isPackage := gotestsumPackage(line)
	switch {
	case passed && isPackage, isGotestsumPass(line):
		return Drop
	case strings.HasPrefix(line, "=== RUN   "):
		r.inFailure = true
	case strings.HasPrefix(line, "=== "):
		r.reports = true
	case strings.HasPrefix(line, "DONE "):
		r.active = false
	}
	return Keep
}
