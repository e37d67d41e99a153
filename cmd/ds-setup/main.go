// Command ds-setup registers the Downshift hooks with the agent clients on this machine, and takes them out again.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"downshift/cmd/ds-setup/internal/settings"
	"downshift/cmd/ds-setup/internal/setup"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/install"
	"downshift/pkg/tidy"
	"downshift/pkg/tools"
)

func main() {
	app := &cli.App{
		Name:  "ds-setup",
		Usage: "register the Downshift hooks with your agent clients",
		UsageText: "ds-setup [--dry-run [--full]] [--undo | --uninstall] [--with TOOLS] [--without TOOLS] [--harness NAMES]" +
			" [--scope user|project]\n" +
			"ds-setup [--dry-run] --cache-ttl 1h|5m [--scope user|project]\n" +
			"ds-setup config list|get|set|unset [--project] [KEY] [VALUE]",
		Description: "It looks for the ds binaries beside itself and on PATH, and sets up ds-route and ds-compact.\n" +
			"The others need --with. Later runs remember --with and --without. Every run saves a backup.\n" +
			"A binary that PATH finds is registered by name, and any other by its path. A project's hooks use only names.\n" +
			"The hooks of a binary that is gone are removed. A tool that cannot work in a client is not set up there.\n" +
			"ds-cache is for Claude Code only, and causes model requests.",
		HideHelpCommand: true,
		Commands:        []*cli.Command{settings.Command()},
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "print a summary and the diff, and change nothing; also with --undo or --uninstall"},
			&cli.BoolFlag{Name: "full", Usage: "with --dry-run, also show the text of our own new files"},
			&cli.BoolFlag{Name: "undo", Usage: "reverse the last run"},
			&cli.BoolFlag{Name: "uninstall", Usage: "remove everything that ds-setup registered"},
			&cli.StringSliceFlag{Name: "with", Usage: "also set up these `TOOLS`: redact, stash, guard, cache"},
			&cli.StringSliceFlag{Name: "without", Usage: "leave out or remove these `TOOLS`"},
			&cli.StringSliceFlag{Name: "harness", Usage: "set up only the clients with these `NAMES`, even if not found", DefaultText: "all found"},
			&cli.StringFlag{Name: "scope", Usage: "`WHERE` to register: user, or project for the current directory", DefaultText: "user"},
			&cli.StringFlag{Name: "cache-ttl", Usage: "set Claude Code's own prompt cache `LIFETIME`, 1h or 5m; alone, it sets up no tool"},
		},
		Action: run,
	}
	var names []string
	for _, tool := range tools.All() {
		names = append(names, string(tool))
	}
	var clients []string
	for _, h := range install.Harnesses() {
		clients = append(clients, h.Name())
	}
	os.Exit(console.Run(app, settings.NegativeAsValue(os.Args),
		console.Choices{Flag: "with", Values: names}, console.Choices{Flag: "without", Values: names},
		console.Choices{Flag: "scope", Values: []string{"user", "project"}}, console.Choices{Flag: "harness", Values: clients},
		console.Choices{Flag: "cache-ttl", Values: setup.CacheTTLs()}))
}

func run(c *cli.Context) error {
	if c.Args().Present() {
		return console.Usage(c, "unexpected argument %q", c.Args().First())
	}
	for _, clash := range [][2]string{
		{"undo", "uninstall"}, {"undo", "with"}, {"undo", "without"}, {"undo", "harness"}, {"undo", "scope"},
		{"uninstall", "with"}, {"uninstall", "without"}, {"undo", "cache-ttl"}, {"uninstall", "cache-ttl"},
	} {
		if c.IsSet(clash[0]) && c.IsSet(clash[1]) {
			return console.Usage(c, "--%s cannot be combined with --%s", clash[0], clash[1])
		}
	}
	if c.Bool("full") && !c.Bool("dry-run") {
		return console.Usage(c, "--full goes only with --dry-run")
	}
	request, err := setup.NewRequest(c.StringSlice("with"), c.StringSlice("without"), c.StringSlice("harness"), c.String("scope"))
	if err != nil {
		return err
	}
	makePlan := setup.Install
	switch {
	case c.Bool("undo"):
		makePlan = setup.Undo
	case c.Bool("uninstall"):
		makePlan = setup.Uninstall
	case c.IsSet("cache-ttl"):
		makePlan = setup.SetCacheTTL
		if request, err = request.WithCacheTTL(c.String("cache-ttl")); err != nil {
			return err
		}
	}
	plan, err := makePlan(request)
	if err != nil {
		return setup.NothingWritten(err)
	}
	plan.SkipReadOnly()
	if c.Bool("dry-run") {
		plan.PrintDiff(os.Stdout, os.Stderr, c.Bool("full"))
		return nil
	}
	backup, err := plan.Apply()
	if err != nil {
		return err
	}
	if !c.Bool("undo") && !c.Bool("uninstall") {
		tidy.Now() // For a user without ds-compact, nothing else does this.
	}
	plan.PrintSummary(os.Stdout, os.Stderr, backup)
	return plan.Unfinished()
}
