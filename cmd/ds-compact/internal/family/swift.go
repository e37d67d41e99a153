package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsSwift(line string) bool {
	_, _, isXCTest := cutXCTest(line)
	_, _, isTesting := cutSwiftTesting(line)
	return isXCTest || isTesting || isSwiftPlan(line) || isXcodeStep(line)
}

// swiftReader reads swift build, swift test and xcodebuild, which share the test libraries XCTest and Swift Testing.
type swiftReader struct {
	steps   xcodeReader
	xctest  xctestReader
	testing swiftTestingReader
}

func newSwiftReader() Reader { return &swiftReader{} }

func (r *swiftReader) Idle() bool {
	return r.xctest.running == 0 && !r.testing.running && !r.steps.inStep
}

func (r *swiftReader) join() {} // Each line that the reader drops is unmistakable by itself.

func (r *swiftReader) Read(line string, held Held) Verdict {
	if v, ok := r.xctest.read(line, held); ok {
		r.steps.end(held, Drop)
		return v
	}
	if v, ok := r.testing.read(line, held); ok {
		r.steps.end(held, Drop)
		return v
	}
	if isSwiftPlan(line) || isSwiftStep(line) {
		return Drop
	}
	return r.steps.read(line, held)
}

func isSwiftPlan(line string) bool {
	return line == "Building for debugging..." || line == "Building for production..."
}

// isSwiftStep matches a step of the package manager, such as "[3/12] Compiling Shop Cart.swift".
func isSwiftStep(line string) bool {
	rest, bracketed := strings.CutPrefix(line, "[")
	_, _, rest, counted := match.CutFraction(rest)
	// A diagnostic may be printed on the line of the step that was under way.
	return bracketed && counted && !strings.Contains(rest, ": ") && match.HasAnyPrefix(rest,
		"] Compiling ", "] Emitting module ", "] Write ", "] Linking ", "] Planning build", "] Applying ", "] Wrapping AST ", "] Copying ")
}

// xctestReader reads XCTest, which runs one test at a time and prints its text and errors between its start and result.
type xctestReader struct {
	running uint64 // the hash of the running test's name, or 0
	start   span   // that test's first line, until it prints something
	// suite holds the result and totals of a suite that passed, until those of a later suite make them needless.
	suite span
}

// cutXCTest splits "Test Case 'NAME' EVENT", or a suite's line of that form. Parallel runs spell it "Test case".
func cutXCTest(line string) (subject, event string, ok bool) {
	if !match.HasAnyPrefix(line, "Test Case '", "Test case '", "Test Suite '", "Test suite '") {
		return "", "", false
	}
	return strings.Cut(line[len("Test "):], "' ")
}

// read reports false for a line that is neither XCTest's nor printed by a test.
func (r *xctestReader) read(line string, held Held) (Verdict, bool) {
	subject, event, ok := cutXCTest(line)
	isSuite := match.HasAnyPrefix(subject, "Suite", "suite")
	started := strings.HasPrefix(event, "started")
	passed := strings.HasPrefix(event, "passed ")
	switch {
	case r.running != 0:
		return r.readInTest(line, match.HashOf(subject), passed, held), true
	case !ok && !r.suite.empty() && isCleanXCTestTotal(line):
		return r.suite.add(held, Final), true
	case !ok:
		r.suite.settle(held, Keep)
		return Keep, false
	case isSuite:
		r.suite.settle(held, Drop)
		if started {
			return Drop, true
		}
		if passed && !match.HasAnySuffix(subject, "'All tests", "'Selected tests") {
			return r.suite.add(held, Final), true
		}
	case started:
		r.running = match.HashOf(subject)
		return r.start.add(held, Open), true
	case passed && match.HasAnySuffix(event, " seconds)", " seconds)."):
		return Drop, true
	}
	return Keep, true
}

// readInTest keeps all that a test prints, with its start and result. After a crash, xcodebuild starts the next test.
func (r *xctestReader) readInTest(line string, subject uint64, passed bool, held Held) Verdict {
	isResult := subject == r.running
	if isResult || strings.HasPrefix(line, "Restarting after unexpected exit") {
		r.running = 0
	}
	if isResult && passed && !r.start.empty() {
		r.start.settle(held, Drop)
		return Drop
	}
	r.start.settle(held, Keep)
	return Keep
}

// isCleanXCTestTotal matches "Executed 8 tests, with 0 failures", which has other words if a test was skipped.
func isCleanXCTestTotal(line string) bool {
	return strings.HasPrefix(line, "\t Executed ") && strings.Contains(line, ", with 0 failures (0 unexpected) in ")
}

// maxStarted bounds the tests of Swift Testing that are followed at once. The lines of any more are kept.
const maxStarted = 1 << 14

// swiftTestingReader reads Swift Testing, which runs tests in parallel. A test's start is dropped only with its pass,
// so the starts that remain name the tests that failed, crashed or hang.
type swiftTestingReader struct {
	running bool
	started map[uint64][]Mark // by the hash of a name, which tests of different suites may share
	count   int
}

// cutSwiftTesting splits "◇ Test adds() started." or "✔ Suite Cart passed after 0.001 seconds.". On macOS the marks
// may be symbols of Apple's font.
func cutSwiftTesting(line string) (subject string, passed, ok bool) {
	mark := match.FirstWord(line)
	_, text := match.Indented(line[len(mark):])
	if !match.HasAnyPrefix(text, "Test ", "Suite ") {
		return "", false, false
	}
	switch mark {
	case "◇", "\U001007C8":
		subject, ok = strings.CutSuffix(text, " started.")
		return subject, false, ok
	case "✔", "\U0010105B":
		text, _ = match.CutFigure(text, " seconds.")
		subject, ok = strings.CutSuffix(text, " passed after ")
		return subject, true, ok
	}
	return "", false, false
}

// read reports false for a line that is neither Swift Testing's nor printed during its run.
func (r *swiftTestingReader) read(line string, held Held) (Verdict, bool) {
	if strings.Contains(line, " Test run with ") {
		*r = swiftTestingReader{}
		return Keep, true
	}
	subject, passed, ok := cutSwiftTesting(line)
	switch {
	case !ok:
		return Keep, r.running
	case subject == "Test run":
		r.running = true
		return Keep, true
	case passed:
		return r.pass(subject, held), true
	case r.count >= maxStarted:
		return Keep, true
	}
	if r.started == nil {
		r.started = map[uint64][]Mark{}
	}
	name := match.HashOf(subject)
	r.started[name] = append(r.started[name], held.Mark())
	r.count++
	return Open, true
}

func (r *swiftTestingReader) pass(subject string, held Held) Verdict {
	if name, _, found := strings.Cut(subject, " with "); found && match.HasAnySuffix(subject, " test case", " test cases") {
		subject = name
	}
	name := match.HashOf(subject)
	starts := r.started[name]
	if len(starts) == 0 {
		if r.running {
			return Keep // No such test is under way, so a test printed the line.
		}
		return Drop
	}
	held.Settle(starts[0], starts[0], Drop)
	r.count--
	r.started[name] = starts[1:]
	if len(starts) == 1 {
		delete(r.started, name)
	}
	return Drop
}
