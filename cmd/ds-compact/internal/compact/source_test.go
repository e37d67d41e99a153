package compact

import (
	"fmt"
	"strings"
	"testing"

	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/cmd/ds-compact/internal/sieve"
)

func TestLinesOfSeveralCommands(t *testing.T) {
	for text, want := range map[string]string{
		`go test; echo "EXIT: $?"`:                            "gotest",
		`echo "=== a ===" && go vet && echo && go test`:       "gotest",
		"go test && pytest":                                   "script",
		"ruff check . && uv run pytest":                       "script",
		"mise run fmt && mise run test | tail -n 5":           "task",
		"cd x || exit 1\nrm -rf out; time go test | tail":     "gotest",
		"for i in 1 2; do go test $PKG | tail -c 900; done":   "gotest",
		"./setup >/dev/null 2>&1 && go test | head --lines=9": "gotest",
		"go test |\n tail -5":                                 "gotest",
		"git commit -F - <<'EOF'\ncat x\nEOF":                 "git",

		"git add . && git commit -m \"$(cat <<'EOF'\nFit 3\" disks; cat\nEOF\n)\" && git push": "git",
	} {
		if source, err := Filterable(text, nil); err != nil || source.Family.Name != want {
			t.Errorf("%q: got %+v, %v; want %s", text, source.Family, err, want)
		}
	}
	for _, text := range []string{
		"cat test.log", "tail -50 test.log", "go test >log 2>&1; tail -50 log", "go test >/dev/null 2>&1; grep PASS log",
		`go vet; echo "$log"`, `go vet; echo "$(cat log)"`, "go test |\n grep PASS", "go test | (grep PASS)", "go test | tail -5 5",
		"for i in 1 2; do go test; done | sort", "for i in 1 2; do go test; done >log", "go test; gofmt a.go", "eslint .",
		"git commit -m x && git show", "git commit -m \"$(cat <<'EOF'\na\nEOF\n)\"; cat log", "cat log | go test",
	} {
		if _, err := Filterable(text, nil); err == nil {
			t.Errorf("the result of %q is filtered", text)
		}
	}
}

func TestAnEchoedLineIsNeverTakenForAPass(t *testing.T) {
	source, _ := Filterable(`npx jest && echo "PASS all.test.js"`, nil)
	if !source.losesLabel("a\nPASS all.test.js\n", "a\n") || source.losesLabel("a\nPASS all.test.js", "PASS all.test.js") {
		t.Errorf("the labels are %q", source.echoed)
	}
}

func TestTheUsersCommands(t *testing.T) {
	custom := recognise.Custom{"./scripts/ci.sh", "bazel test", "verify.sh", "npm run smoke*", "uv run tox", "cat", " "}
	for text, want := range map[string]bool{
		"scripts/ci.sh -v": true, "timeout 9 bazel test //a:b": true, "/x/verify.sh": true, "npm run smoke:web": true, "uv run tox": true,

		"other/ci.sh": false, "bazel run x": false, "bazel": false, "bazel test --help": false, "verify.sh --watch": false,
		"verify.sh deploy": false, "npm run smoke:watch": false, "cat test.log": false,
	} {
		_, filterErr := Filterable(text, custom)
		_, wrapErr := Wrap(text, custom, testPrefix)
		if (filterErr == nil) != want || (wrapErr == nil) != want {
			t.Errorf("%q: %v, %v", text, filterErr, wrapErr)
		}
	}
}

// goRun returns what go test -v prints for passing tests.
func goRun(tests, subtests int) string {
	var out strings.Builder
	for i := range tests {
		fmt.Fprintf(&out, "=== RUN   TestSomethingThatHasAVeryLongNameSoThatDroppingItIsWorthTheFooter%d\n", i)
		results := fmt.Sprintf("--- PASS: TestSomethingThatHasAVeryLongNameSoThatDroppingItIsWorthTheFooter%d (0.00s)\n", i)
		for j := range subtests {
			fmt.Fprintf(&out, "=== RUN   TestSomethingThatHasAVeryLongNameSoThatDroppingItIsWorthTheFooter%d/%d\n", i, j)
			results += fmt.Sprintf("    --- PASS: TestSomethingThatHasAVeryLongNameSoThatDroppingItIsWorthTheFooter%d/%d (0.00s)\n", i, j)
		}
		out.WriteString(results)
	}
	return out.String() + "PASS\nok  \ta\t0.1s\n"
}

func prefixed(output string) string {
	return "a:test: " + strings.ReplaceAll(strings.TrimSuffix(output, "\n"), "\n", "\na:test: ") + "\n"
}

func TestTheResultsOfAFewPickedTestsStay(t *testing.T) {
	pytest := "===== test session starts =====\ncollected 2 items\n\n" +
		"tests/test_something_long.py::test_the_first_thing PASSED [ 50%]\ntests/test_something_long.py::test_another_thing PASSED [100%]\n"
	cargo := strings.Repeat("   Compiling a v0.1.0\n", 50) + "\nrunning 1 test\ntest a::PASSES ... ok\n"
	for _, c := range []struct {
		command, output string
		results         int
	}{
		{"go test -v", goRun(3, 0), 0},
		{"go test -v -run Some", goRun(3, 2), 9},
		{"go test -v -run Some", goRun(20, 0), 20},
		{"go test -v -run Some", goRun(21, 0), 0},
		{"go test -v -run Some", goRun(300, 1), 0},
		{"go test -v -run=Some", goRun(2, 100), 2},
		{"go test -v -run Some && go vet", goRun(3, 0), 3},
		{"mise run test -- -run Some", goRun(3, 0), 3},
		{"turbo run test -- -run Some", "a:test: cache miss, executing 0123456789abcdef\n" + prefixed(goRun(3, 0)), 3},
		{"turbo run test -- -run Some", "a:test: cache miss, executing 0123456789abcdef\n" + prefixed(goRun(30, 0)), 0},
		{"make -k test", goRun(3, 0), 0},
		{"pnpm --filter a test", goRun(3, 0), 0},
		{"pytest -v", pytest, 0},
		{`uv run pytest -v -k "a or b"`, pytest, 2},
		{"pytest -v a.py::A", pytest, 2},
		{"cargo test -p a", cargo, 0},
		{"cargo test a::", cargo, 1},
	} {
		source, err := Filterable(c.command, nil)
		if err != nil {
			t.Fatal(c.command, err)
		}
		var out strings.Builder
		s := sieve.New(source.Family, &out, 0)
		_, _ = s.Write([]byte(c.output))
		_ = s.Close()
		shown := out.String()
		if got := strings.Count(shown, "PASS:") + strings.Count(shown, "PASSE"); got != c.results {
			t.Errorf("%s shows %d results, want %d:\n%s", c.command, got, c.results, shown)
		}
		if lines, _ := s.Dropped(); lines == 0 || int(lines) != strings.Count(c.output, "\n")-strings.Count(shown, "\n") {
			t.Errorf("%s counts %d dropped lines, and shows:\n%s", c.command, lines, shown)
		}
	}
}
