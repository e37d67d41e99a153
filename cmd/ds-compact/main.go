// Command ds-compact drops passing tests and progress from a command's output, and keeps everything else.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-compact/internal/compact"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/report"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/chain"
	"downshift/pkg/cmdline"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/cmdline/replaycmd"
	"downshift/pkg/hook"
)

func main() {
	var links chain.Chain
	h := cmdline.Hook{Name: line.Wrapper, Limits: hook.ResultLimits(), Decide: links.Watch(answerAndTidy), Link: links.Link}
	// A wrapped command never meets the flag parser, which would take some of its words for its own.
	if n := line.PrefixLength(append([]string{line.Wrapper}, os.Args[1:]...)); n > 0 {
		os.Exit(wrapper.Run(os.Args[n:]))
	}
	if len(os.Args) == 2 && os.Args[1] == wrapper.RelayFlag {
		wrapper.Relay()
		return
	}
	if len(os.Args) == 2 && os.Args[1] == compact.ProgramsFlag {
		if err := compact.PrintPrograms(os.Stdout); err != nil {
			fmt.Fprintln(os.Stderr, line.Wrapper+":", err)
			os.Exit(1)
		}
		return
	}
	os.Exit(console.Run(&cli.App{
		Name:      h.Name,
		Usage:     "drop passing tests and progress from a command's output",
		UsageText: "ds-compact [--] COMMAND...\nds-compact hook\nds-compact explain 'COMMAND'\nds-compact replay [DIR]",
		Description: "It runs the command once and returns its exit code. Warnings, errors, skips, totals and anything\n" +
			"unknown stay as they are. Dropped lines are not stored: to see them, run the command again with\n" +
			"DOWNSHIFT_EXEC=0 in front. A program that is named like a command below needs the \"--\".\n" +
			"Try: ds-compact -- go test -v ./...",
		Commands: []*cli.Command{h.Command(), explainCommand(), replayCommand()},
		Action: func(c *cli.Context) error {
			return console.Usage(c, "no command to run, as in: ds-compact -- go test ./...")
		},
	}, os.Args, h.Choices()))
}

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "show what the hook would do with a command line, and why",
		ArgsUsage: "'COMMAND'",
		Description: "A line is either wrapped, which puts ds-compact in front of it before it runs, or its result is\n" +
			"filtered afterwards. This reads your settings and the policy of the current directory, and runs nothing.",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}},
		Action: func(c *cli.Context) error {
			text, err := console.Text(c, hook.DefaultLimits().Bytes)
			if err != nil {
				return err
			}
			x, err := compact.Explain(strings.TrimSuffix(text, "\n"))
			if err != nil {
				return err
			}
			return console.Report(c, x)
		},
	}
}

func replayCommand() *cli.Command {
	return replaycmd.New("estimate what it would have saved on your past Claude Code sessions", report.ReplayHistory)
}
