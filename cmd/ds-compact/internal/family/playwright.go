package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsPlaywright(line string) bool {
	rest, ok := strings.CutPrefix(line, "Running ")
	_, rest, counted := match.CutNumber(rest)
	return ok && counted && match.HasAnyPrefix(rest, " tests using ", " test using ")
}

// isPlaywrightPass matches "  ✓   9 [chromium] › cart.spec.ts:3:1 › adds up (49ms)".
func isPlaywrightPass(line string) bool {
	text, ticked := strings.CutPrefix(line, "  ✓ ")
	_, text, numbered := match.CutNumber(text)
	return ticked && numbered && strings.Contains(text, " › ") && strings.HasSuffix(text, ")")
}

// playwrightReader reads the list and line reporters of Playwright Test.
type playwrightReader struct {
	tests   outline
	active  bool
	failed  bool
	started int  // the line reporter's count
	current span // its latest line; it names the test again above any output or failure
}

func newPlaywrightReader() Reader { return &playwrightReader{} }

func (r *playwrightReader) Idle() bool { return !r.active && !r.failed }

func (r *playwrightReader) join() { r.active = true }

func (r *playwrightReader) Read(line string, held Held) Verdict {
	if !r.active {
		r.active = !r.failed && startsPlaywright(line)
		r.started = 0
		return Keep
	}
	if rest, ok := strings.CutPrefix(line, "["); ok {
		if n, _, rest, ok := match.CutFraction(rest); ok && n == r.started+1 && strings.Contains(rest, " › ") {
			r.started = n
			r.current.settle(held, Drop)
			return r.current.add(held, Open)
		}
	}
	indent, text := match.Indented(line)
	_, rest, numbered := match.CutNumber(text)
	switch {
	case line == "":
		return Keep
	case indent != 2:
		return r.text(held)
	case numbered && strings.HasPrefix(rest, ") "):
		r.failed = true
		// The list reporter's failures come after all results; the line reporter's come in between.
		r.active = r.started > 0
	case numbered && match.HasAnyPrefix(rest, " passed (", " failed", " skipped", " flaky"):
		r.current.settle(held, Drop)
		r.tests.end(held)
		r.active = false
		return Keep
	case r.failed:
		return r.text(held)
	case strings.HasPrefix(text, "✓ ") && strings.Contains(text, " › ") && !strings.Contains(text, " (retry #"):
		return r.tests.pass(indent, held)
	case strings.HasPrefix(text, "✘ "):
		return r.tests.failure(indent, held)
	case match.HasAnyPrefix(text, "- ", "✓ "):
		return r.tests.note(indent, held)
	}
	return r.text(held)
}

// text keeps a line that is no result, with the name of the running test.
func (r *playwrightReader) text(held Held) Verdict {
	r.current.settle(held, Keep)
	return r.tests.text(held)
}
