package family

import (
	"slices"
	"strings"
)

// fewTests is the most results that stay when the agent has picked tests by name. Go's lines for subtests and
// packages are counted apart, so that a test with a long table keeps its own line.
const fewTests = 20

// pickFlags has, by family, the flags that pick tests by name.
var pickFlags = map[string][]string{
	"gotest":     {"-run", "--run", "-test.run"},
	"pytest":     {"-k"},
	"unittest":   {"-k"},
	"cargotest":  {"--exact"},
	"mocha":      {"-g", "--grep", "-f", "--fgrep"},
	"playwright": {"-g", "--grep"},
	"rspec":      {"-e", "--example", "-E", "--example-matches"},
	"ctest":      {"-R", "--tests-regex"},
	"gradle":     {"--tests"},
	"maven":      {"-Dtest"},
	"dotnet":     {"--filter"},
}

// otherPickFlags are those of every other family, and of whatever a script may hide.
var otherPickFlags = []string{
	"-run", "-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "--filter", "--tests", "-Dtest", "-only-testing",
}

var cargoValueFlags = []string{
	"-p", "--package", "--features", "-F", "--test", "--bin", "--example", "--target", "--manifest-path", "--profile", "-j", "--jobs",
	"--exclude", "--test-threads", "--skip", "--color", "--target-dir",
}

// picksTests reports whether a command's arguments pick tests by name.
func picksTests(f *Family, args []string) bool {
	if f.HidesRunner() {
		args = scriptArguments(f, args)
	}
	flags, listed := pickFlags[f.Name]
	if !listed {
		flags = otherPickFlags
	}
	if len(flagValues(args, flags)) > 0 || slices.ContainsFunc(args, namesTest) {
		return true
	}
	switch f.Name {
	case "cargotest":
		words := operands(args, cargoValueFlags)
		return len(words) > slices.Index(words, "test")+1
	case "unittest": // as in "tests.test_a.Case.test_b"
		return slices.ContainsFunc(args, func(arg string) bool { return strings.Count(arg, ".") > 1 })
	}
	return false
}

// scriptArguments leaves out the flags that are the launcher's own, such as "make -k", "nx -t" and "pnpm --filter".
func scriptArguments(f *Family, args []string) []string {
	if _, passed := cutArguments(args); passed != nil {
		return passed
	}
	if f.Name == makeBuild.Name || f.Name == gitHooks.Name || containsAny(args, "run-many", "affected") {
		return nil
	}
	return skipFlags(args, packageFlags)
}

// namesTest matches pytest's "a.py::test_b", a file with a line number, and xcodebuild's "-only-testing:A/b".
func namesTest(arg string) bool {
	file, position, found := strings.Cut(arg, ":")
	if !found || position == "" {
		return false
	}
	isLine := strings.Trim(position, "0123456789") == ""
	return file == "-only-testing" || strings.Contains(file, ".") && (position[0] == ':' || isLine)
}

// withPicks returns a copy of f whose readers keep the results of a few tests.
func (f *Family) withPicks() *Family {
	picked := *f
	picked.picked = true
	return &picked
}

// keepingPicks puts a pickedReader in front of r if the command picked tests by name.
func (f *Family) keepingPicks(r Reader) Reader {
	if !f.picked {
		return r
	}
	return &pickedReader{runner: r}
}

// pickedReader holds back the result lines that the runner's reader would drop. They are shown at the end, unless they
// turn out to be more than a few. It stands between that reader and the queue, so that they are not settled unseen.
type pickedReader struct {
	runner        Reader
	queue         Held
	lane          Lane
	results       []pickedResult // in the order of their marks
	tests, others int
}

type pickedResult struct {
	mark    Mark
	lane    Lane
	other   bool    // a subtest or a package
	verdict Verdict // what the runner's reader has decided so far
}

func (r *pickedReader) Idle() bool { return r.runner.Idle() }

func (r *pickedReader) Read(line string, held Held) Verdict {
	if r.tests > fewTests {
		return r.runner.Read(line, held)
	}
	r.queue = held
	v := r.runner.Read(line, r)
	if v == Keep || !isResult(line) {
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
	if v == Open {
		return Open
	}
	return Final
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
		if result.verdict == Drop || result.verdict == Spare || result.verdict == Tentative {
			r.queue.Select(result.lane)
			r.queue.Settle(result.mark, result.mark, result.verdict)
			r.queue.Select(r.lane)
		}
		return true
	})
}

// Mark implements [Held].
func (r *pickedReader) Mark() Mark { return r.queue.Mark() }

// Restore implements [Held].
func (r *pickedReader) Restore() { r.queue.Restore() }

// Select implements [Held].
func (r *pickedReader) Select(lane Lane) {
	r.lane = lane
	r.queue.Select(lane)
}

// Settle implements [Held]. It settles the lines between the results, and only notes the verdict for a result.
func (r *pickedReader) Settle(first, last Mark, v Verdict) {
	for i := range r.results {
		result := &r.results[i]
		if result.lane != r.lane || result.mark < first || result.mark > last {
			continue
		}
		if result.verdict == Open || result.verdict == Spare || result.verdict == Final {
			result.verdict = v
		}
		if result.verdict != Keep {
			r.queue.Settle(first, result.mark-1, v)
			first = result.mark + 1
		} else {
			r.queue.Settle(result.mark, result.mark, Keep)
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
