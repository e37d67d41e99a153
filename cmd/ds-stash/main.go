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
	"downshift/pkg/cmdline/replaycmd"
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
	return replaycmd.New("estimate what it would have saved on your past Claude Code sessions", report.ReplayHistory)
}
