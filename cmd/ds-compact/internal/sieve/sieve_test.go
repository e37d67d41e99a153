package sieve

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func (r *run) want(t *testing.T, shown string, holding bool) {
	t.Helper()
	if got := r.out.String(); got != shown || r.Holding() != holding {
		t.Fatalf("got %q, holding %v; want %q, holding %v", got, r.Holding(), shown, holding)
	}
}

func TestPitfall13HoldingOutputUntilExit(t *testing.T) {
	r := start("go test -v", 0)
	r.feed(goPass + "=== RUN   TestHangs\n")
	r.want(t, "", true)
	_ = r.Release()
	r.want(t, "=== RUN   TestHangs\n", false)
	r.feed("Password: ")
	r.want(t, "=== RUN   TestHangs\n", true)
	_ = r.Release()
	if r.EndsLine() {
		t.Error("EndsLine in the middle of a line")
	}
	r.feed("ok\n--- PASS: TestHangs (9.00s)\n" + goPass)
	r.want(t, "=== RUN   TestHangs\nPassword: ok\n", false)
}

func TestReleaseNamesTheParallelTestThatHangs(t *testing.T) {
	r := start("go test -v", 0)
	r.feed("=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== PAUSE TestB\n" +
		"=== CONT  TestA\n=== CONT  TestB\n--- PASS: TestB (0.00s)\n")
	_ = r.Release()
	r.want(t, "=== CONT  TestA\n", false)
}

func TestLinesBelowTheSavingAreNotAwaited(t *testing.T) {
	r := start("go test -v", 1000)
	r.feed(goPass)
	_ = r.Release()
	r.want(t, "", false)
	r.feed("warning\n")
	r.want(t, "", true)
	_ = r.Release()
	r.want(t, goPass+"warning\n", false)
	if lines, size := r.Dropped(); lines != 0 || size != 0 {
		t.Errorf("Dropped() = %d, %d", lines, size)
	}
}

func TestGap(t *testing.T) {
	const tail = "le of a line\n" + goPass + "FAIL\tshop/a\t0.1s\n"
	r := start("go test -v", 0)
	r.feed(goPass + "=== RUN   Te")
	r.Gap()
	r.feed(tail + goPass)
	r.want(t, "=== RUN   Te"+tail, false)
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteErrorsAreReturned(t *testing.T) {
	s := New(familyOf("go test"), brokenWriter{}, 0)
	_, err := s.Write([]byte("panic\n"))
	for _, err := range []error{err, s.Release(), s.Close()} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}

func TestHeldTextIsBounded(t *testing.T) {
	for _, c := range []struct{ command, head, body string }{
		{"go test", "", "one endless line "},
		{"rspec -fd", "\nCart\n", "  adds up\n"},
		{"rspec -fd", "\nCart\n", "  " + strings.Repeat("long ", 9000) + "\n"},
		{"make", "make: Entering directory 'a'\n", "cc -c a.c\n"},
	} {
		s := New(familyOf(c.command), io.Discard, footerSize)
		_, _ = s.Write([]byte(c.head + strings.Repeat(c.body, 8*maxHeldBytes/len(c.body))))
		if size := cap(s.partial) + cap(s.queue.text) + cap(s.queue.ready); size > 4*maxHeldBytes {
			t.Errorf("%s: %d bytes of buffers", c.command, size)
		}
	}
}

// floods are the kinds of output that can come in bulk.
var floods = []struct{ name, command, head, body string }{
	{"go", "go test -v", "", goPass},
	{"go-packages", "go test", "", "ok  \tshop/a\t0.1s\n"},
	{"go-unknown", "go test -v", "", "some line that a test printed\n"},
	{"one-line", "go test", "", "x"},
	{"make-go", "make test", "", goPass},
	{"make-unknown", "make", "", "some line that a test printed\n"},
	{"make-cc", "make", "", "gcc -O2 -Wall -c src/cart.c -o build/cart.o\n"},
	{"npm-jest", "npm test", "PASS a.test.js\n", "  ✓ adds up the cart (1 ms)\n"},
	{"npm-mocha", "npm test", "\n\n  cart\n", "    ✔ adds up the cart\n"},
	{"npm-unknown", "npm test", "", "      ✓ adds an item to the cart (3 ms)\nlistening on port 3000\n"},
	{"turbo-go", "npm test", "a:test: " + turboStart, "a:test: === RUN   TestA\na:test: --- PASS: TestA (0.00s)\n"},
	{"prefix-unknown", "npm test", "", "[server] listening on port 3000\n"},
	{"pytest", "pytest -v", "= test session starts =\n\n", "tests/test_a.py::test_b PASSED          [ 10%]\n"},
	{"pytest-unknown", "pytest", "= test session starts =\n\n", "some line that a test printed\n"},
	{"unittest", "python -m unittest", "", "test_a (tests.A.test_a) ... ok\n"},
	{"cargo", "cargo test", "running 9 tests\n", "test cart::adds_up ... ok\n"},
	{"tap", "node --test", "TAP version 13\n", "# Subtest: a\nok 1 - a\n  ---\n  duration_ms: 0.1\n  ...\n"},
	{"vitest-colour", "vitest run", " RUN  v4\n",
		" \x1b[32m✓\x1b[39m a.test.ts\x1b[2m > \x1b[22madds up\x1b[32m 3\x1b[2mms\x1b[22m\x1b[39m\n"},
}

func flood(command, head, body string) (s *Sieve, chunk []byte) {
	s = New(familyOf(command), io.Discard, footerSize)
	chunk = []byte(strings.Repeat(body, 64<<10/len(body)))
	_, _ = s.Write([]byte(head))
	for range 2 * maxHeldBytes / len(chunk) { // This brings the buffers to their full size.
		_, _ = s.Write(chunk)
	}
	return s, chunk
}

func TestNoAllocationPerLine(t *testing.T) {
	for _, f := range floods {
		s, chunk := flood(f.command, f.head, f.body)
		if n := testing.AllocsPerRun(20, func() { _, _ = s.Write(chunk) }); n > 0 {
			t.Errorf("%s: %v allocations for each chunk", f.name, n)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, f := range floods {
		b.Run(f.name, func(b *testing.B) {
			s, chunk := flood(f.command, f.head, f.body)
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = s.Write(chunk)
			}
		})
	}
}
