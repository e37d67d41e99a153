package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsGo(line string) bool {
	return match.HasAnyPrefix(line, "=== RUN   ", "--- FAIL: ", "ok  \t", "?   \t", "go: downloading ")
}

// isGoResult matches the pass of a test or a subtest.
func isGoResult(line string) bool {
	_, text := match.Indented(line)
	_, timed := match.CutTime(text, "s)")
	return timed && strings.HasPrefix(text, "--- PASS: ")
}

// isGoFail matches the line that ends the output of a failed package.
func isGoFail(line string) bool {
	return strings.HasPrefix(line, "FAIL\t")
}

// isGoOK matches a package's pass line that carries no coverage figure or "[no tests to run]".
func isGoOK(line string) bool {
	if !strings.HasPrefix(line, "ok  \t") {
		return false
	}
	rest, timed := match.CutFigure(line, "s")
	return timed && strings.HasSuffix(rest, "\t") || strings.HasSuffix(line, "\t(cached)")
}

// goReader reads go test. A test's own prints are not marked or indented, so the reader follows which top-level
// tests are running and believes only the lines that fit: one cannot start while another runs, or pass unstarted.
type goReader struct {
	quiet    bool // the command has no -v, so any RUN line was printed by a test
	hidden   bool // a script hides the command
	guessing bool // the command is hidden, and its output has not yet shown whether it has -v
	midway   bool // tests may have started before the first line

	serial   []byte                // the top-level test that is running and has not paused
	reported []byte                // the top-level test whose subtests' results are being listed
	parallel map[uint64]goParallel // top-level tests that paused, by the hash of their name
	resumed  int                   // how many of those are running again

	name        span // the latest RUN or NAME line, which says whose output follows
	cont        span // the same for a CONT line
	packageLine span // the latest package line, which is held so that a clean run still ends with a line of go's
	// Without -v nothing marks where a package's output starts, so package lines after printed text may be more
	// of it. They are kept if further text or a failure follows.
	doubt    bool
	doubtful span
	anyOK    bool // some package has passed
	printed  bool // this package has kept lines, so its package line must stay to say whose they are
	failed   bool // this package has failed, and its FAIL line is still to come
	nested   bool // the previous line was the bare FAIL of a run that a test printed
}

// goParallel is a parallel test. Its CONT line stays open until its result, as any of those running may hang.
type goParallel struct {
	resumed bool
	cont    span
}

// maxTracked bounds every table of running tests. Beyond it their lines are kept.
const maxTracked = 1 << 15

func newGoReader() Reader {
	return &goReader{parallel: map[uint64]goParallel{}}
}

func newQuietGoReader() Reader { return &goReader{quiet: true} }

func newHiddenGoReader() Reader {
	return &goReader{hidden: true, guessing: true, parallel: map[uint64]goParallel{}}
}

func (r *goReader) Idle() bool { return !r.running() && !r.failed }

func (r *goReader) join() { r.midway = true }

func (r *goReader) running() bool { return len(r.serial) > 0 || r.resumed > 0 }

// goLabelEnd is the length of "=== RUN   " and of "--- PASS: ". The test's name follows it.
const goLabelEnd = 10

func (r *goReader) Read(line string, held Held) Verdict {
	nested := r.nested
	r.nested = false
	switch _, text := match.Indented(line); {
	case len(line) > goLabelEnd && strings.HasPrefix(line, "=== "):
		if v, ok := r.event(line[4:goLabelEnd], line[goLabelEnd:], held); ok {
			return v
		}
	case len(text) > goLabelEnd && strings.HasPrefix(text, "--- "):
		if v, ok := r.result(text, len(text) < len(line), held); ok {
			return v
		}
	case isGoFail(line) && !nested:
		keepHeld(held)
		clear(r.parallel)
		*r = goReader{quiet: r.quiet, hidden: r.hidden, guessing: r.guessing, parallel: r.parallel, anyOK: r.anyOK}
		return Keep
	case r.running():
		r.nested = line == "FAIL"
		// A print without a newline runs into the result line.
		if strings.HasSuffix(line, "s)") {
			if i := strings.LastIndex(line, "--- "); i > 0 && len(line)-i > goLabelEnd {
				r.keepContext(held)
				r.result(line[i:], false, held)
				return Keep
			}
		}
	case !r.failed:
		if v, ok := r.betweenTests(line, held); ok {
			return v
		}
	}
	if r.midway && !r.quiet {
		if v, ok := r.startedUnseen(line, held); ok {
			return v
		}
	}
	r.keepContext(held)
	return Keep
}

// startedUnseen reads the lines of a test whose RUN line is missing.
func (r *goReader) startedUnseen(line string, held Held) (Verdict, bool) {
	switch {
	case isGoResult(line):
		r.name.settle(held, Drop)
		return Drop, true
	case match.HasAnyPrefix(line, "=== RUN   ", "=== PAUSE ", "=== CONT  ", "=== NAME  ") && !strings.Contains(line[goLabelEnd:], " "):
		r.name.settle(held, Drop)
		return r.name.add(held, Open), true
	}
	return Keep, false
}

// keepContext keeps the held lines that say where a line of printed text came from.
func (r *goReader) keepContext(held Held) {
	r.name.settle(held, Keep)
	r.cont.settle(held, Keep)
	r.packageLine.settle(held, Keep)
	r.doubtful.settle(held, Keep)
	r.printed, r.doubt = true, true
}

// betweenTests reads the lines of the go command itself.
func (r *goReader) betweenTests(line string, held Held) (Verdict, bool) {
	switch {
	case strings.HasPrefix(line, "go test ") && r.hidden:
		// This is make's echo of the next command.
		r.quiet, r.guessing = false, true
	case line == "PASS":
		r.guessing = false
		if r.printed {
			return Keep, true
		}
		r.packageLine.settle(held, Drop)
		return r.packageLine.add(held, Final), true
	case strings.HasPrefix(line, "ok  \t"):
		r.packageLine.settle(held, Drop)
		if r.guessing { // With -v, a PASS line would have come first.
			r.quiet, r.guessing = true, false
		}
		printed := r.printed
		r.anyOK, r.printed = true, false
		if printed || !isGoOK(line) {
			return Keep, true
		}
		if r.doubt {
			return r.doubtful.add(held, Spare), true
		}
		return r.packageLine.add(held, Final), true
	case strings.HasPrefix(line, "?   \t") && strings.HasSuffix(line, "\t[no test files]"):
		if r.doubt {
			return r.doubtful.add(held, Spare), true
		}
		if r.anyOK {
			return Drop, true
		}
		// Until a package passes, these lines may be the news that nothing was tested.
		return r.packageLine.add(held, Final), true
	case strings.HasPrefix(line, "go: downloading ") && !r.printed && strings.Count(line, " ") == 3:
		return Drop, true
	}
	return Keep, false
}

// event reads "=== RUN   name" and its PAUSE, CONT and NAME forms.
func (r *goReader) event(kind, name string, held Held) (Verdict, bool) {
	top, sub := topLevelTest(name)
	switch {
	case kind == "RUN   " && !sub:
		if r.quiet || r.running() || strings.IndexByte(name, ' ') >= 0 {
			return Keep, false
		}
		r.packageLine.settle(held, Drop)
		r.serial = append(r.serial, name...)
		r.guessing = false
	case kind == "PAUSE " && name == string(r.serial):
		if len(r.parallel) < maxTracked {
			r.parallel[match.HashOf(name)] = goParallel{}
		}
		r.serial = r.serial[:0]
		r.name.settle(held, Drop)
		return Drop, true
	case kind == "CONT  " && !sub && name != string(r.serial):
		key := match.HashOf(name)
		test, ok := r.parallel[key]
		if !ok || test.resumed {
			return Keep, false
		}
		r.name.settle(held, Drop)
		test.resumed = true
		test.cont.add(held, Open)
		r.cont = test.cont
		r.parallel[key] = test
		r.resumed++
		return Open, true
	case kind != "RUN   " && kind != "PAUSE " && kind != "CONT  " && kind != "NAME  ", !r.isRunning(top):
		return Keep, false
	}
	r.name.settle(held, Drop)
	r.cont = span{}
	return r.name.add(held, Open), true
}

func (r *goReader) isRunning(top string) bool {
	isSerial := top != "" && top == string(r.serial)
	return isSerial || r.resumed > 0 && r.parallel[match.HashOf(top)].resumed
}

// result reads "--- PASS: name (0.00s)" and its FAIL and SKIP forms.
func (r *goReader) result(text string, isIndented bool, held Held) (Verdict, bool) {
	kind := text[4:goLabelEnd]
	name, ok := match.CutTime(text[goLabelEnd:], "s)")
	if !ok || kind != "PASS: " && kind != "FAIL: " && kind != "SKIP: " {
		return Keep, false
	}
	top, sub := topLevelTest(name)
	switch {
	case isIndented:
		if !sub || top != string(r.reported) {
			return Keep, false
		}
	case sub || !r.isRunning(top):
		// Without -v a failure comes unannounced.
		if kind == "FAIL: " && !r.running() {
			r.failed = true
		}
		return Keep, false
	default:
		r.finish(name, held)
	}
	if kind == "PASS: " {
		return Drop, true
	}
	r.printed = true
	r.failed = r.failed || kind == "FAIL: "
	return Keep, true
}

func (r *goReader) finish(name string, held Held) {
	r.name.settle(held, Drop)
	r.doubtful.settle(held, Drop)
	r.doubt = false
	r.reported = append(r.reported[:0], name...)
	if name == string(r.serial) {
		r.serial = r.serial[:0]
		return
	}
	key := match.HashOf(name)
	test := r.parallel[key]
	test.cont.settle(held, Drop)
	delete(r.parallel, key)
	r.resumed--
}

func topLevelTest(name string) (top string, isSubtest bool) {
	if i := strings.IndexByte(name, '/'); i >= 0 {
		return name[:i], true
	}
	return name, false
}
