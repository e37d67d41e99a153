// Command ds-redact hides secrets, e-mail addresses and public IP addresses from an agent's model, and restores
// them for its tools.
package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-redact/internal/failsafe"
	"downshift/cmd/ds-redact/internal/hide"
	"downshift/cmd/ds-redact/internal/redact"
	"downshift/cmd/ds-redact/internal/report"
	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/chain"
	"downshift/pkg/cmdline"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/cmdline/replaycmd"
	"downshift/pkg/config"
	"downshift/pkg/history/replay"
)

func main() {
	if len(os.Args) == 3 && os.Args[1] == vault.WatchFlag {
		vault.Watch(os.Args[2])
		return
	}
	var links chain.Chain
	h := cmdline.Hook{
		Name: redact.Name, Limits: failsafe.Limits(), Run: failsafe.Run,
		Decide: links.Watch(redact.Hook), Fallback: redact.Fallback, Link: links.Link,
	}
	app := &cli.App{
		Name:        h.Name,
		Usage:       "hide secrets from an agent's model, and restore them for its tools",
		Description: "Set it up with: ds-setup --with redact. Try: ds-redact filter < .env",
		Commands: []*cli.Command{h.Command(), {
			Name:   "filter",
			Usage:  "copy stdin to stdout with its secrets and addresses replaced, keeping no values",
			Action: filter,
		}, replayCommand()},
	}
	h.MakeDefault(app)
	os.Exit(console.Run(app, os.Args, h.Choices()))
}

func filter(c *cli.Context) error {
	if c.Args().Present() {
		return console.Usage(c, "filter reads stdin, as in: ds-redact filter < FILE")
	}
	// The mod names its session in variables, because an older ds-redact would refuse a flag. A user who runs the filter
	// names none, and gets redacted text even where the hook is off.
	session := config.Session{ID: os.Getenv("DOWNSHIFT_FILTER_SESSION"), Root: cmp.Or(os.Getenv("DOWNSHIFT_FILTER_ROOT"), ".")}
	settings, err := session.Redact(".", session.Root)
	if err != nil {
		fmt.Fprintln(os.Stderr, redact.SettingsWarning(err))
	}
	if session.ID != "" && !settings.Enabled {
		_, err := io.Copy(os.Stdout, os.Stdin)
		return err
	}
	key, err := vault.LoadKey()
	if err != nil {
		fmt.Fprintf(os.Stderr, "ds-redact: placeholders will differ from run to run: %v\n", err)
		key = vault.NewKey()
	}
	return hide.Filter(os.Stdout, os.Stdin, hide.Options(settings), key)
}

func replayCommand() *cli.Command {
	const usage = "count the secrets that reached the model in your past Claude Code sessions"
	return replaycmd.NewUnpriced(usage, func(q replay.Query) (report.Replay, error) {
		warned := map[string]bool{}
		return report.ReplayHistory(q, func(err error) {
			if !warned[err.Error()] {
				warned[err.Error()] = true
				fmt.Fprintln(os.Stderr, redact.SettingsWarning(err))
			}
		})
	})
}
