package console

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
)

// Style colours text, or leaves it plain.
type Style bool

// StyleOf returns the style for output to w: colour only on a terminal, and not under NO_COLOR.
func StyleOf(w io.Writer) Style {
	f, ok := w.(*os.File)
	return Style(ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(f))
}

// Bold marks a heading or a verdict.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Red marks a failure or a removed line.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green marks a success or an added line.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks a warning.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

func (s Style) paint(code, text string) string {
	if !s {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Plain replaces control characters, so that someone else's text cannot command the terminal, break a line or reverse
// what follows it.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// Rows writes lines of someone else's text beside a label, or "none".
func Rows(w io.Writer, label string, lines ...string) {
	if len(lines) == 0 {
		lines = []string{"none"}
	}
	for _, line := range lines {
		fmt.Fprintf(w, "%-11s %s\n", label, Plain(line))
		label = ""
	}
}

// Figure writes one line of a replay beside its label.
func Figure(w io.Writer, label, format string, args ...any) {
	fmt.Fprintf(w, "%-17s %s\n", label, fmt.Sprintf(format, args...))
}

// Report prints a command's result for a person, or as JSON if the command was given --json.
func Report(c *cli.Context, report interface{ Print(io.Writer) }) error {
	if c.Bool("json") {
		return PrintJSON(os.Stdout, report)
	}
	report.Print(os.Stdout)
	return nil
}

// PrintJSON writes a report for --json.
func PrintJSON(w io.Writer, report any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
