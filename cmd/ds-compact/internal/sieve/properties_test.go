package sieve

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// feedInPieces writes output in random pieces, and calls between after each.
func (r *run) feedInPieces(random *rand.Rand, output string, between func()) {
	limit := 1 << random.IntN(11)
	for output != "" {
		n := min(1+random.IntN(limit), len(output))
		r.feed(output[:n])
		output = output[n:]
		between()
	}
}

// checkAccounts closes r, and checks that it showed lines of output in order and counted the rest.
func (r *run) checkAccounts(t *testing.T, output string, minSaving int) {
	t.Helper()
	shown := r.finish()
	rest, missing := shown, int64(0)
	for line := range strings.Lines(output) {
		var found bool
		rest, found = strings.CutPrefix(rest, line)
		if !found {
			missing++
		}
	}
	lines, size := r.Dropped()
	switch {
	case rest != "":
		t.Fatalf("not lines of the input, in order: %q", rest)
	case lines != missing || size != int64(len(output)-len(shown)):
		t.Fatalf("Dropped() = %d, %d; want %d, %d", lines, size, missing, len(output)-len(shown))
	case size > 0 && size < int64(minSaving):
		t.Fatalf("dropped only %d bytes", size)
	case r.EndsLine() != (shown == "" || strings.HasSuffix(shown, "\n")), r.Holding():
		t.Fatalf("EndsLine() = %v, Holding() = %v after %q", r.EndsLine(), r.Holding(), shown)
	}
}

func TestChunkingDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range recordings(t, "*/*") {
		for range 3 {
			r := start(c.command, footerSize)
			r.feedInPieces(random, c.output, func() {})
			r.checkAccounts(t, c.output, footerSize)
			if r.out.String() != sift(c.command, c.output, footerSize) {
				t.Fatalf("%s: got:\n%s", c.dir, &r.out)
			}
		}
	}
}

func TestReleaseLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, c := range recordings(t, "*/*") {
		for _, odds := range []int{1, 3, 10, 100} {
			r := start(c.command, footerSize)
			r.feedInPieces(random, c.output, func() {
				if random.IntN(odds) == 0 {
					_ = r.Release()
					if r.Holding() {
						t.Fatalf("%s: holding after Release", c.dir)
					}
				}
			})
			r.checkAccounts(t, c.output, footerSize)
			if missing := lost(c.keep, r.out.String()); missing != nil {
				t.Fatalf("%s: lost %q", c.dir, missing)
			}
		}
	}
}

func TestGapLosesNothingAfterIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, c := range recordings(t, "*/*") {
		for range 10 {
			from := random.IntN(len(c.output) + 1)
			tail := c.output[from+random.IntN(len(c.output)-from+1):]
			r := start(c.command, 0)
			r.feed(c.output[:from])
			r.Gap()
			r.out.Reset()
			r.feed(tail)
			if got, want := lost(c.keep, r.finish()), lost(c.keep, tail); len(got) > len(want) {
				t.Fatalf("%s: lost %q", c.dir, got)
			}
		}
	}
}

func TestScrambledOutputAddsUp(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for _, c := range recordings(t, "*/*") {
		lines := slices.Collect(strings.Lines(c.output + "\n"))
		for _, command := range []string{c.command, "make", c.command} {
			for range len(lines)/10 + 1 {
				lines[random.IntN(len(lines))] = lines[random.IntN(len(lines))]
			}
			output, minSaving := strings.Join(lines, ""), random.IntN(300)
			r := start(command, minSaving)
			r.feed(output)
			r.checkAccounts(t, output, minSaving)
		}
	}
}

func TestOverflowAddsUp(t *testing.T) {
	output := "\nCart\n" + strings.Repeat("  adds up\n", 3*maxHeldLines) +
		"\nFinished in 1 second\n98304 examples, 0 failures\n"
	r := start("rspec -fd", footerSize)
	r.feed(output)
	r.checkAccounts(t, output, footerSize)
}

func FuzzSieve(f *testing.F) {
	for _, c := range recordings(f, "tools/*") {
		f.Add(c.command, c.output[:min(len(c.output), 1500)], uint64(0))
	}
	f.Fuzz(func(t *testing.T, command, output string, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for _, command := range []string{command, "make"} {
			r := start(command, footerSize)
			r.feedInPieces(random, output, func() {
				if random.IntN(50) == 0 {
					_ = r.Release()
				}
			})
			r.checkAccounts(t, output, footerSize)
		}
	})
}
