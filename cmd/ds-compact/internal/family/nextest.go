package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsNextest(line string) bool {
	rest, ok := strings.CutPrefix(line, "    Starting ")
	_, rest, counted := match.CutNumber(rest)
	return ok && counted && match.HasAnyPrefix(rest, " tests across ", " test across ")
}

// isNextestPass matches "        PASS [   0.044s] ( 1/61) shop adds_up".
func isNextestPass(line string) bool {
	rest, ok := strings.CutPrefix(line, "        PASS [")
	if !ok {
		return false
	}
	time, _, named := strings.Cut(rest, "] ")
	padding, timed := match.CutFigure(time, "s")
	return named && timed && strings.TrimLeft(padding, " ") == ""
}

// nextestReader reads cargo nextest, which prints a test's output directly under its result.
type nextestReader struct {
	active bool
	failed bool // what a failed test printed may follow, and nothing marks its end
	last   span // the previous line, if it was a pass; it names the test whose output may follow
}

func newNextestReader() Reader { return &nextestReader{} }

func (r *nextestReader) Idle() bool { return !r.active && !r.failed }

func (r *nextestReader) join() { r.active = true }

func (r *nextestReader) Read(line string, held Held) Verdict {
	if !r.active {
		r.active = !r.failed && startsNextest(line)
		return Keep
	}
	_, text := match.Indented(line)
	switch {
	case isNextestPass(line):
		r.last.settle(held, Drop)
		return r.last.add(held, Spare)
	case strings.HasPrefix(line, "     Summary ["):
		r.active = false
	case match.HasAnyPrefix(text, "stdout ─", "stderr ─", "output ─", "──── STD", "--- STD"):
		r.last.settle(held, Keep)
		r.active, r.failed = false, true
	case !strings.Contains(text, "s] ") && !strings.HasPrefix(text, "──"):
		r.last.settle(held, Keep)
	}
	r.last.settle(held, Drop)
	return Keep
}
