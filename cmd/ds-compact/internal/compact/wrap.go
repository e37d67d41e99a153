// Package compact is ds-compact's hook. Before a command it may put the wrapper in front ([Wrap], [Permit]), and
// after one that was not wrapped it may shorten the result ([Filterable]). [Hook] ties these to an event.
package compact

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/pkg/config"
)

// Prefix is how a shell finds the wrapper: always by Path, and by Name unless the line changes PATH.
type Prefix struct{ Path, Name string }

// Wrapping is a line with the wrapper in front of its known commands.
type Wrapping struct {
	Original, Line string
	Families       []string
	commands       [][]string // every command of the original line
	wrapped        []wrapped
}

// wrapped is one command, without and with its prefix.
type wrapped struct{ before, after []string }

// Wrap inserts the prefix and changes no other byte. The error says why a line is left alone.
func Wrap(text string, custom recognise.Custom, find func() Prefix) (Wrapping, error) {
	commands, err := line.Strict(text)
	if err != nil {
		return Wrapping{}, fmt.Errorf("the line has %w", err)
	}
	if _, inner := line.Unwrap(text); inner != nil {
		return Wrapping{}, errors.New("it is wrapped already")
	}
	w := Wrapping{Original: text}
	var prefix Prefix
	var why string
	var pathChanged, off bool // what the commands so far have done to the shell
	copied := 0               // how much of text is in w.Line
	for i, c := range commands {
		words := c.Texts()
		w.commands = append(w.commands, words)
		if i > 0 && commands[i-1].Then == "|" {
			continue
		}
		variables, argv := line.Split(words)
		pathChanged = pathChanged || changesPath(words)
		f, reason := custom.Recognise(argv)
		switch {
		case f == nil:
			setsShellVariable := len(argv) == 0 || argv[0] == "export"
			if setsShellVariable && turnsOff(words) {
				off = true
			}
			if why == "" || !IsSilent(argv) {
				why = reason
			}
			continue
		case off || turnsOff(words):
			why = config.ExecVariable + " turns ds-compact off"
			continue
		}
		if prefix.Path == "" {
			prefix = find()
			if prefix.Path == "" {
				return Wrapping{}, errors.New("no path to ds-compact resolves")
			}
		}
		program := prefix.Name
		if pathChanged {
			program = prefix.Path
		}
		at := c.Words[len(variables)].Start
		w.Line += text[copied:at] + program + " -- "
		copied = at
		w.Families = append(w.Families, f.Name)
		w.wrapped = append(w.wrapped, wrapped{words, slices.Concat(variables, []string{program, "--"}, argv)})
	}
	if w.wrapped == nil {
		return Wrapping{}, errors.New(why)
	}
	w.Line += text[copied:]
	return w, nil
}

func changesPath(words []string) bool {
	return words[0] == "source" || words[0] == "." ||
		slices.ContainsFunc(words, func(word string) bool { return word == "PATH" || strings.HasPrefix(word, "PATH=") })
}

func turnsOff(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		value, ok := strings.CutPrefix(word, config.ExecVariable+"=")
		return ok && !config.IsOn(value)
	})
}
