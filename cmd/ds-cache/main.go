// Command ds-cache keeps Claude Code's prompt cache alive through pauses, where that costs less than writing it again.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-cache/internal/keeper"
	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/cmd/ds-cache/internal/report"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/cmdline/replaycmd"
)

func main() {
	app := &cli.App{
		Name:  "ds-cache",
		Usage: "keep Claude Code's prompt cache alive through pauses, where that pays",
		Description: "It has the client send one-token requests, which cost money. It works in no other client.\n" +
			"It pings when 92% of the cache's lifetime has passed, if the expected saving exceeds the price.\n" +
			"See what it would save: ds-cache replay. Set it up with: ds-setup --with cache",
		Commands: []*cli.Command{
			replaycmd.New("price your past Claude Code sessions under each cache lifetime and number of pings", report.ReplayHistory),
			{
				Name:  "status",
				Usage: "say whether it pings, and what its pings have cost today",
				Description: "ds-cache turns itself off when three of the last ten sessions that pinged had a cache miss,\n" +
					"or two lost the cache in spite of their pings. That state is in cache.json in the state directory.",
				Flags:  []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}},
				Action: withoutArguments(status),
			},
			{Name: "on", Usage: "ping again, after it has turned itself off", Action: withoutArguments(turnOn)},
			{Name: "hook", Usage: "answer one event from its mod on stdin", Action: hook},
		},
	}
	os.Exit(console.Run(app, os.Args))
}

func withoutArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return console.Usage(c, "unexpected argument %q", c.Args().First())
		}
		return action(c)
	}
}

func status(c *cli.Context) error {
	s, err := report.ReadStatus(time.Now())
	if err != nil {
		return err
	}
	return console.Report(c, s)
}

func turnOn(*cli.Context) error {
	if err := ledger.TurnOn(); err != nil {
		return err
	}
	s, err := report.ReadStatus(time.Now())
	if err != nil {
		return err
	}
	s.Print(os.Stdout)
	return nil
}

// hook never fails. Its reply to a fault is the empty one, which sends no ping.
func hook(c *cli.Context) error {
	if console.IsTerminal(os.Stdin) {
		return cli.ShowAppHelp(c)
	}
	if err := keeper.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "ds-cache:", console.Plain(err.Error()))
	}
	return nil
}
