package console

import (
	"cmp"
	_ "embed" // for the scripts
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Choices are the values that completion offers for a flag.
type Choices struct {
	Flag   string
	Values []string
}

// The scripts hold all the words that a binary takes, and never call it. urfave/cli's own completion does call it,
// and after a "--" that runs the half-typed command.
var (
	//go:embed scripts/completion.bash
	bashScript string
	//go:embed scripts/completion.zsh
	zshScript string
	//go:embed scripts/completion.fish
	fishScript string
)

func completionCommand(app *cli.App, choices []Choices) *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Flags:     []cli.Flag{&cli.StringFlag{Name: "into", Usage: "instead write all three under `DIR`, such as ~/.local/share"}},
		Action: func(c *cli.Context) error {
			dir := c.String("into")
			script := map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Args().First()]
			switch {
			case dir != "" && c.NArg() == 0:
				return installScripts(dir, app, choices)
			case dir == "" && c.NArg() == 1 && script != "":
				_, err := fmt.Print(fillIn(script, app, choices))
				return err
			}
			return Usage(c, "name one of bash, zsh and fish, or give --into")
		},
	}
}

// installScripts writes each script where its shell looks for it under a "share" directory.
func installScripts(dir string, app *cli.App, choices []Choices) error {
	for _, file := range []struct{ path, script string }{
		{"bash-completion/completions/" + app.Name, bashScript},
		{"zsh/site-functions/_" + app.Name, zshScript},
		{"fish/vendor_completions.d/" + app.Name + ".fish", fishScript},
	} {
		path, text := filepath.Join(dir, file.path), fillIn(file.script, app, choices)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("cannot install the completion scripts: %w", err)
		}
	}
	return nil
}

// fillIn replaces the @NAMES@ in a script. A line that has @COMMAND@ is repeated for each command, and one that has
// @FLAG@ for each flag that takes a value.
func fillIn(script string, app *cli.App, choices []Choices) string {
	var text string
	for line := range strings.Lines(script) {
		switch {
		case strings.Contains(line, "@COMMAND@"):
			for _, c := range app.VisibleCommands() {
				usage := replace(c.Usage, `\`, `\\`, `'`, `\'`) // only fish shows it, in single quotes
				text += replace(line, "@COMMAND@", c.Name, "@COMMAND_FLAGS@", flagWords(c.Flags), "@COMMAND_USAGE@", usage)
			}
		case strings.Contains(line, "@FLAG@"):
			for _, c := range allChoices(app, choices) {
				text += replace(line, "@FLAG@", c.Flag, "@FLAG_VALUES@", strings.Join(c.Values, " "))
			}
		default:
			text += line
		}
	}
	var commands []string
	for _, c := range app.VisibleCommands() {
		commands = append(commands, c.Name)
	}
	text = replace(text, "@PROGRAM@", app.Name, "@FUNCTION@", strings.ReplaceAll(app.Name, "-", "_"))
	return replace(text, "@FLAGS@", flagWords(app.Flags), "@COMMANDS@", strings.Join(commands, " "))
}

func replace(text string, oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(text)
}

// allChoices adds an entry without values for every other flag that takes one. The shell offers file names for those.
func allChoices(app *cli.App, given []Choices) []Choices {
	choices := slices.Clone(given)
	for _, f := range allFlags(app) {
		name := f.Names()[0]
		if takesValue(f) && !slices.ContainsFunc(choices, func(c Choices) bool { return c.Flag == name }) {
			choices = append(choices, Choices{Flag: name})
		}
	}
	return choices
}

// flagWords lists the flags as they are typed, with --help first.
func flagWords(flags []cli.Flag) string {
	words := "--help"
	for _, f := range flags {
		if name := f.Names()[0]; name != "help" {
			words += " --" + name
		}
	}
	return words
}
