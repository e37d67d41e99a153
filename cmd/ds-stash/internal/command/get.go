package command

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/secrets"
)

// Get returns the command that prints an entry.
func Get() *cli.Command {
	return &cli.Command{
		Name:      "get",
		Usage:     "print a stored text with line numbers, a page at a time",
		ArgsUsage: "HANDLE",
		Description: "A handle works from any directory. Without --raw, colour codes are dropped, other control characters\n" +
			"become \"?\", and a long line comes in parts that start with their offset.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "lines", Usage: "only the lines `A-B`; also A- or A"},
			pageFlag(),
			&cli.BoolFlag{Name: "raw", Usage: "the exact bytes, without numbers or pages, for a pipe"},
		},
		Action: get,
	}
}

func get(c *cli.Context) error {
	if c.NArg() != 1 {
		return console.Usage(c, "get takes one handle, as in: ds-stash get HANDLE --lines 120-180")
	}
	if c.Bool("raw") && c.IsSet("page") {
		return console.Usage(c, "--raw has no pages; narrow it with --lines")
	}
	page, err := pageOf(c)
	if err != nil {
		return err
	}
	var lines present.Range
	if c.IsSet("lines") {
		if lines, err = present.ParseRange(c.String("lines")); err != nil {
			return console.Usage(c, "%w", err)
		}
	}
	e, data, err := load(c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("raw") {
		return writeRaw(c, data, lines)
	}
	text, err := present.Page(e, data, lines, page, program())
	if err != nil {
		return err
	}
	return write(c, text)
}

// writeRaw prints the exact bytes. They often go into a file, so it warns of placeholders among them.
func writeRaw(c *cli.Context, data []byte, lines present.Range) error {
	data, err := lines.Of(data)
	if err != nil {
		return err
	}
	if len(secrets.Placeholders(string(data))) > 0 {
		fmt.Fprintln(c.App.ErrWriter, "ds-stash: this text has placeholders where ds-redact hid values. "+
			"For a file with the real values, run the original command again with its output redirected.")
	}
	_, err = c.App.Writer.Write(data)
	return err
}
