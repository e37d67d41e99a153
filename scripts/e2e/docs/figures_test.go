package docs

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// A figure is something that "make eval" prints and the docs repeat.
type figure struct {
	// printed finds it in the output. Each group is one number.
	printed string
	// page and readme are what docs/figures.md and the README must then say, with ${1} for the first number. A "…" stands
	// for any text within a line. A figure that the README lacks has no readme.
	page, readme string
}

//nolint:lll // a table
var figures = []figure{
	{`ds-route \(the sample(?s:.*?)Estimated saving +(\S+) of .*, (\S+) of the whole bill`, "| ds-route | ${1} | ${2} |", "| [ds-route]…| ${2} |"},
	{`ds-compact\nEstimated saving +(\S+), (\S+) of the whole bill of (\S+)`, "| ds-compact | ${1} | ${2} |", "| [ds-compact]…| ${2} |"},
	{`ds-stash\nEstimated saving +(\S+), (\S+) of the whole bill`, "| ds-stash | ${1} | ${2} |", "| [ds-stash]…| ${2} |"},
	{`lifetime that ran: (\S+) .*, (\S+) of the whole bill`, "| ds-cache | ${1} | ${2} |", "| [ds-cache]…| ${2} |"},
	{`, (\d+) sessions\n(\S+) as (\S+):`, "of ${1} real Claude Code sessions, priced as ${3} at list prices.\nTheir whole bill is ${2}.", ""},
	{`moved down +(\S+) \S+ +(\S+)(?s:.*?)descriptions: moved (\S+)(?s:.*?)\nmoved (\S+) of 300`, "| Moved down | ${1} | ${4} | ${3} |", ""},
	{`moved down +\S+ \S+ +(\S+)`, "Under a Sonnet parent ${1} move", ""},
	{`small: precision +(\S+)(?s:.*?), precision (\S+)(?s:.*?)small: precision (\S+),`, "| Precision…| ${1} | ${3} | ${2} |", "${1} belong there"},
	{`small: coverage +(\S+)(?s:.*?), coverage (\S+)(?s:.*?)%, coverage (\S+);`, "| Coverage…| ${1} | ${3} | ${2} |", ""},
	{`risky moved +\S+ \((\S+)\)(?s:.*?), risky moved \S+ \((\S+)\)(?s:.*?); risky moved (\S+);`, "| Risky tasks moved | ${1} | ${3} | ${2} |", ""},
	{`frontier moved +\S+ \((\S+)\)(?s:.*?), frontier moved \S+ \((\S+)\)(?s:.*?); frontier moved (\S+),`, "| Frontier…| ${1} | ${3} | ${2} |", ""},
	{`runs, (\S+) fewer bytes, failure lines lost 0`, "ds-compact removes ${1} of the bytes", ""},
	{`reduction (\S+) .* keep lines lost 0/(\d+)`, "removes ${1}, …keeps all ${2} lines", ""},
	{`its decisions save (\S+) and the one-hour cache alone (\S+)\. On that one they add (\S+)`, "| ${1} | ${2} |\n| the one-hour cache | ${3} |", ""},
	{`secrets hidden (\S+) .* negatives changed (\S+)`, "${1} secrets hidden, and ${2} look-alikes changed", ""},
	{`(\d+ of \d+) rows right`, "${1} right", ""},
	{`signals (\S+), needles (\S+)`, "show ${1} planted…finds ${2} planted", ""},
}

// billInReadme matches the README's sample of the bill, up to the "..." that ends it.
var billInReadme = regexp.MustCompile("(?s)```text\n(ds-stats bill, .*?)\\.\\.\\.\n```")

// "make eval" runs this test, and gives it the file with what it has printed.
func TestFiguresAgreeWithEval(t *testing.T) {
	path := os.Getenv("EVAL_OUTPUT")
	if path == "" {
		t.Skip("needs the corpus: make eval CORPUS=DIR")
	}
	w := world.New(t)
	output, readme, page := w.Read(path), w.Read(world.InRepo("README.md")), w.Read(world.InRepo("docs/figures.md"))
	if bill := billInReadme.FindStringSubmatch(readme); bill == nil || !strings.Contains(output, bill[1]) {
		t.Error("the README's bill is not the start of the one that make eval prints")
	}
	var checkedInReadme []string
	for _, f := range figures {
		printed := regexp.MustCompile(f.printed)
		match := printed.FindStringSubmatchIndex(output)
		if match == nil {
			t.Errorf("make eval printed nothing like %s", f.printed)
			continue
		}
		filled := func(template string) string { return string(printed.ExpandString(nil, template, output, match)) }
		wantSaid(t, "docs/figures.md", page, filled(f.page))
		wantSaid(t, "README.md", readme, filled(f.readme))
		checkedInReadme = append(checkedInReadme, percentage.FindAllString(filled(f.readme), -1)...)
	}
	checkedInReadme = append(checkedInReadme, defaultToolsShare(t, output))
	for _, share := range percentage.FindAllString(billInReadme.ReplaceAllString(readme, ""), -1) {
		if !slices.Contains(checkedInReadme, share) {
			t.Errorf("the README has %s, which is held to no figure of make eval", share)
		}
	}
}

// defaultToolsShare adds up the shares of the bill that the first two figures have, and rounds the sum.
func defaultToolsShare(t *testing.T, output string) string {
	sum := 0.0
	for _, f := range figures[:2] {
		match := regexp.MustCompile(f.printed).FindStringSubmatch(output)
		if match == nil {
			t.FailNow() // the caller has said what is missing
		}
		share, _ := strconv.ParseFloat(strings.TrimSuffix(match[2], "%"), 64)
		sum += share
	}
	return fmt.Sprintf("%.0f%%", sum)
}

var percentage = regexp.MustCompile(`[\d.]+%`)

func wantSaid(t *testing.T, name, text, said string) {
	t.Helper()
	if !regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(said), "…", ".*")).MatchString(text) {
		t.Errorf("%s should say %q", name, said)
	}
}

// This needs no corpus, and also covers what "make eval" does not measure.
func TestTheReadmeRepeatsOnlyFiguresThatHaveAMethod(t *testing.T) {
	w := world.New(t)
	readme := billInReadme.ReplaceAllString(w.Read(world.InRepo("README.md")), "")
	page := w.Read(world.InRepo("docs/figures.md"))
	repeated := regexp.MustCompile(`[\d.]+%|\d+ to \d+ ms|\d+ points`).FindAllString(readme, -1)
	if len(repeated) == 0 {
		t.Error("the README has no figure")
	}
	for _, said := range repeated {
		wantSaid(t, "docs/figures.md", page, " "+said)
	}
}
