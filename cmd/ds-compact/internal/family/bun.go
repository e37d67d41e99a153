package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// startsBun also matches a pass, because Bun prints its banner on stdout and its results on stderr.
func startsBun(line string) bool {
	return strings.HasPrefix(line, "bun test v") || strings.HasPrefix(line, "(pass) ")
}

// bunReader reads bun test, from its banner to its totals. Bun prints a test's text and errors before the test's result,
// and marks neither. When it notices an agent, it prints no passes.
type bunReader struct {
	files      outline
	active     bool
	afterBlank bool
}

func newBunReader() Reader { return &bunReader{} }

func (r *bunReader) Idle() bool { return !r.active }

// join keeps the first pass, which names the test that printed any text before it.
func (r *bunReader) join() { r.files.printed = true }

func (r *bunReader) Read(line string, held Held) Verdict {
	const fileDepth, testDepth = 0, 1
	afterBlank := r.afterBlank
	r.afterBlank = line == ""
	if !r.active {
		r.active = startsBun(line)
		if !strings.HasPrefix(line, "(pass) ") {
			return Keep
		}
	}
	switch {
	case line == "":
		return r.files.blank(held)
	case strings.HasPrefix(line, "bun test v"):
		return Keep
	case isBunPass(line):
		return r.files.pass(testDepth, held)
	case match.HasAnyPrefix(line, "(fail) ", "✗ "):
		return r.files.failure(testDepth, held)
	case match.HasAnyPrefix(line, "(skip) ", "(todo) ", "» ", "✎ ", "✓ "):
		return r.files.note(testDepth, held)
	case afterBlank && strings.HasSuffix(line, ":") && match.IsScriptPath(line[:len(line)-1]):
		return r.files.heading(fileDepth, held)
	case afterBlank && startsBunTotals(line):
		r.files.end(held)
		r.active = false
		return Keep
	}
	return r.files.text(held)
}

// isBunPass matches "(pass) cart > adds [0.06ms]". In colour a tick stands for "(pass)". Tests print ticks of their own,
// so one counts only with a time, which Bun leaves out for the fastest tests.
func isBunPass(line string) bool {
	if strings.HasPrefix(line, "✓ ") {
		rest, timed := match.CutFigure(line, "ms]")
		return timed && strings.HasSuffix(rest, " [")
	}
	return strings.HasPrefix(line, "(pass) ")
}

// startsBunTotals matches " 12 pass", and the lists of tests that come before it in a long run.
func startsBunTotals(line string) bool {
	_, rest, counted := match.CutNumber(line)
	return counted && (rest == " pass" || rest == " tests skipped:" || rest == " tests todo:" || rest == " tests failed:")
}
