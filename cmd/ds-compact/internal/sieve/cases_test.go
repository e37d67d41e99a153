package sieve

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/recognise"
)

var update = flag.Bool("update", false, "rewrite the file named shown in each case")

const footerSize = 70

// A recording is one run of a real tool. See testdata/README.md.
type recording struct {
	dir, command, output, keep string
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func recordings(t testing.TB, pattern string) []recording {
	t.Helper()
	commands, err := filepath.Glob(filepath.Join("testdata", pattern, "cmd"))
	if err != nil || len(commands) == 0 {
		t.Fatalf("no recordings match %s: %v", pattern, err)
	}
	var all []recording
	for _, path := range commands {
		dir := filepath.Dir(path)
		all = append(all, recording{dir, readFile(t, path), readFile(t, dir, "output"), readFile(t, dir, "keep")})
	}
	return all
}

func familyOf(command string) *family.Family {
	f, _ := recognise.Command(strings.Fields("env " + command))
	return f
}

// A run is a sieve with its output.
type run struct {
	*Sieve
	out bytes.Buffer
}

func start(command string, minSaving int) *run {
	r := &run{}
	r.Sieve = New(familyOf(command), &r.out, minSaving)
	return r
}

// feed writes text and then spoils its buffer, which exposes a sieve or reader that retains it.
func (r *run) feed(text string) {
	p := []byte(text)
	_, _ = r.Write(p) // A bytes.Buffer does not fail.
	clear(p)
}

func (r *run) finish() string {
	_ = r.Close()
	return r.out.String()
}

func sift(command, output string, minSaving int) string {
	r := start(command, minSaving)
	r.feed(output)
	return r.finish()
}

// lost returns the non-blank lines of keep that shown has fewer times.
func lost(keep, shown string) []string {
	have := map[string]int{}
	for line := range strings.SplitSeq(shown, "\n") {
		have[line]++
	}
	var missing []string
	for line := range strings.SplitSeq(keep, "\n") {
		have[line]--
		if have[line] < 0 && strings.TrimSpace(line) != "" {
			missing = append(missing, line)
		}
	}
	return missing
}

func TestRecordings(t *testing.T) {
	for _, c := range recordings(t, "*/*") {
		t.Run(filepath.Base(c.dir), func(t *testing.T) {
			got := sift(c.command, c.output, footerSize)
			if missing := lost(c.keep, got); missing != nil {
				t.Fatalf("lost %q", missing)
			}
			if *update {
				if err := os.WriteFile(filepath.Join(c.dir, "shown"), []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != readFile(t, c.dir, "shown") {
				t.Errorf("differs from %s/shown; if that is intended, run with -update:\n%s", c.dir, got)
			}
			crlf := strings.NewReplacer("\n", "\r\n")
			if got := sift(c.command, crlf.Replace(c.output), 0); got != crlf.Replace(sift(c.command, c.output, 0)) {
				t.Errorf("with CRLF, got:\n%s", got)
			}
		})
	}
}

func TestScriptsKeepWhatTheirRunnersKeep(t *testing.T) {
	for _, c := range recordings(t, "*/*") {
		// This run opens with a printed Jest line, before anything shows that the runner is Mocha.
		if filepath.Base(c.dir) == "mocha-parallel" {
			continue
		}
		if missing := lost(c.keep, sift("make test", c.output, 0)); missing != nil {
			t.Errorf("%s: lost %q", c.dir, missing)
		}
	}
}

func TestReduction(t *testing.T) {
	before, after := map[string]int{}, map[string]int{}
	for _, c := range recordings(t, "cases/*") {
		size := len(sift(c.command, c.output, footerSize))
		if size < len(c.output) {
			size += footerSize
		}
		outcome := "failing"
		if strings.TrimSpace(readFile(t, c.dir, "exit")) == "0" {
			outcome = "passing"
		}
		for _, kind := range []string{outcome, "all"} {
			before[kind] += len(c.output)
			after[kind] += size
		}
	}
	for kind, target := range map[string]float64{"passing": 85, "failing": 65, "all": 75} {
		got := 100 - 100*float64(after[kind])/float64(before[kind])
		t.Logf("%s runs: %d -> %d bytes, %.1f%% fewer", kind, before[kind], after[kind], got)
		if got < target {
			t.Errorf("%s runs: want at least %.0f%%", kind, target)
		}
	}
}
