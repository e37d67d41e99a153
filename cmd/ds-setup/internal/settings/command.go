// Package settings is "ds-setup config", which shows and changes config.json.
//
// It has no table of keys or values. It asks the decoders in package config, which the tools themselves use.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/jsonc"
)

// Command returns the "config" command.
func Command() *cli.Command {
	return &cli.Command{
		Name:      "config",
		Usage:     "show or change a setting",
		UsageText: "ds-setup config list [KEY]\nds-setup config get KEY\nds-setup config set|unset [--project] KEY [VALUE]",
		Description: "list and get show what applies in the current directory, with each value's default and source.\n" +
			"set checks the key and the value, and keeps your comments. unset also removes a misspelt key.\n" +
			"A list or an object is written as JSON. A list replaces the old one, and an object for a section\n" +
			"changes only the keys that it has. Try: ds-setup config set --project compact.enabled false",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "project", Usage: "make it your own choice for the current project only", DisableDefaultText: true},
			&cli.BoolFlag{Name: "json", Usage: "print JSON, for list and get", DisableDefaultText: true},
		},
		Action: run,
	}
}

// NegativeAsValue moves a negative number in a "config set" command line behind "--". It is then checked as the
// setting's value, and is not taken for a flag.
func NegativeAsValue(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool {
		_, err := strconv.ParseFloat(arg, 64)
		return err == nil && strings.HasPrefix(arg, "-")
	})
	if i < 0 || !slices.Contains(args[:i], "config") || !slices.Contains(args[:i], "set") || slices.Contains(args, "--") {
		return args
	}
	return slices.Concat(args[:i], args[i+1:], []string{"--", args[i]})
}

// operands has how many words may follow each verb.
var operands = map[string][]int{"list": {0, 1}, "get": {1}, "set": {2}, "unset": {1}}

func run(c *cli.Context) (err error) {
	verb, words := c.Args().First(), c.Args().Tail()
	if !slices.Contains(operands[verb], len(words)) {
		return console.Usage(c, "config takes list, get KEY, set KEY VALUE or unset KEY")
	}
	var k key
	if len(words) > 0 {
		k, err = parseKey(words[0])
	}
	if err != nil && verb == "unset" && configfile.FoldKey(words[0]) != "projects" {
		return unsetUnknown(c, words[0], err)
	}
	if err != nil {
		return err
	}
	if verb == "list" || verb == "get" {
		return show(c, k)
	}
	if err := change(c, k); err != nil {
		return fmt.Errorf("%w\nNothing was written", err)
	}
	return nil
}

func current(k key) ([]row, error) {
	l, err := readLayers()
	if err != nil {
		return nil, err
	}
	return l.rows(k)
}

func show(c *cli.Context, k key) error {
	rows, err := current(k)
	if err != nil {
		return err
	}
	if c.Args().First() == "list" {
		for _, text := range config.Ignored(".") {
			fmt.Fprintln(os.Stderr, "ds-setup:", console.Plain(text))
		}
	}
	if c.Args().First() == "get" && len(rows) == 1 {
		return console.Report(c, rows[0])
	}
	return console.Report(c, listing(rows))
}

// change sets or unsets a key. It then shows what applies, because another source may win over the one that changed.
func change(c *cli.Context, k key) error {
	scope, where, err := scopeOf(c)
	if err != nil {
		return err
	}
	before, _ := current(k) // The change may be what fixes the file.
	outcome := "Set %s for %s."
	if c.Args().First() == "set" {
		if err := set(scope, k, c.Args().Get(2)); err != nil {
			return err
		}
	} else {
		changed, err := unset(scope, k)
		if err != nil {
			return err
		}
		outcome = "Unset %s for %s."
		if !changed {
			outcome = "Nothing changed: you have no value of %s for %s."
		}
	}
	fmt.Println(console.Plain(fmt.Sprintf(outcome, k, where)))
	rows, err := current(k)
	if err != nil {
		fmt.Fprintln(os.Stderr, "ds-setup:", err)
	}
	for i, r := range rows {
		fmt.Print("Here, ")
		r.Print(os.Stdout)
		if i < len(before) && before[i].Source != fromDefault && !slices.Equal(before[i].Value, r.Value) {
			fmt.Println("It was", shown(before[i].Value))
		}
	}
	return nil
}

// unsetUnknown removes a key that is no setting, such as a misspelt one. It returns notASetting if the file lacks it too.
func unsetUnknown(c *cli.Context, text string, notASetting error) error {
	scope, where, err := scopeOf(c)
	if err != nil {
		return err
	}
	changed, err := edit(func(d *jsonc.Document) { removeDotted(d, scope, text, false) })
	if err != nil {
		return fmt.Errorf("%w\nNothing was written", err)
	}
	if !changed {
		return notASetting
	}
	if strings.HasPrefix(text, "projects.") { // The key itself names the project.
		where = "that project"
	}
	fmt.Println(console.Plain(fmt.Sprintf("Unset %s for %s.", text, where)))
	return nil
}

// scopeOf returns the part of config.json that a change goes to, and what a message calls it.
func scopeOf(c *cli.Context) (scope key, where string, err error) {
	if !c.Bool("project") {
		return nil, "all projects", nil
	}
	project, err := currentProject()
	return key{{Setting: configfile.Setting{Key: "projects"}}, nameStep(project)}, project, err
}

// currentProject returns the root of the git repository, or else the current directory.
func currentProject() (string, error) {
	folders := configfile.ProjectFolders(".")
	if len(folders) == 0 {
		return "", errors.New("the current directory does not exist")
	}
	top := folders[len(folders)-1]
	if _, err := os.Stat(filepath.Join(top, ".git")); err != nil && top == filepath.Dir(top) {
		return folders[0], nil
	}
	return top, nil
}
