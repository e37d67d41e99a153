package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsJest(line string) bool {
	_, ok := jestFile(line)
	return ok
}

// jestFile matches "PASS src/a.test.js (5.1 s)" and its FAIL form. In colour, the word has a space on each side.
func jestFile(line string) (passed, ok bool) {
	line = strings.TrimPrefix(line, " ")
	if !strings.HasPrefix(line, "PASS ") {
		return false, strings.HasPrefix(line, "FAIL ") && (strings.Contains(line, ".js") || strings.Contains(line, ".ts"))
	}
	line, _ = match.CutTime(line, " s)")
	return true, match.IsScriptPath(line) || strings.HasSuffix(line, " MB heap size)")
}

// jestReader reads Jest's default and verbose reporters. A file's line is followed directly by its tree of tests,
// if any. Failures and console output come after that, always indented, so they never pass for a file's line.
type jestReader struct {
	tree   outline
	inTree bool
	active bool
	raw    bool // a test wrote straight to the stream, so the next file line may be part of its text
}

func newJestReader() Reader { return &jestReader{} }

func (r *jestReader) Idle() bool { return !r.active }

func (r *jestReader) Read(line string, held Held) Verdict {
	indent, text := match.Indented(line)
	if indent < 2 && text != "" {
		return r.margin(line, held)
	}
	r.raw = r.raw && line == ""
	if !r.inTree {
		return Keep
	}
	switch {
	case line == "":
		r.inTree = false
		fileHeld := len(r.tree.open) > 0 && !r.tree.open[0].lines.empty()
		if r.tree.closeTo(0, held) && fileHeld {
			return Drop
		}
		return Keep
	case match.HasAnyPrefix(text, "✓ ", "√ ") && r.tree.fits(indent, 2):
		return r.tree.pass(indent, held)
	case match.HasAnyPrefix(text, "✕ ", "× ", "○ ", "✎ "):
		return r.tree.note(indent, held)
	case match.HasAnyPrefix(text, "● ", "console.") || !r.tree.fits(indent, 2):
		r.inTree = false
		r.tree.keep(held)
		return Keep
	}
	return r.tree.heading(indent, held)
}

// margin reads a line that starts at the left margin.
func (r *jestReader) margin(line string, held Held) Verdict {
	r.tree.end(held)
	passed, isFile := jestFile(line)
	raw := r.raw
	r.inTree = isFile
	r.raw = !isFile && r.active
	switch {
	case !isFile:
		if strings.HasPrefix(line, "Test Suites: ") {
			r.active, r.raw = false, false
		}
		return Keep
	case !passed || raw || strings.HasSuffix(line, " MB heap size)"):
		r.active = true
		return Keep
	}
	r.active = true
	return r.tree.passedHeading(0, held)
}
