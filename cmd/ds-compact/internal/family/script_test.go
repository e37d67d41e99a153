package family

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// recordedLines returns the distinct lines of all recorded runs, without the empty one.
func recordedLines(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob("../sieve/testdata/*/*/output")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, file := range files {
		output, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.FieldsFunc(string(output), func(c rune) bool { return c == '\n' })...)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestFirstCharsCoverTheLinesThatStartARunner(t *testing.T) {
	// The recordings lack make's echo of an RSpec command, and have Maven's first line only in colour.
	lines := append(recordedLines(t), "rspec", "bundle exec rspec", "[INFO] Scanning for projects...")
	for i, kind := range runners {
		starting := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !kind.starts(line) })
		if len(starting) == 0 {
			t.Errorf("runners[%d]: no recorded line starts it", i)
		}
		for _, line := range starting {
			// The variants find a function that accepts more first characters than the recordings show.
			for _, variant := range []string{line, " " + line, "\t" + line, "x" + line} {
				if first := []rune(variant)[0]; kind.starts(variant) && !strings.ContainsRune(kind.firstChars, first) {
					t.Errorf("runners[%d]: %q starts it, so firstChars needs %q", i, variant, first)
				}
			}
		}
	}
}
