package world

import (
	"regexp"
	"strings"
)

// A Block is a fenced block of a Markdown page.
type Block struct {
	Language, Text string
	// Follows is set when only blank lines are between it and the block before.
	Follows bool
}

// Blocks returns a page's fenced blocks, in order.
func Blocks(page string) (blocks []Block) {
	inside, follows := false, false
	for line := range strings.Lines(page) {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && inside:
			inside, follows = false, true
		case fence:
			inside = true
			blocks = append(blocks, Block{Language: language, Follows: follows})
		case inside:
			blocks[len(blocks)-1].Text += line
		case strings.TrimSpace(line) != "":
			follows = false
		}
	}
	return blocks
}

// unstable matches dates, and the figures that a new price list or new weights change.
var unstable = regexp.MustCompile(`\d{4}-\d\d-\d\d|\$\d[\d,]*(\.\d+)?|[<>]?\d+(\.\d+)?%`)

// stableLines returns a text without blank lines, runs of spaces and what is unstable. Each line ends in a newline.
func stableLines(text string) string {
	var stable strings.Builder
	for line := range strings.Lines(unstable.ReplaceAllString(text, "#")) {
		if words := strings.Fields(line); len(words) > 0 {
			stable.WriteString(strings.Join(words, " ") + "\n")
		}
	}
	return stable.String()
}

// IsSampleOf reports whether a page's sample shows an output. A line "..." stands for any lines, and "..." in a line for a
// part of it. Nothing else may be left out. Dates, dollars, percentages and spacing may differ.
func IsSampleOf(sample, output string) bool {
	pattern := "^"
	for line := range strings.Lines(stableLines(sample)) {
		if line == "...\n" {
			pattern += `(.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		}
	}
	return regexp.MustCompile(pattern + "$").MatchString(stableLines(output))
}
