package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsCTest(line string) bool { return strings.HasPrefix(line, "Test project ") }

// ctestReader reads CTest. What a failed test printed follows its result unmarked, so a result is believed only if
// it is next in the count and its test has started.
type ctestReader struct {
	active      bool
	failed      bool
	done, total int
	started     map[int]ctestStart
	latest      span // the previous line, if it was a Start
}

type ctestStart struct {
	name uint64
	line span
}

func newCTestReader() Reader {
	return &ctestReader{started: map[int]ctestStart{}}
}

func (r *ctestReader) Idle() bool { return !r.active && !r.failed }

func (r *ctestReader) Read(line string, held Held) Verdict {
	latest := r.latest
	r.latest = span{}
	if !r.active {
		if !r.failed && startsCTest(line) {
			r.active = true
			r.done, r.total = 0, 0
		}
		return Keep
	}
	indent, text := match.Indented(line)
	if rest, ok := strings.CutPrefix(text, "Start "); ok && indent > 0 {
		id, rest, _ := match.CutNumber(rest)
		name, ok := strings.CutPrefix(rest, ": ")
		if !ok || len(r.started) >= maxTracked {
			return Keep
		}
		// An earlier Start of this number that had no result was printed by a test.
		earlier := r.started[id].line
		earlier.settle(held, Keep)
		r.latest.add(held, Open)
		r.started[id] = ctestStart{match.HashOf(name), r.latest}
		return Open
	}
	if v, ok := r.result(text, held); ok {
		return v
	}
	latest.settle(held, Keep)
	return Keep
}

// result reads " 3/68 Test  #3: name ......   Passed    0.01 sec" and the other outcomes.
func (r *ctestReader) result(text string, held Held) (Verdict, bool) {
	n, total, rest, ok := match.CutFraction(text)
	isNext := ok && n == r.done+1 && (r.total == 0 || total == r.total)
	if !isNext || !strings.HasPrefix(rest, " Test ") {
		return Keep, false
	}
	_, rest = match.Indented(rest[len(" Test "):])
	id, rest, _ := match.CutNumber(strings.TrimPrefix(rest, "#"))
	rest, _ = match.CutFigure(strings.TrimPrefix(rest, ": "), " sec")
	rest, passed := strings.CutSuffix(strings.TrimRight(rest, " "), "   Passed")
	if !passed {
		rest, _, _ = strings.Cut(rest, "***")
	}
	name := strings.TrimSuffix(strings.TrimRight(rest, "."), " ")
	start, ok := r.started[id]
	if !ok || passed && start.name != match.HashOf(name) {
		return Keep, false
	}
	delete(r.started, id)
	start.line.settle(held, Drop)
	r.done, r.total = n, total
	r.active = n < total
	if passed {
		return Drop, true
	}
	r.failed = true
	return Keep, true
}
