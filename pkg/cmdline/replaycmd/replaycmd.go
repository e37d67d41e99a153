// Package replaycmd is the "replay" command of a tool that needs only the user's prices from the settings.
package replaycmd

import (
	"io"

	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/history/replay"
)

// New returns the command. It prints what read makes of a history, for a person or as JSON.
func New[Report interface{ Print(io.Writer) }](usage string, read func(replay.Query) (Report, error)) *cli.Command {
	return &cli.Command{
		Name:        "replay",
		Usage:       usage,
		ArgsUsage:   "[DIR]",
		Description: "It reads the transcripts under DIR, by default the client's own, and writes nothing.",
		Flags:       replay.Flags(),
		Action: func(c *cli.Context) error {
			settings, err := config.Load()
			if err != nil {
				return err
			}
			prices, err := settings.Catalog()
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
