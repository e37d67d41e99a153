// Command ds-stats reports where an agent's money goes, and what the other tools saved.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/render"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/tally"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
)

func main() {
	os.Exit(console.Run(&cli.App{
		Name:  "ds-stats",
		Usage: "report where the money goes, and what was saved",
		UsageText: "ds-stats [--days=30 | --merge FILE...] [--format NAME | --json | --export]\nds-stats bill [DIR]\n" +
			"ds-stats session ID\nds-stats statusline",
		Description: "Without a command it reports what the tools have saved. It uses no network and writes no file. Each saving is net\n" +
			"of its costs, and may be negative. Routing's estimated saving prices the same tokens on the original model.\n" +
			"Its measured saving compares moved subagents with a control group that was left unrouted.",
		HideHelpCommand: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "days", Usage: "cover the last `N` days in UTC, today included", Value: "30", DefaultText: "30"},
			&cli.StringFlag{Name: "format", Usage: "print in the format `NAME`: " + strings.Join(render.Names(), ", "), Value: "text"},
			&cli.BoolFlag{Name: "export", Usage: "print counts and sums as JSON, to share or merge", DisableDefaultText: true},
			&cli.BoolFlag{Name: "json", Usage: "print the export and the figures derived from it", DisableDefaultText: true},
			&cli.BoolFlag{Name: "merge", Usage: "add up the exports in each FILE (- is stdin), and read no log", DisableDefaultText: true},
		},
		Commands: []*cli.Command{billCommand(), sessionCommand(), statusLineCommand()},
		Action:   run,
	}, os.Args, console.Choices{Flag: "format", Values: render.Names()}, console.Choices{Flag: "by", Values: bill.Groupings()}))
}

func run(c *cli.Context) error {
	// What stays in memory has no pointers, so collecting early costs little and keeps the peak near it.
	debug.SetGCPercent(25)
	write, err := output(c)
	if err != nil {
		return err
	}
	read := readLog
	if c.Bool("merge") {
		read = merge
	}
	sums, err := read(c)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	if err := write(out, sums); err != nil {
		return err
	}
	return out.Flush()
}

func output(c *cli.Context) (func(io.Writer, *export.Export) error, error) {
	format := render.Named(c.String("format"))
	switch {
	case c.Bool("export") && c.Bool("json"), c.IsSet("format") && (c.Bool("export") || c.Bool("json")):
		return nil, console.Usage(c, "give only one of --format, --json and --export")
	case c.Bool("export"):
		return func(w io.Writer, e *export.Export) error { return console.PrintJSON(w, e) }, nil
	case c.Bool("json"):
		return func(w io.Writer, e *export.Export) error { return console.PrintJSON(w, report.Of(e)) }, nil
	case format == nil:
		return nil, console.Usage(c, "unknown format %q: use %s, or --json", c.String("format"), strings.Join(render.Names(), ", "))
	}
	return func(w io.Writer, e *export.Export) error { return format(w, report.Of(e), console.StyleOf(os.Stdout)) }, nil
}

func merge(c *cli.Context) (*export.Export, error) {
	switch {
	case !c.Args().Present():
		return nil, console.Usage(c, "--merge needs the files that --export wrote, or - for stdin")
	case c.IsSet("days"):
		return nil, console.Usage(c, "--days does not go with --merge: give it when you export")
	}
	sums, err := export.Merge(c.Args().Slice(), os.Stdin)
	if err != nil {
		return nil, err
	}
	// A report has this warning in its rows. An export has no file names.
	for _, part := range sums.Parts {
		if part.SameAs != "" && c.Bool("export") {
			fmt.Fprintln(os.Stderr, console.Plain(fmt.Sprintf("ds-stats: %s is identical to %s, and counts twice", part.Name, part.SameAs)))
		}
	}
	return sums, nil
}

func readLog(c *cli.Context) (*export.Export, error) {
	if c.Args().Present() {
		return nil, console.Usage(c, "unexpected argument %q: to read exports, add --merge", c.Args().First())
	}
	days, err := strconv.Atoi(c.String("days"))
	if err != nil || days < 1 || days > export.MaxDays {
		return nil, console.Usage(c, "--days must be a whole number from 1 to %d, not %q", export.MaxDays, c.String("days"))
	}
	dir, err := configfile.StateDir()
	if err != nil {
		return nil, err
	}
	sums, err := tally.Log(dir, time.Now(), days, prices())
	if err != nil {
		return nil, fmt.Errorf("cannot read the log: %w; run ds-doctor", err)
	}
	return sums, nil
}

// prices does not fail: a user whose settings are broken needs the report, which counts the faults that they caused.
func prices() catalog.Catalog {
	overrides, err := loadPrices()
	if err != nil {
		fmt.Fprintf(os.Stderr, "ds-stats: using the built-in prices: %s\n", console.Plain(err.Error()))
	}
	return overrides
}

// loadPrices returns the user's own prices, and none with an error.
func loadPrices() (catalog.Catalog, error) {
	settings, loadErr := config.Load()
	overrides, err := settings.Catalog()
	if err = errors.Join(loadErr, err); err != nil {
		return nil, err
	}
	return overrides, nil
}
