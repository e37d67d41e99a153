package family

import (
	"slices"
	"strings"
)

// A runner is a tool that a script may start. Its output is noticed by a line that only it prints.
type runner struct {
	// firstChars has every character that such a line can start with; a test checks it. Calling each runner's starts on
	// every line instead would halve the speed under make, to below its target in "make bench".
	firstChars string
	starts     func(line string) bool // line is never empty
	newReader  func() Reader
}

var runners = [...]runner{
	{"=-o?g", startsGo, newHiddenGoReader},
	{"=.", startsPytest, newPytestReader},
	{"t", startsUnittest, newUnittestReader},
	{" ", startsVitest, newVitestReader},
	{"PF ", startsJest, newJestReader},
	{"✓✖P", startsGotestsum, newGotestsumReader},
	{"T▶✔✖", startsNode, newNodeReader},
	{"R", startsPlaywright, newPlaywrightReader},
	{" r", startsCargo, newCargoReader},
	{" ", startsNextest, newNextestReader},
	{"T", startsCTest, newCTestReader},
	{"rb", startsRSpec, newRSpecReader},
	{"P", startsPHPUnit, newPHPUnitReader},
	{"[", startsMaven, newMavenReader},
	{"b(", startsBun, newBunReader},
	{" T", startsDotnet, newDotnetReader},
	{"ABCDEFGHIJKLMNOPQRSTUVWXYZ◇✔\U001007C8\U0010105B", startsSwift, newSwiftReader},
	{" ▲RCtrc0123456789", startsWeb, newWebReader},
	{"⎯sTpt=F", startsReport, func() Reader { return reportReader{} }},
}

// midwayRunners are the runners that are also known by a single result. Their readers are joiners.
var midwayRunners = [...]struct {
	isResult  func(line string) bool
	newReader func() Reader
}{
	{isGoResult, newHiddenGoReader},
	{isPytestPassLine, newPytestReader},
	{isVitestPass, newVitestReader},
	{isPlaywrightPass, newPlaywrightReader},
	{isCargoPass, newCargoReader},
	{isNextestPass, newNextestReader},
	{startsBun, newBunReader},
	{isWebRow, newWebReader},
}

// startsReport matches the start of a failure or of printed text whose runner went unnoticed, as it does when its
// results went to the other stream.
func startsReport(line string) bool {
	return strings.HasPrefix(line, "⎯⎯") || strings.HasPrefix(line, "stderr | ") || // Vitest
		strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "thread '") || // Go, Rust
		line == "Traceback (most recent call last):" || line == "Failures:" || // Python, RSpec
		line[0] == '=' && slices.Contains([]string{"FAILURES", "ERRORS"}, strings.Trim(line, "= ")) // Pytest
}

// reportReader keeps all that follows such a line, since nothing says where the report ends.
type reportReader struct{}

func (reportReader) Read(string, Held) Verdict { return Keep }
func (reportReader) Idle() bool                { return false }

// scriptReader reads the output of a command that hides its runner, such as npm test or make check. It follows one
// runner at a time, and looks for another only while that one is idle: never inside a failure report.
type scriptReader struct {
	steps  stepReader // reads the lines that belong to no runner
	runner Reader
	kind   *runner // the row of runners that made runner; nil for Mocha, which has none
	blanks int     // how many blank lines came just before this one
	midway bool    // the output may start among a runner's results
}

// candidates has, for the first byte of a line, the runners that such a line may start.
var candidates = func() (table [256][]*runner) {
	for i := range runners {
		for _, char := range runners[i].firstChars {
			first := string(char)[0]
			table[first] = append(table[first], &runners[i])
		}
	}
	return table
}()

func (r *scriptReader) join() { r.midway = true }

func (r *scriptReader) Idle() bool { return r.runner == nil || r.runner.Idle() }

func (r *scriptReader) Read(line string, held Held) Verdict {
	blanks := r.blanks
	r.blanks = 0
	if line == "" {
		r.blanks = blanks + 1
	}
	if !r.Idle() {
		return r.runner.Read(line, held)
	}
	joined := r.midway && r.runner == nil && r.joinsRun(line)
	if line != "" && !joined {
		r.notice(line, blanks, held)
	}
	if r.runner != nil {
		if v := r.runner.Read(line, held); v != Keep || !r.runner.Idle() {
			r.steps.keepContext(held)
			return v
		}
	}
	return r.steps.Read(line, held)
}

// joinsRun starts a runner whose first line is missing, if line is one of its results.
func (r *scriptReader) joinsRun(line string) bool {
	for _, kind := range midwayRunners {
		if kind.isResult(line) {
			r.runner = kind.newReader()
			r.runner.(joiner).join()
			return true
		}
	}
	return false
}

// notice switches to the runner whose output starts at line, if there is one.
func (r *scriptReader) notice(line string, blanks int, held Held) {
	for _, kind := range candidates[line[0]] {
		if kind.starts(line) {
			if kind != r.kind {
				keepHeld(held)
				r.runner, r.kind = kind.newReader(), kind
			}
			return
		}
	}
	if _, reading := r.runner.(*mochaReader); !reading && startsMocha(line, blanks) {
		keepHeld(held)
		r.runner, r.kind = &mochaReader{afterBlank: true}, nil
	}
}
