// Package replaycmd is the "replay" command of a tool that needs only the user's prices from the settings.
package replaycmd

import (
	"io"

	"github.com/urfave/cli/v2"

	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/history/replay"
)

// New returns the command. It prints what read makes of a history, for a person or as JSON.
func New[Report interface{ Print(io.Writer) }](usage string, read func(replay.Query) (Report, error)) *cli.Command {
	return command(usage, read, userPrices)
}

// NewUnpriced is [New] for a report that has no prices, and so needs no config.json that can be read.
func NewUnpriced[Report interface{ Print(io.Writer) }](usage string, read func(replay.Query) (Report, error)) *cli.Command {
	unpriced := command(usage, read, func() (catalog.Catalog, error) { return catalog.Catalog{}, nil })
	for _, flag := range unpriced.Flags {
		if text, ok := flag.(*cli.StringFlag); ok && text.Name == "as" {
			text.Hidden = true // it changes nothing here, but a script may give every replay the same flags
		}
	}
	return unpriced
}

func userPrices() (catalog.Catalog, error) {
	settings, err := config.Load()
	if err != nil {
		return catalog.Catalog{}, err
	}
	return settings.Catalog()
}

func command[Report interface{ Print(io.Writer) }](
	usage string, read func(replay.Query) (Report, error), loadPrices func() (catalog.Catalog, error),
) *cli.Command {
	return &cli.Command{
		Name:        "replay",
		Usage:       usage,
		ArgsUsage:   "[DIR]",
		Description: "It reads the transcripts under DIR, by default the client's own, and writes nothing.",
		Flags:       replay.Flags(),
		Action: func(c *cli.Context) error {
			prices, err := loadPrices()
			if err != nil {
				return err
			}
			query, err := replay.QueryOf(c, prices)
			if err != nil {
				return err
			}
			report, err := read(query)
			if err != nil {
				return err
			}
			return console.Report(c, report)
		},
	}
}
