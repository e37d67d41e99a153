package family

import (
	"slices"
	"strings"
)

var nodeTest = Family{Name: "nodetest", newReader: newNodeReader}

var nodeRefusals = []refusal{
	{reasonWatcher, []string{"--watch-path"}},
	{reasonInteractive, []string{"--inspect", "--inspect-brk", "--inspect-wait", "-i", "--interactive"}},
	{reasonHelp, []string{"-v"}},
}

var nodeReporters = reporters{
	flags: []string{"--test-reporter"},
	known: []string{"spec"},
}

var nodeValueFlags = []string{
	"-r", "--require", "--import", "--loader", "--env-file", "--test-reporter", "--test-name-pattern", "-C",
	"--conditions",
}

func recogniseNode(args []string) (*Family, string) {
	// After the name of a script, --test is the script's own.
	if !slices.Contains(args[:len(args)-len(skipFlags(args, nodeValueFlags))], "--test") {
		return nil, reasonUnknown
	}
	// Node 20 prints TAP into any pipe, but whoever asks for it by name wants the format.
	return acceptReporters(&nodeTest, args, nodeRefusals, nodeReporters)
}

func startsNode(line string) bool {
	_, timed := cutTime(line, "ms)")
	return line == "TAP version 13" || strings.HasPrefix(line, "▶ ") || timed && hasAnyPrefix(line, "✔ ", "✖ ")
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
	indent, text := indented(line)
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
	_, timed := cutTime(text, "ms)")
	switch {
	case strings.HasPrefix(line, "ℹ tests "):
		r.suites.end(held)
		r.active = false
		return Keep
	case !r.suites.fits(indent, 0):
		return r.suites.text(held)
	case timed && hasAnyPrefix(text, "✔ ", "▶ "):
		return r.pass(indent, held)
	case strings.HasPrefix(text, "▶ "):
		r.suites.printed = false
		return r.suites.heading(indent, held)
	case strings.HasPrefix(text, "✖ "):
		r.errorIndent = indent + 2
		r.suites.keep(held)
		return r.suites.failure(indent, held)
	case isNote || hasAnyPrefix(text, "✔ ", "﹣ ", "⚠ "):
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
