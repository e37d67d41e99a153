package family

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsPytest(line string) bool {
	return isPytestBanner(line) || line[0] == '.' && strings.HasSuffix(line, "%]")
}

func isPytestBanner(line string) bool {
	return strings.HasPrefix(line, "=") && strings.Trim(line, "=") == " test session starts "
}

type pytestPart uint8

const (
	pytestIdle    pytestPart = iota
	pytestHeader             // from the banner to the first blank line
	pytestResults            // up to the first section
	pytestSummary            // sections that hold no text of the tests, up to the totals
	pytestReports            // from the first failure or captured output on; nothing more is dropped
)

// pytestReader reads pytest's dots, -v, -q and xdist output.
type pytestReader struct {
	part    pytestPart
	header  span // dropped once a test passes; if none does, it tells which Python and settings were in use
	file    span // the latest row of dots with a file's name, which the next row may continue
	inTest  bool // with -s or live logs: a test has been named and its result has not come
	workers bool // xdist runs the tests
	// started holds xdist's announcements of the tests under way, by the hash of their ids.
	started map[uint64]span
}

func newPytestReader() Reader {
	return &pytestReader{started: map[uint64]span{}}
}

func (r *pytestReader) Idle() bool { return r.part == pytestIdle }

func (r *pytestReader) join() { r.part = pytestResults }

func (r *pytestReader) Read(line string, held Held) Verdict {
	switch r.part {
	case pytestIdle:
		if isPytestBanner(line) {
			r.part = pytestHeader
			return r.header.add(held, Final)
		}
		if r.endsResults(line) {
			return Keep
		}
		// With -q there is no banner.
		if marks, ok := cutPytestProgress(line); !ok || strings.Trim(marks, pytestMarks) != "" {
			return Keep
		}
		r.part = pytestResults
	case pytestHeader:
		if match.HasAnyPrefix(line, "platform ", "cachedir: ", "rootdir: ", "configfile: ", "testpaths: ", "plugins: ") {
			return r.header.add(held, Final)
		}
		if line == "" {
			r.part = pytestResults
		}
		if !strings.HasPrefix(line, "=") {
			return Keep
		}
	case pytestReports:
		return Keep
	}
	if r.endsResults(line) {
		r.file.settle(held, Drop)
		keepHeld(held)
		r.header = span{}
		clear(r.started)
		return Keep
	}
	if r.part == pytestSummary {
		return Keep
	}
	return r.result(line, held)
}

// endsResults reports whether a line is a section's heading or the totals, and if so moves on to the part after it.
func (r *pytestReader) endsResults(line string) bool {
	title := line
	switch {
	case match.HasAnyPrefix(line, "= ", "==") && strings.HasSuffix(line, "="):
		title = strings.Trim(line, "= ")
	case !isPytestQuietTotal(line):
		return false
	}
	switch {
	case r.inTest || slices.Contains(pytestReportTitles, title) || strings.Contains(title, " failed"):
		r.part = pytestReports
	case strings.Contains(title, " in "):
		r.part = pytestIdle
	case r.part != pytestIdle:
		r.part = pytestSummary
	}
	return true
}

// isPytestQuietTotal matches the totals of -q, such as "3 passed in 0.12s", which have no rule around them.
func isPytestQuietTotal(line string) bool {
	return line != "" && match.IsDigit(line[0]) && strings.Contains(line, " passed") && strings.Contains(line, " in ")
}

// pytestReportTitles head the sections that hold text of the tests.
var pytestReportTitles = []string{"FAILURES", "ERRORS", "PASSES", "XFAILURES", "XPASSES"}

// pytestMarks are the characters that stand for results in a row of dots.
const pytestMarks = ".FEsxXRu,-"

func (r *pytestReader) result(line string, held Held) Verdict {
	text, counted := cutPytestProgress(line)
	file := r.file
	r.file = span{}
	if counted && match.ConsistsOf(text, '.') && !r.inTest {
		r.file = file
		r.header.settle(held, Drop)
		return Drop
	}
	if counted && strings.Trim(text, pytestMarks) == "" {
		file.settle(held, Keep)
	}
	file.settle(held, Drop)
	if r.inTest {
		r.inTest = !isPytestResult(text)
		return Keep
	}
	if strings.HasPrefix(line, "[gw") {
		return r.workerResult(line, held)
	}
	id := match.FirstWord(text)
	switch isTest := strings.Contains(id, "::"); {
	case isTest && isPytestPass(id, text):
		r.header.settle(held, Drop)
		return Drop
	case !isTest && counted && len(id) < len(text) && match.ConsistsOf(text[len(id)+1:], '.'):
		r.header.settle(held, Drop)
		return r.file.add(held, Spare)
	case line == "" && len(r.started) > 0:
		return Drop
	case isTest && r.workers && strings.HasSuffix(line, " ") && len(r.started) < maxTracked:
		var start span
		start.add(held, Open)
		r.started[match.HashOf(strings.TrimSuffix(line, " "))] = start
		return Open
	case strings.HasPrefix(line, "scheduling tests via "):
		r.workers = true
	case !counted && !r.workers && (isTest || strings.HasSuffix(id, ".py")):
		_, outcome, _ := strings.Cut(text, " ")
		r.inTest = !isPytestResult(outcome)
	}
	return Keep
}

// workerResult reads "[gw0] [ 50%] PASSED a.py::test_b " of xdist -v.
func (r *pytestReader) workerResult(line string, held Held) Verdict {
	_, rest, _ := strings.Cut(line, "%] ")
	outcome, id, _ := strings.Cut(rest, " ")
	key := match.HashOf(strings.TrimSuffix(id, " "))
	start, ok := r.started[key]
	start.settle(held, Drop)
	delete(r.started, key)
	if !ok || outcome != "PASSED" {
		return Keep
	}
	r.header.settle(held, Drop)
	return Drop
}

// isPytestPassLine matches "a.py::test_b PASSED [ 42%]".
func isPytestPassLine(line string) bool {
	text, counted := cutPytestProgress(line)
	id := match.FirstWord(text)
	return counted && strings.Contains(id, "::") && isPytestPass(id, text)
}

// isPytestPass matches "id PASSED", given its first word. Only parameters or "<- file" bring spaces into an id.
func isPytestPass(word, text string) bool {
	id, passed := strings.CutSuffix(text, " PASSED")
	if !passed {
		return false
	}
	hasParameters := strings.Contains(word, "[") && strings.HasSuffix(id, "]")
	inherited := strings.HasPrefix(id[len(word):], " <- ") && strings.HasSuffix(id, ".py")
	return id == word || hasParameters || inherited
}

// isPytestResult matches text that starts with an outcome, or is a row of marks.
func isPytestResult(text string) bool {
	switch match.FirstWord(text) {
	case "PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "XPASS", "RERUN":
		return true
	}
	return text != "" && strings.Trim(text, pytestMarks) == ""
}

// cutPytestProgress removes "[ 42%]" or "[ 5/12]", and the padding before it, from the end of a line.
func cutPytestProgress(line string) (text string, ok bool) {
	text, ok = match.CutFigure(line, "%]")
	if !ok {
		text, ok = match.CutFigure(line, "]")
		if ok {
			text, ok = match.CutFigure(text, "/")
		}
	}
	text = strings.TrimRight(text, " ")
	if !ok || !strings.HasSuffix(text, " [") {
		return line, false
	}
	return strings.TrimRight(text[:len(text)-1], " "), true
}
