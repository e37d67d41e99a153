package console

import (
	"cmp"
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

// A grammar is the words that a binary takes. The scripts are made from it and never call the binary: urfave/cli's
// own completion does, and after a "--" that runs the half-typed command.
type grammar struct {
	program string
	// commands starts with the binary itself, which has no name.
	commands []wordsOf
	choices  []Choices
}

type wordsOf struct {
	name, usage string
	words       []string // its flags
	operands    []string
}

var shells = [...]struct {
	name, file string // under a "share" directory
	script     func(grammar) string
}{
	{"bash", "bash-completion/completions/%s", bashScript},
	{"zsh", "zsh/site-functions/_%s", zshScript},
	{"fish", "fish/vendor_completions.d/%s.fish", fishScript},
}

func completionCommand(app *cli.App, choices []Choices) *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Flags:     []cli.Flag{&cli.StringFlag{Name: "into", Usage: "instead write all three under `DIR`, such as ~/.local/share"}},
		Action: func(c *cli.Context) error {
			g, dir := grammarOf(app, choices), c.String("into")
			for _, shell := range &shells {
				if dir != "" && !c.Args().Present() {
					path := filepath.Join(dir, fmt.Sprintf(shell.file, app.Name))
					if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(shell.script(g)), 0o644)); err != nil {
						return fmt.Errorf("cannot install the completion scripts: %w", err)
					}
				} else if dir == "" && c.NArg() == 1 && c.Args().First() == shell.name {
					_, err := fmt.Print(shell.script(g))
					return err
				}
			}
			if dir == "" || c.Args().Present() {
				return Usage(c, "name one of bash, zsh and fish, or give --into")
			}
			return nil
		},
	}
}

func grammarOf(app *cli.App, choices []Choices) grammar {
	g := grammar{program: app.Name, commands: []wordsOf{{words: flagWords(app.Flags)}}, choices: slices.Clone(choices)}
	for _, command := range app.Commands {
		var operands []string
		if command.Name == "completion" {
			operands = []string{"bash", "zsh", "fish"}
		}
		if !command.Hidden {
			g.commands = append(g.commands, wordsOf{command.Name, command.Usage, flagWords(command.Flags), operands})
		}
	}
	// Any other flag that takes a value gets the shell's file names.
	for _, f := range allFlags(app) {
		if name := f.Names()[0]; takesValue([]cli.Flag{f}, name) && !slices.ContainsFunc(g.choices, func(c Choices) bool { return c.Flag == name }) {
			g.choices = append(g.choices, Choices{Flag: name})
		}
	}
	return g
}

func flagWords(flags []cli.Flag) []string {
	words := []string{"--help"}
	for _, f := range flags {
		if name := f.Names()[0]; name != "help" {
			words = append(words, "--"+name)
		}
	}
	return words
}

// cases returns the shell code that sets $offer, by the $first word, the $word so far and the $previous one.
// After the first word, flags wait for a dash, or they would keep the shell from offering file names.
func (g grammar) cases() string {
	first := slices.Clone(g.commands[0].words)
	var byCommand, byFlag string
	for _, c := range g.commands[1:] {
		first = append(first, c.name)
		byCommand += fmt.Sprintf("\t%s:-*) offer='%s' ;;\n", c.name, strings.Join(c.words, " "))
		if c.operands != nil {
			byCommand += fmt.Sprintf("\t%s:*) offer='%s' ;;\n", c.name, strings.Join(c.operands, " "))
		}
	}
	byCommand += fmt.Sprintf("\t--:*) ;;\n\t--*:-*) offer='%s' ;;\n\t:*) offer='%s' ;;\n", strings.Join(g.commands[0].words, " "), strings.Join(first, " "))
	for _, c := range g.choices {
		byFlag += fmt.Sprintf("\t--%s) offer='%s' ;;\n", c.Flag, strings.Join(c.Values, " "))
	}
	return "\tcase $first:$word in\n" + byCommand + "\tesac\n\tcase $previous in\n" + byFlag + "\tesac"
}

// Bash makes a word of the "=" in "--flag=value". In all three shells, a list is completed after its last comma.
func bashScript(g grammar) string {
	return fmt.Sprintf(`_%[1]s() {
	local offer= first= word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}
	((COMP_CWORD > 1)) && first=${COMP_WORDS[1]}
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}
	[[ $word == = ]] && word=
%[3]s
	COMPREPLY=($(compgen -P "${word%%"${word##*,}"}" -W "$offer" -- "${word##*,}"))
}
complete -o default -F _%[1]s %[2]s
`, strings.ReplaceAll(g.program, "-", "_"), g.program, g.cases())
}

func zshScript(g grammar) string {
	return fmt.Sprintf(`#compdef %[1]s
_%[1]s() {
	local offer= first= word=$words[CURRENT] previous=$words[CURRENT-1]
	((CURRENT > 2)) && first=$words[2]
	[[ $word == --*=* ]] && previous=${word%%%%=*} && compset -P 1 '*='
%[2]s
	[[ -n $offer ]] && compset -P '*,'
	compadd -- ${=offer} || _files
}
if [[ $funcstack[1] == _%[1]s ]]; then _%[1]s "$@"; else compdef _%[1]s %[1]s; fi
`, g.program, g.cases())
}

func fishScript(g grammar) (script string) {
	for i, c := range g.commands {
		when := "'__fish_seen_subcommand_from " + c.name + "'"
		switch {
		case i > 0:
			usage := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(c.usage)
			script += fmt.Sprintf("complete -c %s -f -n 'test (count (commandline -opc)) = 1' -a %s -d '%s'\n", g.program, c.name, usage)
		case len(g.commands) == 2: // "completion" is its only command, so a flag's value is not one
			when = "'not __fish_seen_subcommand_from completion'"
		default:
			when = "__fish_use_subcommand"
		}
		for _, word := range c.words {
			flag := strings.TrimPrefix(word, "--")
			options := "-l " + flag
			if at := slices.IndexFunc(g.choices, func(c Choices) bool { return c.Flag == flag }); at >= 0 && g.choices[at].Values == nil {
				options += " -r"
			} else if at >= 0 {
				options += fmt.Sprintf(" -x -a '(__fish_append , %s)'", strings.Join(g.choices[at].Values, " "))
			}
			script += fmt.Sprintf("complete -c %s -n %s %s\n", g.program, when, options)
		}
		if c.operands != nil {
			script += fmt.Sprintf("complete -c %s -n %s -f -a '%s'\n", g.program, when, strings.Join(c.operands, " "))
		}
	}
	return script
}
