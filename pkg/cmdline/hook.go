// Package cmdline gives a binary that acts on tool calls its "hook" command, with every part of every client.
//
// Put [Hook.Command] among an app's commands, and run the app with package console. A binary that must link less of
// the clients, as ds-route must, uses package hookcmd instead.
package cmdline

import (
	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/cmdline/hookcmd"
	"downshift/pkg/harness"
	"downshift/pkg/hook"
)

// Hook is the part of a binary that an agent client calls.
type Hook struct {
	Name   string
	Limits hook.Limits
	Decide func(hook.Event) hook.Reply
	// Fallback is as in hook.Runner.
	Fallback func(hook.Event, error) hook.Reply
	// Link is program.Link for a binary that takes --then. Without it the binary cannot start another.
	Link func(program string, flags ...string) hook.Link
	// Run, if set, is called in place of the runner's own Run.
	Run func(runner *hook.Runner, decide func(hook.Event) hook.Reply)
}

// Command returns the "hook" command.
func (h Hook) Command() *cli.Command { return h.forAllClients().Command() }

// MakeDefault makes the hook what app does when it is given no command.
func (h Hook) MakeDefault(app *cli.App) { h.forAllClients().MakeDefault(app) }

// Choices returns the values that completion offers for --harness.
func (h Hook) Choices() console.Choices { return h.forAllClients().Choices() }

func (h Hook) forAllClients() hookcmd.Hook {
	return hookcmd.Hook{
		Name: h.Name, Clients: harness.Clients(), Limits: h.Limits, Decide: h.Decide, Fallback: h.Fallback, Link: h.Link, Run: h.Run,
	}
}
