package sieve

import (
	"strings"
	"testing"
)

// check runs a transcript in which each line starts with "+" if it must be shown, or "-" if it must be dropped.
func check(t *testing.T, command, transcript string) {
	t.Helper()
	var output, want strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(transcript, "\n")) {
		output.WriteString(line[1:])
		if line[0] == '+' {
			want.WriteString(line[1:])
		}
	}
	if got := sift(command, output.String(), 0); got != want.String() {
		t.Errorf("%s: got:\n%s\nwant:\n%s", command, got, &want)
	}
}

const goPass = "=== RUN   TestA\n--- PASS: TestA (0.00s)\n"

func TestPitfall01FalseGreen(t *testing.T) {
	check(t, "go test -v ./...", `
+# shop/b
+b/b.go:3:1: undefined: x
+FAIL	shop/b [build failed]
-=== RUN   TestA
---- PASS: TestA (0.00s)
-PASS
+ok  	shop/a	0.1s
+FAIL
`)
	check(t, "go test ./...", `
+?   	shop/a	[no test files]
+?   	shop/b	[no test files]
`)
	check(t, "gradle test", `
-> Task :compileJava UP-TO-DATE
+> Task :test NO-SOURCE
+BUILD SUCCESSFUL in 1s
`)
}

func TestPitfall02CountWithoutCause(t *testing.T) {
	check(t, "mocha", `
-
-  tax
-    ✔ rounds
+
+  cart
-    empty
-      ✔ is free
+    full
-      ✔ adds up
+      1) ships
+
+  3 passing (5ms)
+  1 failing
+
+  1) cart
+       full
+         ships:
+     Error: no address
`)
}

func TestPitfall03Caps(t *testing.T) {
	report := strings.Repeat("+a.c:1:1: warning: "+strings.Repeat("wide ", 100)+"\n", 5000)
	check(t, "make", "-cc -c b.c\n+cc -c a.c\n"+report+"+a.c:2:1: error: "+strings.Repeat("x", 3*maxLine)+"\n"+report)
}

func TestPitfall04KeepingOnlyKnownLines(t *testing.T) {
	const unknown = "Segmentation fault\n\x00\xff\n  a new format\n\n\x1b[2Jcleared\nok\rgone\nno newline"
	for _, c := range recordings(t, "*/*") {
		if got := sift(c.command, unknown, 0); got != unknown {
			t.Errorf("%s: got %q", c.command, got)
		}
	}
}

func TestPitfall04UnknownLineAnywhere(t *testing.T) {
	const crash = "fatal: something new\n"
	for _, c := range recordings(t, "*/*") {
		var spliced strings.Builder
		n := 0
		for line := range strings.Lines(c.output) {
			n++
			if n%7 == 0 {
				spliced.WriteString(crash)
			}
			spliced.WriteString(line)
		}
		if missing := lost(strings.Repeat(crash, n/7), sift(c.command, spliced.String(), 0)); missing != nil {
			t.Errorf("%s: lost %d", c.dir, len(missing))
		}
	}
}

func TestPitfall05SubstringMatching(t *testing.T) {
	check(t, "cargo test", `
+running 2 tests
-test reports_FAILED ... ok
+test b ... FAILED
+
+failures:
+test a ... ok
+   Compiling x v1.0.0
`)
	check(t, "go test", `
+=== RUN   TestInner
+--- PASS: TestInner (0.00s)
+ok  	inner/a	0.1s
+ok  	inner/b	0.1s
+ok  	inner/c	0.1s
+--- FAIL: TestOuter (0.00s)
`)
	check(t, "pytest -q -s", `
+F
+=================== FAILURES ===================
+.....                                     [100%]
`)
	check(t, "npm test", `
+⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯
+PASS a.test.js
+PASS b.test.js
`)
}

func TestPitfall06Colour(t *testing.T) {
	check(t, "cargo build", "-\x1b[1m\x1b[32m   Compiling\x1b[0m a v1.0.0\x1b[K\r\n+\x1b[1;31merror\x1b[0m: no\r\n")
	check(t, "cargo build", "+   Compiling a v1.0.0\rerror: written over it\n")
}

func TestPitfall07SuccessIsNotSilence(t *testing.T) {
	check(t, "go test -v ./...", `
-=== RUN   TestA
---- PASS: TestA (0.00s)
+=== RUN   TestB
+    b_test.go:3: no database
+--- SKIP: TestB (0.00s)
+BenchmarkA-2   	100	5 ns/op
+PASS
+ok  	shop/a	0.1s
+ok  	shop/b	0.1s	coverage: 5.0% of statements
+ok  	shop/c	0.1s [no tests to run]
`)
	check(t, "vitest run", `
+ RUN  v4.1.12 /shop
- ✓ a.test.ts (2 tests) 1ms
+ ✓ b.test.ts (2 tests | 1 skipped) 1ms
+ ✓ c.test.ts > flaky 1ms (retry x1)
`)
	check(t, "pytest -q", `
-.....    [ 50%]
+..x.s    [100%]
+8 passed, 1 skipped, 1 xfailed in 0.1s
`)
}

func TestPitfall08OutputThatWasTheAnswer(t *testing.T) {
	check(t, "make -n", "+cc -c a.c\n+cc -c b.c\n")
}

func TestPitfall09NothingOrMore(t *testing.T) {
	for minSaving, want := range map[int]string{len(goPass) + 1: goPass + "FAIL\n", len(goPass): "FAIL\n"} {
		if got := sift("go test -v", goPass+"FAIL\n", minSaving); got != want {
			t.Errorf("with a footer of %d bytes, got %q", minSaving, got)
		}
	}
	check(t, "go test ./...", "-ok  \tshop/a\t0.1s\n+ok  \tshop/b\t(cached)\n")
}
