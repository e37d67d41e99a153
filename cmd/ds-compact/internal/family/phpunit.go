package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsPHPUnit(line string) bool {
	return strings.HasPrefix(line, "PHPUnit ") && strings.Contains(line, " by Sebastian Bergmann")
}

// phpunitReader reads PHPUnit's dots and TestDox output, from the banner to the "Time:" line.
type phpunitReader struct {
	classes    outline
	active     bool
	afterBlank bool
	printed    bool // a test of this class has printed
	done       bool // the results are over, and failure reports may follow unless an "OK (" line comes
}

func newPHPUnitReader() Reader { return &phpunitReader{} }

func (r *phpunitReader) Idle() bool { return !r.active && !r.done }

func (r *phpunitReader) Read(line string, held Held) Verdict {
	afterBlank := r.afterBlank
	r.afterBlank = line == ""
	switch {
	case !r.active:
		r.done = r.done && !strings.HasPrefix(line, "OK (")
		r.active = !r.done && startsPHPUnit(line)
		return Keep
	case line == "":
		r.classes.printed = false
		return r.classes.blank(held)
	case afterBlank && strings.HasPrefix(line, "Time: "):
		r.classes.end(held)
		r.active, r.done = false, true
		return Keep
	case isPHPUnitDots(line):
		r.classes.end(held)
		return Drop
	case strings.HasPrefix(line, " ✔ ") && len(r.classes.open) > 0:
		return r.classes.pass(1, held)
	case strings.HasPrefix(line, " ✘ "):
		if !r.printed {
			r.classes.doubtful.settle(held, Drop)
		}
		return r.classes.failure(1, held)
	case match.HasAnyPrefix(line, " ↩ ", " ☢ ", " ∅ ", " ⚠ ", "   │", "   ┐", "   ├", "   ┴"):
		return r.classes.note(1, held)
	case afterBlank && line[0] != ' ':
		r.classes.printed = false
		v := r.classes.heading(0, held)
		// In the dots format such a line is no class but text of the first test, so the passes after it are doubtful.
		r.classes.afterText = true
		r.printed = false
		return v
	}
	r.printed = true
	return r.classes.text(held)
}

// isPHPUnitDots matches a row in which all passed: "......  63 / 126 ( 50%)".
func isPHPUnitDots(line string) bool {
	dots, count, _ := strings.Cut(line, " ")
	_, rest, ok := match.CutNumber(count)
	return ok && match.ConsistsOf(dots, '.') && strings.HasPrefix(rest, " / ") && strings.HasSuffix(rest, "%)")
}
