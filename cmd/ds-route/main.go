// Command ds-route moves an agent's subagents to a cheaper model when their task allows.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-route/internal/report"
	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/cmdline/hookcmd"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
)

func main() {
	h := hookcmd.Hook{Name: "ds-route", Clients: clients(), Limits: route.Limits(), Decide: route.Hook}
	app := &cli.App{
		Name:  h.Name,
		Usage: "move subagents to a cheaper model when their task allows",
		Description: "With no command it is the hook that ds-setup registers. It uses no network, calls no model\n" +
			"and stores no task text. Try: ds-route explain \"find where the config is parsed\"",
		Commands: []*cli.Command{h.Command(), explainCommand(), logCommand(), replayCommand()},
	}
	h.MakeDefault(app)
	os.Exit(console.Run(app, os.Args, h.Choices()))
}

func explainCommand() *cli.Command {
	var q report.Question
	return &cli.Command{
		Name:      "explain",
		Usage:     "show what would happen to a task, and why",
		ArgsUsage: "[TEXT|-]",
		Description: "It reads your settings, your agents and the policy of the current directory, and logs nothing.\n" +
			"With - or no text, the task comes from stdin.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "description", Usage: "the call's short description, as `TEXT`", Destination: &q.Description},
			&cli.StringFlag{Name: "agent", Usage: "the subagent's `TYPE`", Value: "general-purpose", Destination: &q.Agent},
			&cli.StringFlag{Name: "parent", Usage: "the parent's `MODEL`", Value: "opus", Destination: &q.Parent},
			&cli.StringFlag{Name: "effort", Usage: "the parent's effort `LEVEL`", Value: "medium", Destination: &q.Effort},
			&cli.StringFlag{Name: "model", Usage: "a `MODEL` that the call names", Destination: &q.Model},
			&cli.BoolFlag{Name: "sealed", Usage: "take TEXT for the name of a task whose prompt is encrypted", Destination: &q.Sealed},
			&cli.BoolFlag{Name: "json", Usage: "print JSON"},
		},
		Action: func(c *cli.Context) (err error) {
			if q.Prompt, err = console.Text(c, hook.DefaultLimits().Bytes); err != nil {
				return err
			}
			answer, err := report.Explain(q)
			if err != nil {
				return err
			}
			return console.Report(c, answer)
		},
	}
}

func logCommand() *cli.Command {
	return &cli.Command{
		Name:        "log",
		Usage:       "list recent decisions, with their reasons and escalations",
		Description: "The log holds no text. Each description is read from Claude Code's transcripts, and nothing is written.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "last", Aliases: []string{"n"}, Usage: "list the last `N` decisions", Value: 20},
			&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true},
		},
		Action: func(c *cli.Context) error {
			if c.Args().Present() || c.Int("last") < 1 {
				return console.Usage(c, "log takes no argument, and --last takes a number from 1 up")
			}
			log, err := report.Recent(c.Int("last"))
			if err != nil {
				return err
			}
			return console.Report(c, log)
		},
	}
}

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:        "replay",
		Usage:       "estimate what routing would have saved on your past Claude Code sessions",
		ArgsUsage:   "[DIR]",
		Description: "It reads the transcripts under DIR, by default the client's own, and writes nothing.",
		Flags:       append(replay.Flags(), &cli.BoolFlag{Name: "list", Usage: "show each task with its verdict", DisableDefaultText: true}),
		Action: func(c *cli.Context) error {
			settings, err := route.Settings("")
			if err != nil {
				return err
			}
			query, err := replay.QueryOf(c, settings.Catalog)
			if err != nil {
				return err
			}
			r, err := report.ReplayHistory(query, settings, c.Bool("list"))
			if err != nil {
				return err
			}
			return console.Report(c, r)
		},
	}
}
