package command

import (
	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/pkg/cmdline/console"
)

// Get returns the command that prints an entry.
func Get() *cli.Command {
	return &cli.Command{
		Name:      "get",
		Usage:     "print a stored text with line numbers, a page at a time",
		ArgsUsage: "HANDLE",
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
		if data, err = lines.Of(data); err == nil {
			_, err = c.App.Writer.Write(data)
		}
		return err
	}
	text, err := present.Page(e, data, lines, page, program())
	if err != nil {
		return err
	}
	return write(c, text)
}
