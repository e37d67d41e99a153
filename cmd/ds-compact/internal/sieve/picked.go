package sieve

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// fewTests is the most results that stay when the agent has picked tests by name. Go's lines for subtests and
// packages are counted apart, so that a test with a long table keeps its own line.
const fewTests = 20

// keepingPicks puts a pickedReader in front of a family's reader, if the command picked tests by name.
func keepingPicks(f *family.Family, r family.Reader) family.Reader {
	if !f.Picked {
		return r
	}
	return &pickedReader{runner: r}
}

// pickedReader holds back the result lines that the runner's reader would drop. They are shown at the end, unless they
// turn out to be more than a few. It stands between that reader and the queue, so that they are not settled unseen.
type pickedReader struct {
	runner        family.Reader
	queue         family.Held
	lane          family.Lane
	results       []pickedResult // in the order of their marks
	tests, others int
}

type pickedResult struct {
	mark    family.Mark
	lane    family.Lane
	other   bool           // a subtest or a package
	verdict family.Verdict // what the runner's reader has decided so far
}

func (r *pickedReader) Idle() bool { return r.runner.Idle() }

func (r *pickedReader) Read(line string, held family.Held) family.Verdict {
	if r.tests > fewTests {
		return r.runner.Read(line, held)
	}
	r.queue = held
	v := r.runner.Read(line, r)
	if v == family.Keep || !isResult(line) {
		return v
	}
	other := strings.Contains(line, "    --- PASS: ") || strings.Contains(line, "ok  \t")
	if other {
		r.others++
	} else {
		r.tests++
	}
	r.letGo()
	if r.tooMany(other) {
		return v
	}
	r.results = append(r.results, pickedResult{held.Mark(), r.lane, other, v})
	if v == family.Open {
		return family.Open
	}
	return family.Final
}

func (r *pickedReader) tooMany(other bool) bool {
	return r.tests > fewTests || other && r.others > fewTests
}

// letGo gives the results of which there are too many the verdict that the runner's reader gave them.
func (r *pickedReader) letGo() {
	r.results = slices.DeleteFunc(r.results, func(result pickedResult) bool {
		if !r.tooMany(result.other) {
			return false
		}
		if result.verdict == family.Drop || result.verdict == family.Spare || result.verdict == family.Tentative {
			r.queue.Select(result.lane)
			r.queue.Settle(result.mark, result.mark, result.verdict)
			r.queue.Select(r.lane)
		}
		return true
	})
}

// Mark implements [family.Held].
func (r *pickedReader) Mark() family.Mark { return r.queue.Mark() }

// Restore implements [family.Held].
func (r *pickedReader) Restore() { r.queue.Restore() }

// Select implements [family.Held].
func (r *pickedReader) Select(lane family.Lane) {
	r.lane = lane
	r.queue.Select(lane)
}

// Settle implements [family.Held]. It settles the lines between the results, and only notes the verdict for a result.
func (r *pickedReader) Settle(first, last family.Mark, v family.Verdict) {
	for i := range r.results {
		result := &r.results[i]
		if result.lane != r.lane || result.mark < first || result.mark > last {
			continue
		}
		if result.verdict == family.Open || result.verdict == family.Spare || result.verdict == family.Final {
			result.verdict = v
		}
		if result.verdict != family.Keep {
			r.queue.Settle(first, result.mark-1, v)
			first = result.mark + 1
		} else {
			r.queue.Settle(result.mark, result.mark, family.Keep)
		}
	}
	r.queue.Settle(first, last, v)
}

// passMarks tell a result from progress, among the lines that a reader does not keep.
var passMarks = []string{"--- PASS: ", "PASSED", "Passed", " passed", "PASS ", "✓", "✔", "(pass)", "... ok", "ok  \t"}

func isResult(line string) bool {
	isTAP := strings.HasPrefix(strings.TrimLeft(line, " "), "ok ")
	return isTAP || slices.ContainsFunc(passMarks, func(mark string) bool { return strings.Contains(line, mark) })
}
