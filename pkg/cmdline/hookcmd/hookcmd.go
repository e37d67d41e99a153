// Package hookcmd is the "hook" command, for a binary that brings its own table of clients.
package hookcmd

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/wire"
)

// Hook is the part of a binary that an agent client calls.
type Hook struct {
	Name    string
	Clients wire.Clients
	Limits  hook.Limits
	Decide  func(hook.Event) hook.Reply
	// Fallback is as in hook.Runner.
	Fallback func(hook.Event, error) hook.Reply
	// Link is program.Link for a binary that takes --then. Without it the binary cannot start another.
	Link func(program string, flags ...string) hook.Link
	// Run, if set, is called in place of the runner's own Run.
	Run func(runner *hook.Runner, decide func(hook.Event) hook.Reply)
}

// Command returns the "hook" command.
func (h Hook) Command() *cli.Command {
	return &cli.Command{
		Name:         "hook",
		Usage:        "answer one event from an agent client on stdin",
		Flags:        h.flags(),
		Action:       h.action,
		OnUsageError: h.misuse,
	}
}

// MakeDefault makes the hook what app does when it is given no command.
func (h Hook) MakeDefault(app *cli.App) {
	app.Flags, app.Action, app.OnUsageError = h.flags(), h.action, h.misuse
}

// Choices returns the values that completion offers for --harness.
func (h Hook) Choices() console.Choices {
	return console.Choices{Flag: "harness", Values: h.Clients.Names()}
}

func (h Hook) flags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "harness", Usage: "read the event as the client `NAME` sends it", DefaultText: "told from the event"},
	}
	if h.Link != nil {
		flags = append(flags, &cli.StringSliceFlag{
			Name: "then", Usage: "pass a tool's result on to the hook of `PROGRAM`; may be repeated", KeepSpace: true,
		})
	}
	return flags
}

func (h Hook) action(c *cli.Context) error {
	switch {
	case c.Args().Present():
		return h.misuse(c, fmt.Errorf("unknown command %q", c.Args().First()), false)
	case console.IsTerminal(os.Stdin):
		return cli.ShowAppHelp(c)
	}
	h.run(c.String("harness"), c.StringSlice("then"))
	return nil
}

// misuse gives a person an error. A client that was set up wrongly gets a fault's reply, so that its call goes on.
func (h Hook) misuse(c *cli.Context, err error, _ bool) error {
	err = console.Usage(c, "%w", err)
	if console.IsTerminal(os.Stdin) {
		return err
	}
	runner, _ := h.runner("")
	runner.Fail(err)
	return nil
}

func (h Hook) run(harnessName string, then []string) {
	runner, err := h.runner(harnessName)
	if err != nil {
		runner.Fail(err)
		return
	}
	for _, program := range then {
		runner.Then = append(runner.Then, h.Link(program, "--harness", harnessName))
	}
	if h.Run == nil {
		h.Run = (*hook.Runner).Run
	}
	h.Run(runner, h.Decide)
}

func (h Hook) runner(harnessName string) (*hook.Runner, error) {
	pick, err := h.Clients.Select(harnessName)
	self := hookline.Self{Binary: h.Name, Harness: harnessName, Protector: h.Fallback != nil, Args: os.Args}
	return &hook.Runner{
		Name: h.Name, Limits: h.Limits, Wire: h.Clients.WithoutDuplicates(self, pick), Fallback: h.Fallback,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Exit: os.Exit,
	}, err
}
