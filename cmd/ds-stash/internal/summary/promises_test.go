package summary

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var quoted = regexp.MustCompile(`^(?:\d+×[^:]* like |[0-9a-f]{7} at |does not fit the columns at )?(\d+): (.*)$`)

// checkPromises holds a summary to what is true for every input.
func checkPromises(t interface{ Fatalf(string, ...any) }, input string, budget int, got string) {
	if len(got) > budget || !utf8.ValidString(got) || !strings.HasSuffix(got, "\n") {
		t.Fatalf("not %d bytes or less of UTF-8 lines: %q", budget, got)
	}
	if again := Of([]byte(input), budget); again != got {
		t.Fatalf("two summaries differ:\n%s\n%s", got, again)
	}
	lines := strings.Split(strings.TrimPrefix(input, bom), "\n")
	for row := range strings.SplitSeq(got, "\n") {
		m := quoted.FindStringSubmatch(row)
		if m == nil {
			continue
		}
		n, _ := strconv.Atoi(m[1])
		if n < 1 || n > len(lines) {
			t.Fatalf("no such line: %q", row)
		}
		whole := printable([]byte(strings.TrimRight(lines[n-1], "\r \t")))
		part := strings.TrimSuffix(strings.TrimPrefix(m[2], cutMark), cutMark)
		if m[2] != whole && (part == m[2] || !strings.Contains(whole, part)) {
			t.Fatalf("%q is not line %d, %q", row, n, whole)
		}
	}
}

var fragments = []string{
	"\n", "\n", "\r\n", "\r", " ", "  ", "\t", ",", ":", "|", `"`, `\`, "{", "}", "[", "]", "/", ".", "-",
	"\x00", "\xff", "\x1b[31m", "\x1b", bom,
	"0", "503", "1.5", "é", "失敗", "ERROR", "panic: ", "errors", "word", "NAME",
	"\tat x", "## ", "<p>", "<h1>", "a/b.go:1:", `{"a":`, `"k":1,`, "[REDACTED-X-1]",
}

var openings = []string{"", "", "a,b,c\n", "A   B   C\n", "[", "<html>", "commit abcdef0\n"}

func TestPromisesHoldForAnyInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input := rapid.SampledFrom(openings).Draw(t, "opening")
		for range rapid.IntRange(1, 6).Draw(t, "stretches") {
			unit := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 12).Draw(t, "unit"), "")
			unit += rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end")
			input += strings.Repeat(unit, rapid.SampledFrom([]int{1, 2, 30, 700}).Draw(t, "times"))
		}
		budget := rapid.SampledFrom([]int{1, 20, 300, testBudget, testBudget}).Draw(t, "budget")
		checkPromises(t, input, budget, Of([]byte(input), budget))
	})
}

func FuzzOf(f *testing.F) {
	for _, opening := range openings {
		f.Add(opening, strings.Join(fragments, ""), uint8(3), uint16(testBudget))
		f.Add(opening, "1,2,3\n", uint8(40), uint16(200))
	}
	f.Fuzz(func(t *testing.T, opening, unit string, times uint8, budget uint16) {
		input := opening + strings.Repeat(unit, int(times))
		checkPromises(t, input, int(budget)+1, Of([]byte(input), int(budget)+1))
	})
}
