package replay

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
)

const defaultDays = 30

// Flags returns the flags that every report on a history takes. Such a command has one optional argument, DIR,
// which may also be one transcript.
func Flags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "days", Usage: "cover the last `N` days in UTC, today included", DefaultText: "30, or all of a DIR"},
		&cli.StringFlag{Name: "since", Usage: "start on this `DAY` in UTC, as in 2026-12-01"},
		&cli.StringFlag{Name: "until", Usage: "end on this `DAY`, which is included"},
		&cli.StringFlag{Name: "as", Usage: "price every request as `MODEL`"},
		&cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true},
	}
}

// QueryOf reads those flags. The catalog has the user's own prices.
func QueryOf(c *cli.Context, prices catalog.Catalog) (Query, error) {
	q := Query{Dir: c.Args().First(), Prices: &Prices{Catalog: prices, As: c.String("as")}}
	since, sinceErr := time.Parse(time.DateOnly, cmp.Or(c.String("since"), "0001-01-01"))
	until, untilErr := time.Parse(time.DateOnly, cmp.Or(c.String("until"), time.Now().UTC().Format(time.DateOnly)))
	switch days := c.Int("days"); {
	case c.NArg() > 1:
		return q, console.Usage(c, "%s takes one folder", c.Command.Name)
	case sinceErr != nil || untilErr != nil:
		return q, console.Usage(c, "--since and --until take a day, as in 2026-12-01")
	case c.IsSet("days") && (c.IsSet("since") || days < 1 || days > 36_500):
		return q, console.Usage(c, "--days takes a number from 1 to 36500, and does not go with --since")
	case since.After(until):
		return q, console.Usage(c, "--since is after the last day, %s", until.Format(time.DateOnly))
	case q.Prices.As != "" && q.Prices.Of(q.Prices.As) == nil:
		return q, console.Usage(c, `--as: %q has no price; name a model such as opus, or add it to "models" in config.json`, q.Prices.As)
	case c.IsSet("days") || q.Dir == "" && !c.IsSet("since"):
		since = until.AddDate(0, 0, 1-cmp.Or(days, defaultDays))
	}
	q.Since = since
	if c.IsSet("until") {
		q.Until = until.AddDate(0, 0, 1)
	}
	if console.IsTerminal(os.Stderr) {
		q.Progress = showProgress
	}
	return q, nil
}

func showProgress(done, total int) {
	fmt.Fprintf(os.Stderr, "\rReading sessions: %d of %d", done, total)
	if done == total {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
