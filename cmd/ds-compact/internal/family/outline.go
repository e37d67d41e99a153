package family

// maxDepth bounds every stack of headings. Deeper headings are kept.
const maxDepth = 64

// An outline follows an indented tree of suites and tests. A heading is dropped when it closes, if tests passed
// under it and nothing under it was kept.
type outline struct {
	open []heading
	// blanks holds the blank lines that are kept or dropped with the heading after them.
	blanks span
	// doubtful holds pass lines that follow printed text. They may be part of it, so they are kept if the next
	// thing in their suite is a failure.
	doubtful span
	// printed is set by text of a test, and lasts until the next result, which names the test that printed it.
	printed bool
	// afterText is set from that result to the next heading or failure. Passes go into doubtful meanwhile.
	afterText bool
}

type heading struct {
	indent int
	lines  span
	passed bool
}

// heading opens a suite, and returns the verdict for its line.
func (o *outline) heading(indent int, held Held) Verdict {
	lines := o.blanks
	o.blanks = span{}
	if !o.closeTo(indent, held) || len(o.open) >= maxDepth {
		// The previous heading had no tests, so it was printed text, and this may be more of it.
		lines.settle(held, Keep)
		return o.text(held)
	}
	o.doubtful.settle(held, Drop)
	o.afterText = false
	lines.add(held, Open)
	o.open = append(o.open, heading{indent: indent, lines: lines})
	return Open
}

// passedHeading opens a line that is a pass in itself, but is the context of any kept line under it.
func (o *outline) passedHeading(indent int, held Held) Verdict {
	o.pass(indent, held)
	if len(o.open) >= maxDepth {
		return Keep
	}
	var lines span
	lines.add(held, Spare)
	o.open = append(o.open, heading{indent: indent, lines: lines, passed: true})
	return Spare
}

// pass returns the verdict for a passing test.
func (o *outline) pass(indent int, held Held) Verdict {
	o.blanks.settle(held, Keep)
	if !o.closeTo(indent, held) {
		o.printed = true
	}
	for i := range o.open {
		o.open[i].passed = true
	}
	switch {
	case o.printed:
		o.printed, o.afterText = false, true
		o.keep(held)
		return Keep
	case o.afterText:
		return o.doubtful.add(held, Spare)
	}
	return Drop
}

// failure keeps a failed test with its headings.
func (o *outline) failure(indent int, held Held) Verdict {
	o.doubtful.settle(held, Keep)
	o.afterText = false
	return o.note(indent, held)
}

// note keeps a line of the runner, such as a skipped test, with its headings.
func (o *outline) note(indent int, held Held) Verdict {
	o.closeTo(indent, held)
	o.printed = false
	o.keep(held)
	return Keep
}

// text keeps a line that a test printed, with the headings that it may belong under.
func (o *outline) text(held Held) Verdict {
	o.printed = true
	o.doubtful.settle(held, Keep)
	o.keep(held)
	return Keep
}

// keep keeps the open headings and the blank lines before them.
func (o *outline) keep(held Held) {
	o.blanks.settle(held, Keep)
	for i := range o.open {
		o.open[i].lines.settle(held, Keep)
	}
}

// blank returns the verdict for a blank line that separates top-level suites.
func (o *outline) blank(held Held) Verdict {
	if o.printed {
		return Keep
	}
	if !o.closeTo(0, held) {
		return o.text(held)
	}
	return o.blanks.add(held, Spare)
}

// end closes every suite.
func (o *outline) end(held Held) {
	o.closeTo(0, held)
	o.blanks.settle(held, Keep)
	o.doubtful.settle(held, Drop)
	o.printed, o.afterText = false, false
}

// closeTo closes the suites at indent or deeper. It reports false if one had nothing under it.
func (o *outline) closeTo(indent int, held Held) bool {
	allHadTests := true
	for n := len(o.open); n > 0 && o.open[n-1].indent >= indent; n-- {
		if h := &o.open[n-1]; h.passed {
			h.lines.settle(held, Drop)
		} else if !h.lines.empty() {
			allHadTests = false
			o.keep(held)
		}
		o.open = o.open[:n-1]
	}
	return allHadTests
}

// fits reports whether a line at indent can be a child of an open heading, two spaces deeper, or be at the
// top level, whose indent is top.
func (o *outline) fits(indent, top int) bool {
	for i := len(o.open) - 1; i >= 0; i-- {
		if o.open[i].indent+2 == indent {
			return true
		}
	}
	return indent == top
}
