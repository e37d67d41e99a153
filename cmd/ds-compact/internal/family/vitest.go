package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsVitest(line string) bool { return strings.HasPrefix(line, " RUN  v") }

// isVitestPass matches the line of a passing file, or of a passing test in the verbose reporter.
func isVitestPass(line string) bool {
	text, ticked := strings.CutPrefix(line, " ✓ ")
	return ticked && match.IsScriptPath(match.FirstWord(text)) && strings.HasSuffix(text, "ms")
}

// vitestReader reads Vitest's default, verbose and tree reporters, from the banner to the first report or the totals.
type vitestReader struct {
	tree    outline
	active  bool
	failed  bool
	inFile  bool // the lines since the last file's line are all its suites and tests
	console bool // inside what a test printed, which ends at a blank line
	// afterConsole is set from that blank line to the next result. The printed text may have had a blank line of
	// its own and be going on.
	afterConsole bool
}

func newVitestReader() Reader { return &vitestReader{} }

func (r *vitestReader) Idle() bool { return !r.active && !r.failed }

func (r *vitestReader) join() { r.active = true }

func (r *vitestReader) Read(line string, held Held) Verdict {
	if !r.active {
		r.active = !r.failed && startsVitest(line)
		return Keep
	}
	indent, text := match.Indented(line)
	afterConsole := r.afterConsole
	r.afterConsole = false
	switch {
	case line == "":
		r.afterConsole = r.console || afterConsole
		r.console = false
	case r.console || match.HasAnyPrefix(line, "stdout | ", "stderr | "):
		r.console = true
	case strings.HasPrefix(line, "⎯⎯"):
		r.active, r.failed = false, true
	case strings.HasPrefix(line, " Test Files  "):
		r.active = false
	case indent != 1 && !r.inFile:
		r.console = afterConsole
	case strings.HasPrefix(text, "✓ "):
		if v, ok := r.pass(indent, text[len("✓ "):], held); ok && !afterConsole {
			return v
		}
		if afterConsole {
			r.tree.keep(held)
		}
		return r.note(indent, held)
	case match.HasAnyPrefix(text, "❯ ", "× ", "↓ ", "□ ", "↳ "):
		return r.note(indent, held)
	default:
		r.console = afterConsole
	}
	r.inFile = false
	r.tree.end(held)
	return Keep
}

// note keeps a line of the tree. One that is indented by a single space starts a file.
func (r *vitestReader) note(indent int, held Held) Verdict {
	r.inFile = r.inFile || indent == 1
	return r.tree.note(indent, held)
}

// pass reads what follows a tick: "a.test.ts (3 tests) 5ms", "a.test.ts > suite > name 1ms", or under a file,
// "suite (3)" or "name 1ms". Anything more, such as a count of skips or retries, keeps the line.
func (r *vitestReader) pass(indent int, text string, held Held) (Verdict, bool) {
	rest, timed := match.CutFigure(text, "ms")
	rest = strings.TrimRight(rest, " ")
	if indent > 1 {
		if _, isSuite := match.CutTime(text, ")"); isSuite {
			return r.tree.passedHeading(indent, held), true
		}
		return r.tree.pass(indent, held), timed
	}
	file, isFile := match.CutTime(rest, " tests)")
	if !isFile {
		file, isFile = match.CutTime(rest, " test)")
	}
	if isFile && match.IsScriptPath(strings.TrimSuffix(file, " ")) {
		r.inFile = true
		return r.tree.passedHeading(indent, held), true
	}
	file, _, isTest := strings.Cut(text, " > ")
	if !isTest || !timed || !match.IsScriptPath(file) {
		return Keep, false
	}
	// The test is held like a heading, because an annotation may follow that needs its name.
	r.inFile = true
	return r.tree.passedHeading(indent, held), true
}
