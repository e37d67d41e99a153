package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// startsRSpec matches make's echo of the command, as RSpec has no banner.
func startsRSpec(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "bundle exec "), "bin/")
	return match.FirstWord(line) == "rspec" && !strings.Contains(line, " # ")
}

// rspecReader reads RSpec. In the documentation format a pass is a bare indented name, just like text that an
// example prints. So the names are held, and dropped only if their number is that of the examples in the totals.
type rspecReader struct {
	names      span
	groups     []span // the path to the latest name
	examples   int
	dotted     bool // the progress format is in use
	afterBlank bool
	reporting  bool
	timed      bool // the previous line was "Finished in", which the totals follow
	done       bool
	failed     bool
}

func newRSpecReader() Reader { return &rspecReader{} }

func (r *rspecReader) Idle() bool { return r.done && !r.failed }

func (r *rspecReader) Read(line string, held Held) Verdict {
	if r.done {
		if !r.failed && startsRSpec(line) {
			*r = rspecReader{}
		}
		return Keep
	}
	afterBlank, timed := r.afterBlank, r.timed
	r.afterBlank, r.timed = line == "", strings.HasPrefix(line, "Finished in ")
	if n, rest, ok := match.CutNumber(line); ok && timed && strings.HasPrefix(rest, " example") {
		r.totals(n, held)
		r.failed = !strings.Contains(rest, " 0 failures")
		return Keep
	}
	if afterBlank && (r.timed || line == "Failures:" || strings.HasPrefix(line, "Pending: (")) {
		r.reporting = true
	}
	indent, text := match.Indented(line)
	switch {
	case r.reporting:
		return Keep
	case line == "" && r.dotted:
		return Keep
	case line == "":
		return r.names.add(held, Final)
	case match.ConsistsOf(line, '.') && !r.dotted:
		r.examples += len(line)
		r.dotted = true
		return r.names.add(held, Final)
	case indent == 0 && afterBlank && !strings.HasPrefix(line, "Randomized with seed "):
		// Text that is not a group's name has no examples under it, and is kept when the next one starts.
		r.closeGroup(held)
	case text == "" || !r.fits(indent):
		r.keepPath(held)
		return Keep
	case len(r.groups) > indent/2 || indent == 2:
		// The first name under a nested one adds nothing: that one was counted already, and turns out to be a group.
		r.examples++
	}
	r.groups = append(r.groups[:indent/2], span{})
	r.groups[indent/2].add(held, Final)
	if strings.HasSuffix(line, ")") && (strings.Contains(line, " (FAILED - ") || strings.Contains(line, " (PENDING: ")) {
		r.keepPath(held)
		return Keep
	}
	return r.names.add(held, Final)
}

// fits reports whether a name at indent can be under one of the open groups.
func (r *rspecReader) fits(indent int) bool {
	depth := indent / 2
	return indent > 0 && indent%2 == 0 && depth <= len(r.groups) && depth < maxDepth
}

// closeGroup keeps a name at the margin that had nothing under it.
func (r *rspecReader) closeGroup(held Held) {
	if len(r.groups) == 1 {
		r.keepPath(held)
	}
}

func (r *rspecReader) keepPath(held Held) {
	for i := range r.groups {
		r.groups[i].settle(held, Keep)
	}
}

func (r *rspecReader) totals(examples int, held Held) {
	r.closeGroup(held)
	if examples == r.examples && examples > 0 {
		r.names.settle(held, Drop)
	}
	r.names.settle(held, Keep)
	r.done = true
}
