package cmdline

import (
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
)

// This file keeps released names working. None of our code uses it.

// Deprecated: Use [console.Choices].
type Choices = console.Choices

// Deprecated: Use [console.Exit].
type Exit = console.Exit

// Deprecated: Use [console.Style].
type Style = console.Style

// Deprecated: Use [console.Run].
func Run(app *cli.App, args []string, choices ...Choices) int {
	return console.Run(app, args, append(choices, Hook{}.Choices())...)
}

// Deprecated: Use [console.Version].
func Version() string { return console.Version() }

// Deprecated: Use [console.Usage].
func Usage(c *cli.Context, format string, args ...any) error {
	return console.Usage(c, format, args...)
}

// Deprecated: Use [console.Text].
func Text(c *cli.Context, limit int) (string, error) { return console.Text(c, limit) }

// Deprecated: Use [console.IsTerminal].
func IsTerminal(f *os.File) bool { return console.IsTerminal(f) }

// Deprecated: Use [console.StyleOf].
func StyleOf(w io.Writer) Style { return console.StyleOf(w) }

// Deprecated: Use [console.Plain].
func Plain(text string) string { return console.Plain(text) }

// Deprecated: Use [console.Rows].
func Rows(w io.Writer, label string, lines ...string) { console.Rows(w, label, lines...) }

// Deprecated: Use [console.Report].
func Report(c *cli.Context, report interface{ Print(io.Writer) }) error {
	return console.Report(c, report)
}

// Deprecated: Use [console.PrintJSON].
func PrintJSON(w io.Writer, report any) error { return console.PrintJSON(w, report) }

// Deprecated: Use [console.Grouped].
func Grouped(digits string) string { return console.Grouped(digits) }

// Deprecated: Use [console.USD].
func USD(amount float64) string { return console.USD(amount) }

// Answer serves a call if args are "PROGRAM hook" with the hook's own flags, and reports whether they were.
//
// Deprecated: Add [Hook.Command] to the app instead.
func (h Hook) Answer(args []string) (answered bool) {
	if len(args) < 2 || args[1] != "hook" || console.IsTerminal(os.Stdin) {
		return false
	}
	command := h.Command()
	app := &cli.App{Flags: command.Flags, HideHelp: true, DisableSliceFlagSeparator: true, Writer: io.Discard}
	app.Action = func(c *cli.Context) error {
		if c.Args().Present() {
			return nil
		}
		answered = true
		return command.Action(c)
	}
	return app.Run(args[1:]) == nil && answered
}
