// Package console gives every binary the same command-line manners on top of urfave/cli: a version, completion,
// flags before or after arguments, errors that say what to do, and an exit code that is never 2.
//
// A main function calls os.Exit([Run](app, os.Args)).
package console

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Exit is an error that only sets the exit code, for a command that has already said what there is to say.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// Usage returns an error about how a command was typed, which points to its help.
func Usage(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%w; see '%s --help'", fmt.Errorf(format, args...), c.Command.HelpName)
}

// Run runs an app and returns its exit code.
func Run(app *cli.App, args []string, choices ...Choices) (code int) {
	defer func() {
		// Go exits with 2 after a panic, and to an agent client 2 means "block the call".
		if p := recover(); p != nil {
			fmt.Fprintf(os.Stderr, "%s: internal error (%T); please report it\n", app.Name, p)
			code = 1
		}
	}()
	app.HelpName = app.Name
	app.Version = Version()
	app.DisableSliceFlagSeparator = app.Command("hook") != nil // a path after --then may have a comma
	app.Commands = append(app.Commands, completionCommand(app, choices))
	app.ExitErrHandler = func(*cli.Context, error) {} // or urfave/cli would end the process itself
	usage := func(c *cli.Context, err error, _ bool) error { return Usage(c, "%w", err) }
	if app.OnUsageError == nil {
		app.OnUsageError = usage
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true // or "explain help" would not be about the word "help"
		if command.OnUsageError == nil {
			command.OnUsageError = usage
		}
	}

	err := app.Run(flagsFirst(app, args))
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", app.Name, err)
		return 1
	}
	return 0
}

// flagsFirst moves a command's flags in front of its arguments, where urfave/cli needs them.
func flagsFirst(app *cli.App, args []string) []string {
	if len(args) < 3 {
		return args
	}
	flags, operands, complete := split(allFlags(app), args[1:])
	head := []string{args[0]}
	if len(operands) > 0 && app.Command(operands[0]) != nil {
		head = append(head, operands[0])
		operands = operands[1:]
	}
	if len(operands) == 0 || !complete { // the parser reports a flag that lacks its value only when it comes last
		return append(head, flags...)
	}
	return slices.Concat(head, flags, []string{"--"}, operands)
}

func allFlags(app *cli.App) []cli.Flag {
	flags := slices.Clone(app.Flags)
	for _, command := range app.Commands {
		flags = append(flags, command.Flags...)
	}
	return flags
}

// split separates flags and their values from operands. The flags are not complete when the last one lacks its value.
func split(known []cli.Flag, args []string) (flags, operands []string, complete bool) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		wantsValue := func(f cli.Flag) bool { return slices.Contains(f.Names(), name) && takesValue(f) }
		switch {
		case arg == "--":
			return flags, append(operands, args[i+1:]...), true
		case !strings.HasPrefix(arg, "-") || name == "" || strings.ContainsAny(name, " \n"): // "- a list item" is text
			operands = append(operands, arg)
		case !hasValue && slices.ContainsFunc(known, wantsValue):
			if i+1 == len(args) {
				return append(flags, arg), operands, false
			}
			flags = append(flags, arg, args[i+1])
			i++
		default:
			flags = append(flags, arg)
		}
	}
	return flags, operands, true
}

func takesValue(f cli.Flag) bool {
	doc, ok := f.(cli.DocGenerationFlag)
	return ok && doc.TakesValue()
}
