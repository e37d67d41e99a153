package sieve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const turboStart = "cache miss, executing 0123456789abcdef\n"

// TestTasksDoNotAffectEachOther shuffles the recordings together as the tasks of one run. Each task must show what
// it shows when it runs alone.
func TestTasksDoNotAffectEachOther(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for group := range slices.Chunk(recordings(t, "*/*"), 6) {
		var tasks [][]string
		want := map[string]string{}
		for i, c := range group {
			prefix := fmt.Sprintf("p%d:test: ", i)
			var lines []string
			for line := range strings.Lines(turboStart + c.output + "\n") {
				// Turborepo prefixes the text after a carriage return too, and such a line could be any task's.
				lines = append(lines, prefix+strings.ReplaceAll(line, "\r", ""))
			}
			tasks = append(tasks, lines)
			want[prefix] = sift("npm test", strings.Join(lines, ""), 0)
		}
		var mixed strings.Builder
		for len(tasks) > 0 {
			i := random.IntN(len(tasks))
			mixed.WriteString(tasks[i][0])
			tasks[i] = tasks[i][1:]
			tasks = slices.DeleteFunc(tasks, func(lines []string) bool { return len(lines) == 0 })
		}
		got := map[string]string{}
		for line := range strings.Lines(sift("npm test", mixed.String(), 0)) {
			got[line[:len("p0:test: ")]] += line
		}
		for prefix := range want {
			if got[prefix] != want[prefix] {
				t.Errorf("got:\n%s\nwant:\n%s", got[prefix], want[prefix])
			}
		}
	}
}

func TestATaskThatPrintsKeepsItsFolderAndCommand(t *testing.T) {
	check(t, "pnpm check", `
-a:check: cache miss, executing 0123456789abcdef
-b:check: cache miss, executing 0123456789abcdef
+a:check: > a@1.0.0 check /shop/a
-b:check: > b@1.0.0 check /shop/b
-b:check: > tsc
+a:check: > tsc
+a:check: src/a.ts(1,1): error TS2322: no
`)
	check(t, "pnpm -r check", `
-packages/a check$ tsc
+packages/hangs check$ tsc
-packages/a check: Done
`)
}

func TestAPrefixInAFailureReportIsText(t *testing.T) {
	check(t, "npm test", `
+⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯
+a:test: cache miss, executing 0123456789abcdef
+a:test: PASS a.test.js
+   • Remote caching disabled
`)
}

func TestMiseTasks(t *testing.T) {
	check(t, "mise run check", "+[test] $ go test ./...\n-[test] ok  \tshop/a\t0.1s\n+[lint] 0 issues.\n+[test] ok  \tshop/b\t0.1s\n")
}

func TestAFailingTaskWithoutAFirstLineLosesItsPasses(t *testing.T) {
	for _, prefix := range []string{"[unit] ", "@shop/cart: "} {
		var passes, failure string
		for _, line := range []string{"=== RUN   TestA", "--- PASS: TestA (0.00s)"} {
			passes += prefix + line + "\n"
		}
		for _, line := range []string{"=== RUN   TestB", "    b_test.go:1: no", "--- FAIL: TestB (0.00s)", "FAIL"} {
			failure += prefix + line + "\n"
		}
		if got := sift("task check", passes+failure, 0); got != failure {
			t.Errorf("got:\n%s", got)
		}
		if got := afterGap("task check", passes+failure); got != passes+failure {
			t.Errorf("after a gap:\n%s", got)
		}
	}
}

func TestTasksAreBounded(t *testing.T) {
	var output strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&output, "p%d:test: %s", i, turboStart)
	}
	if shown := sift("npm test", output.String(), 0); !strings.HasPrefix(shown, "p512:") || strings.Count(shown, "\n") != 2000-512 {
		t.Errorf("got %d lines, from %.20q", strings.Count(shown, "\n"), shown)
	}
}

func afterGap(command, output string) string {
	r := start(command, 0)
	r.Gap()
	r.feed(output)
	return r.finish()
}

func TestPassesAfterAGapGoUnlessAFailureFollows(t *testing.T) {
	for _, c := range []struct{ command, passes, passed, failed string }{
		{"go test", "ok  \tshop/a\t0.1s\n", "ok  \tshop/b\t0.1s", "FAIL"},
		{"go test -v", "    --- PASS: TestA/b (0.00s)\n=== CONT  TestC\n--- PASS: TestC (0.00s)\n", "ok  \tshop\t1s", "--- FAIL: TestD (0.00s)"},
		{"pytest -v", "a.py::test_b PASSED [ 99%]\n", "== 9 passed in 1s ==", "== 1 failed, 8 passed in 1s =="},
		{"pytest -v", "a.py::test_b PASSED [ 99%]\n", "== 9 passed in 1s ==", "== 8 passed, 10 errors in 1s =="},
		{"vitest run", " ✓ a.test.ts (2 tests) 1ms\n", " Test Files  2 passed (2)", " Test Files  1 failed | 1 passed (2)"},
		{"playwright test", "  ✓  9 a.spec.ts:3:1 › adds (49ms)\n", "  9 passed (1s)", "  1 failed"},
		{"cargo test", "test a ... ok\n", "test result: ok. 9 passed; 0 failed", "test result: FAILED. 8 passed; 1 failed"},
		{"npm test", "        PASS [   0.044s] (1/2) shop a\n", "     Summary [ 1s] 2 passed", "     Summary [ 1s] 1 passed, 1 failed"},
		{"npm test", "a:test:  ✓ a.test.ts (2 tests) 1ms\n", "a:test:  Test Files  2 passed (2)", "a:test:  Test Files  1 failed (2)"},
	} {
		for _, command := range []string{c.command, "make test"} {
			for _, end := range []string{"", "\n"} {
				if got := afterGap(command, "cut\n"+c.passes+c.passed+end); got != "cut\n"+c.passed+end {
					t.Errorf("%s, passing: got %q", command, got)
				}
				if output := "cut\n" + c.passes + c.failed + end; afterGap(command, output) != output {
					t.Errorf("%s, failing: got %q", command, afterGap(command, output))
				}
			}
		}
	}
}

func TestEveryTailKeepsWhatMatters(t *testing.T) {
	for _, c := range recordings(t, "*/*") {
		lines := slices.Collect(strings.Lines(c.output))
		for from := max(0, len(lines)-80); from < len(lines); from++ {
			tail := strings.Join(lines[from:], "")
			for _, command := range []string{c.command, "make test"} {
				// Keep lines before the cut are lost to both.
				if got, want := lost(c.keep, afterGap(command, tail)), lost(c.keep, tail); len(got) > len(want) {
					t.Errorf("%s as %s, from line %d: lost %q", c.dir, command, from, lost(strings.Join(got, "\n"), strings.Join(want, "\n")))
				}
			}
		}
	}
}

const diagnostic = "/shop/A.cs(1,22): error CS0246: The type 'Cart' could not be found [/shop/App.csproj]\n"

func TestARepeatedDiagnosticStaysOnce(t *testing.T) {
	const want = diagnostic + "\nBuild FAILED.\n\n    1 Error(s)\n"
	for _, command := range []string{"dotnet build", "make"} {
		r := start(command, 0)
		r.feed(diagnostic + "\nBuild FAILED.\n\n" + diagnostic + "    1 Error(s)\n")
		if got := r.finish(); got != want || r.Omitted().Repeats != 1 {
			t.Errorf("%s: %d repeats in %q", command, r.Omitted().Repeats, got)
		}
	}
	r := start("dotnet build", len(diagnostic))
	r.feed(diagnostic + diagnostic)
	if got := r.finish(); got != diagnostic+diagnostic || r.Omitted().Repeats != 0 {
		t.Errorf("with no room for the count: %d repeats in %q", r.Omitted().Repeats, got)
	}
}

func TestARepeatUnderAnotherTestStays(t *testing.T) {
	check(t, "dotnet test", "+  Failed A [1 ms]\n+"+diagnostic+"+  Com falha B [1 ms]\n+"+diagnostic)
	check(t, "make test", "+"+diagnostic+"+--- FAIL: TestA (0.00s)\n+"+diagnostic+"+--- FAIL: TestB (0.00s)\n")
	check(t, "make test", "+Failures:\n+  1) a\n+"+diagnostic+"+  2) b\n+"+diagnostic)
	check(t, "go test", "+--- FAIL: TestA (0.00s)\n+    a_test.go:9: no\n+--- FAIL: TestB (0.00s)\n+    a_test.go:9: no\n")
}
