// Command ds-stash keeps big tool results out of an agent's context: it stores each, and hands the agent a summary
// and a handle to search.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stash/internal/command"
	"downshift/cmd/ds-stash/internal/report"
	"downshift/cmd/ds-stash/internal/stash"
	"downshift/pkg/cmdline"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
)

func main() {
	h := cmdline.Hook{Name: "ds-stash", Limits: hook.ResultLimits(), Decide: stash.Hook}
	app := &cli.App{
		Name:        h.Name,
		Usage:       "keep big tool results out of an agent's context, and one search away",
		Description: "Set it up with: ds-setup --with stash. Try: git log -p | ds-stash put",
		Commands: []*cli.Command{
			h.Command(), command.Put(), command.Search(), command.Get(), command.List(), command.Purge(), replayCommand(),
		},
	}
	h.MakeDefault(app)
	os.Exit(console.Run(app, command.GuardQuery(os.Args), h.Choices()))
}

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:        "replay",
		Usage:       "estimate what it would have saved on your past Claude Code sessions",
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
			r, err := report.ReplayHistory(query)
			if err != nil {
				return err
			}
			return console.Report(c, r)
		},
	}
}
