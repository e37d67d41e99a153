package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsCargo(line string) bool {
	_, ok := cargoTestCount(line)
	return ok || isCargoStep(line)
}

// isCargoStep matches a status line such as "   Compiling serde v1.0.0", whose verb ends at column 12.
func isCargoStep(line string) bool {
	if len(line) < 14 || line[12] != ' ' {
		return false
	}
	switch line[:12] {
	case "   Compiling", "    Checking", "  Downloaded", "       Fresh":
		_, version, _ := strings.Cut(line[13:], " ")
		return len(version) > 1 && version[0] == 'v' && match.IsDigit(version[1])
	}
	return line == " Downloading crates ..."
}

func cargoTestCount(line string) (n int, ok bool) {
	rest, ok := strings.CutPrefix(line, "running ")
	if !ok {
		return 0, false
	}
	n, rest, ok = match.CutNumber(rest)
	return n, ok && (rest == " tests" || rest == " test")
}

func isCargoPass(line string) bool {
	return strings.HasPrefix(line, "test ") && strings.HasSuffix(line, " ... ok")
}

type cargoPart uint8

const (
	cargoIdle    cargoPart = iota
	cargoResults           // from "running 3 tests" on
	cargoReports           // from "failures:" or "successes:" on
)

// cargoReader reads Cargo's status lines, which go to stderr, and the test harness, which writes to stdout.
type cargoReader struct {
	part     cargoPart
	testing  bool // a test program has started, so on stderr any line may be its own
	midway   bool // the line that announces the tests is missing
	expected int  // how many tests the harness announced
	inTest   bool // with --nocapture: a test has been named and its result has not come
	printed  bool // a test has printed text since the last failure
	doubtful span // passes after printed text, which may be part of it
}

func newCargoReader() Reader { return &cargoReader{} }

func (r *cargoReader) Idle() bool { return r.part == cargoIdle && !r.testing }

func (r *cargoReader) join() { r.midway = true }

func (r *cargoReader) Read(line string, held Held) Verdict {
	if r.part == cargoIdle && r.midway && isCargoPass(line) {
		r.part = cargoResults
	}
	if r.part == cargoIdle {
		if n, ok := cargoTestCount(line); ok {
			r.part, r.expected = cargoResults, n
			r.midway = false
			return Keep
		}
		if !r.testing && isCargoStep(line) {
			return Drop
		}
		// A "Running" line with backticks is Cargo's echo of a command under --verbose.
		if match.HasAnyPrefix(line, "   Doc-tests ", "     Running ") && !strings.Contains(line, "`") {
			r.testing = true
		}
		return Keep
	}
	if r.isTotal(line) {
		r.doubtful.settle(held, Drop)
		*r = cargoReader{}
		return Keep
	}
	if r.part == cargoReports || line == "" {
		return Keep
	}
	switch name, outcome, isResult := strings.Cut(line, " ... "); {
	case line == "failures:" || line == "successes:":
		r.part = cargoReports
	case r.inTest:
		r.inTest = line != "ok" && line != "FAILED"
	case !isResult || !strings.HasPrefix(name, "test "):
		if isCargoDots(line) && !r.printed {
			return Drop
		}
		r.printed = true
	case outcome == "ok" && r.printed:
		return r.doubtful.add(held, Final)
	case outcome == "ok":
		return Drop
	case outcome == "FAILED":
		r.printed = false
	default:
		r.inTest = !match.HasAnyPrefix(outcome, "ignored", "bench:")
	}
	r.doubtful.settle(held, Keep)
	return Keep
}

// isTotal matches the "test result:" line. Its counts must add up to the tests announced, which rules out most
// look-alikes that a test prints.
func (r *cargoReader) isTotal(line string) bool {
	if !strings.HasPrefix(line, "test result: ") {
		return false
	}
	_, counts, _ := strings.Cut(line, ". ")
	sum := 0
	for range 4 { // passed, failed, ignored and measured
		n, rest, _ := match.CutNumber(counts)
		sum += n
		_, counts, _ = strings.Cut(rest, ";")
	}
	return sum == r.expected || r.midway
}

// isCargoDots matches a row of the terse format in which all passed: "...... 87/120", or the last, with no count.
func isCargoDots(line string) bool {
	dots, count, counted := strings.Cut(line, " ")
	_, _, rest, ok := match.CutFraction(count)
	return match.ConsistsOf(dots, '.') && (!counted || ok && rest == "")
}
