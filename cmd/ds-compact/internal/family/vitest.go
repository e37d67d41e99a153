package family

import "strings"

var vitest = Family{Name: "vitest", newReader: newVitestReader}

var vitestRefusals = []refusal{
	{reasonWatcher, []string{"-w", "--standalone"}},
	{reasonInteractive, []string{"--ui", "--inspect", "--inspect-brk", "--inspectBrk"}},
	{reasonListing, []string{"--listTags", "--list-tags"}},
	{reasonHelp, []string{"-v"}},
}

var vitestReporters = reporters{
	flags: []string{"--reporter"},
	known: []string{"default", "verbose", "tree", "basic", "dot", "agent"},
}

func recogniseVitest(args []string) (*Family, string) {
	sub, _ := subcommand(args, []string{"-c", "--config", "-r", "--root", "--dir", "--project", "--reporter"})
	switch sub {
	case "list", "bench":
		return nil, reasonListing
	case "init":
		return nil, reasonInteractive
	}
	f, reason := acceptReporters(&vitest, args, vitestRefusals, vitestReporters)
	once := sub == "run" || containsAny(args, "--run", "--no-watch", "--watch=false")
	// Unless told to run once, Vitest watches whenever its stdin is a terminal.
	if f != nil && (!once || sub == "watch" || sub == "dev") {
		return nil, reasonWatcher
	}
	return f, reason
}

func startsVitest(line string) bool { return strings.HasPrefix(line, " RUN  v") }

// isVitestPass matches the line of a passing file, or of a passing test in the verbose reporter.
func isVitestPass(line string) bool {
	text, ticked := strings.CutPrefix(line, " ✓ ")
	return ticked && isScriptPath(firstWord(text)) && strings.HasSuffix(text, "ms")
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
	indent, text := indented(line)
	afterConsole := r.afterConsole
	r.afterConsole = false
	switch {
	case line == "":
		r.afterConsole = r.console || afterConsole
		r.console = false
	case r.console || hasAnyPrefix(line, "stdout | ", "stderr | "):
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
	case hasAnyPrefix(text, "❯ ", "× ", "↓ ", "□ ", "↳ "):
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
	rest, timed := cutFigure(text, "ms")
	rest = strings.TrimRight(rest, " ")
	if indent > 1 {
		if _, isSuite := cutTime(text, ")"); isSuite {
			return r.tree.passedHeading(indent, held), true
		}
		return r.tree.pass(indent, held), timed
	}
	file, isFile := cutTime(rest, " tests)")
	if !isFile {
		file, isFile = cutTime(rest, " test)")
	}
	if isFile && isScriptPath(strings.TrimSuffix(file, " ")) {
		r.inFile = true
		return r.tree.passedHeading(indent, held), true
	}
	file, _, isTest := strings.Cut(text, " > ")
	if !isTest || !timed || !isScriptPath(file) {
		return Keep, false
	}
	// The test is held like a heading, because an annotation may follow that needs its name.
	r.inFile = true
	return r.tree.passedHeading(indent, held), true
}
