// Command ds-doctor proves that the Downshift hooks work, or names the fix. It changes nothing.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-doctor/internal/doctor"
	"downshift/pkg/cmdline/console"
)

func main() {
	os.Exit(console.Run(&cli.App{
		Name:      "ds-doctor",
		Usage:     "check that the Downshift hooks work, and name the fix where they do not",
		UsageText: "ds-doctor [--json]",
		Description: "Run it in the directory where you start your client. It changes nothing, and exits 1 on a\n" +
			"failure, also when nothing is set up.",
		HideHelpCommand: true,
		Flags:           []cli.Flag{&cli.BoolFlag{Name: "json", Usage: "print JSON"}},
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return console.Usage(c, "unexpected argument %q", c.Args().First())
			}
			report, err := doctor.Examine()
			if err == nil {
				err = console.Report(c, report)
			}
			if err == nil && !report.OK {
				return console.Exit(1)
			}
			return err
		},
	}, os.Args))
}
