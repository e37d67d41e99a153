package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// tapReader reads the TAP of node --test. A passing test is "# Subtest: name", its children, "ok 1 - name" and a
// YAML block, which all go or stay together. What tests print arrives as comments, so it never passes for TAP.
type tapReader struct {
	active bool
	tests  []tapTest // the tests under way, outermost first
	passed span      // the latest passing test, which a diagnostic may follow
	// yaml is the indent of the block that may follow the latest result, or 0.
	yaml   int
	inYAML bool
}

type tapTest struct {
	lines span
	kept  bool
}

// tapStep is how far each level of subtests is indented.
const tapStep = 4

func (r *tapReader) read(line string, held Held) Verdict {
	if !r.active {
		r.active = true
		return Keep
	}
	indent, text := match.Indented(line)
	if r.inYAML || r.yaml > 0 && indent == r.yaml && text == "---" {
		return r.block(indent, text, held)
	}
	r.yaml = 0
	depth := len(r.tests)
	switch {
	case indent == depth*tapStep && depth < maxDepth && strings.HasPrefix(text, "# Subtest: "):
		r.passed.settle(held, Drop)
		r.tests = append(r.tests, tapTest{})
		return r.tests[depth].lines.add(held, Open)
	case indent == depth*tapStep && strings.HasPrefix(text, "1.."):
		r.passed.settle(held, Drop)
		r.active = depth > 0
		if !r.active || r.tests[depth-1].kept {
			return Keep
		}
		return r.tests[depth-1].lines.add(held, Open)
	case indent == (depth-1)*tapStep && match.HasAnyPrefix(text, "ok ", "not ok "):
		r.passed.settle(held, Drop)
		test := r.tests[depth-1]
		r.yaml = indent + 2
		// A "#" in a name is escaped, so " # " starts SKIP or TODO.
		if test.kept || strings.HasPrefix(text, "not ok ") || strings.Contains(text, " # ") {
			r.keep(held)
			r.tests = r.tests[:depth-1]
			return Keep
		}
		r.tests = r.tests[:depth-1]
		r.passed = test.lines
		held.Settle(r.passed.first, r.passed.last, Spare)
		return r.passed.add(held, Spare)
	}
	r.keep(held)
	return Keep
}

// block reads a line of YAML. Its values are indented further than its end mark, so none can end it.
func (r *tapReader) block(indent int, text string, held Held) Verdict {
	atBlockIndent := indent == r.yaml
	r.inYAML = !atBlockIndent || text != "..."
	if !r.inYAML {
		r.yaml = 0
	}
	if !r.passed.empty() && atBlockIndent && match.HasAnyPrefix(text, "---", "...", "duration_ms: ", "type: ") {
		return r.passed.add(held, Spare)
	}
	r.keep(held)
	return Keep
}

func (r *tapReader) keep(held Held) {
	r.passed.settle(held, Keep)
	for i := len(r.tests) - 1; i >= 0 && !r.tests[i].kept; i-- {
		r.tests[i].lines.settle(held, Keep)
		r.tests[i].kept = true
	}
}
