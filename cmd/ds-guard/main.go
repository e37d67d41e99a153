// Command ds-guard stops an agent's destructive commands, and asks a second model when it is unsure.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-guard/internal/guard"
	"downshift/pkg/cmdline"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/hook"
)

func main() {
	h := cmdline.Hook{Name: guard.Name, Limits: guard.Limits(), Decide: guard.Hook, Fallback: guard.Fallback}
	app := &cli.App{
		Name:  h.Name,
		Usage: "stop an agent's destructive commands",
		Description: "With no command it is the hook that \"ds-setup --with guard\" registers. It catches mistakes and is not\n" +
			"a sandbox. Try: ds-guard explain 'git reset --hard'",
		Commands: []*cli.Command{h.Command(), {
			Name:        "explain",
			Usage:       "show each step for a command line, without running it",
			ArgsUsage:   "'COMMAND'",
			Description: "It looks at the current directory. It runs neither the line nor the judge.",
			Flags: []cli.Flag{
				&cli.BoolFlag{Name: "json", Usage: "print JSON"},
				&cli.StringFlag{Name: "shell", Value: "bash", Usage: "read the line as `SHELL` does: bash, powershell or cmd"},
			},
			Action: func(c *cli.Context) error {
				line, err := console.Text(c, hook.DefaultLimits().Bytes)
				if err != nil {
					return err
				}
				line, err = guard.InShell(c.String("shell"), line)
				if err != nil {
					return err
				}
				x, err := guard.Explain(line)
				if err != nil {
					return err
				}
				return console.Report(c, x)
			},
		}},
	}
	h.MakeDefault(app)
	os.Exit(console.Run(app, os.Args, h.Choices()))
}
