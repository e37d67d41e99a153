package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsNode(line string) bool {
	_, timed := match.CutTime(line, "ms)")
	return line == "TAP version 13" || strings.HasPrefix(line, "▶ ") || timed && match.HasAnyPrefix(line, "✔ ", "✖ ")
}

// nodeReader reads the spec reporter of node --test, and hands TAP on to a tapReader.
type nodeReader struct {
	tap    tapReader
	suites outline
	last   span // the previous line, if it was a pass, which a diagnostic may follow
	active bool
	failed bool // the closing list of failures has begun
	// errorIndent is the least indent of the error under a failed test, or 0 outside one.
	errorIndent int
}

// newNodeReader starts as if text had been printed, because what a file's tests print comes before all of its results.
func newNodeReader() Reader { return &nodeReader{suites: outline{printed: true}} }

func (r *nodeReader) Idle() bool { return !r.active && !r.failed && !r.tap.active }

func (r *nodeReader) Read(line string, held Held) Verdict {
	if r.failed {
		return Keep
	}
	if r.tap.active || !r.active && line == "TAP version 13" {
		return r.tap.read(line, held)
	}
	indent, text := match.Indented(line)
	if r.errorIndent > 0 && (line == "" || indent >= r.errorIndent) {
		return Keep
	}
	r.errorIndent = 0
	r.active = r.active || startsNode(line)
	if !r.active {
		r.failed = line == "✖ failing tests:"
		return Keep
	}
	isNote := strings.HasPrefix(text, "ℹ ")
	if isNote && !strings.HasPrefix(line, "ℹ tests ") {
		r.last.settle(held, Keep)
	}
	r.last.settle(held, Drop)
	_, timed := match.CutTime(text, "ms)")
	switch {
	case strings.HasPrefix(line, "ℹ tests "):
		r.suites.end(held)
		r.active = false
		return Keep
	case !r.suites.fits(indent, 0):
		return r.suites.text(held)
	case timed && match.HasAnyPrefix(text, "✔ ", "▶ "):
		return r.pass(indent, held)
	case strings.HasPrefix(text, "▶ "):
		r.suites.printed = false
		return r.suites.heading(indent, held)
	case strings.HasPrefix(text, "✖ "):
		r.errorIndent = indent + 2
		r.suites.keep(held)
		return r.suites.failure(indent, held)
	case isNote || match.HasAnyPrefix(text, "✔ ", "﹣ ", "⚠ "):
		r.suites.keep(held)
		return r.suites.note(indent, held)
	}
	return r.suites.text(held)
}

// pass reads a passing test, or the line that closes a suite, which is kept if the suite's heading was.
func (r *nodeReader) pass(indent int, held Held) Verdict {
	top := len(r.suites.open) - 1
	closesKept := top >= 0 && r.suites.open[top].indent == indent && r.suites.open[top].lines.empty()
	v := r.suites.pass(indent, held)
	switch {
	case closesKept:
		return Keep
	case v == Drop:
		return r.last.add(held, Spare)
	}
	return v
}
