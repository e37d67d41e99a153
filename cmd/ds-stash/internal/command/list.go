package command

import (
	"errors"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/cmd/ds-stash/internal/store"
	"downshift/pkg/cmdline/console"
)

// List returns the command that shows what is stored.
func List() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Usage:       "show this project's entries, newest first",
		Description: "The project is the nearest directory with a .git, or else the current one.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "those of every project"},
			pageFlag(),
			&cli.BoolFlag{Name: "json", Usage: "print them all as JSON"},
		},
		Action: list,
	}
}

func list(c *cli.Context) error {
	if c.Args().Present() {
		return console.Usage(c, "list takes no arguments")
	}
	page, err := pageOf(c)
	if err != nil {
		return err
	}
	project := ""
	if !c.Bool("all") {
		project = store.ProjectOf(".")
	}
	entries, err := entriesOf(project)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return console.PrintJSON(c.App.Writer, present.ListJSON(entries))
	}
	text, err := present.List(entries, page)
	if err != nil {
		return err
	}
	return write(c, text)
}

func entriesOf(project string) ([]store.Entry, error) {
	s, err := store.OpenReadOnly()
	if errors.Is(err, store.ErrEmpty) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }()
	return s.List(project)
}
