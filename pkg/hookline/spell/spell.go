// Package spell spells out a hook's command, for the binaries that register and check hooks. No hook links it.
package spell

import (
	"strings"

	"downshift/pkg/hookline"
	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

// Programs returns each of our tools in the chain, with the program that stands for it.
func Programs(c hookline.Command) tools.Programs {
	programs := tools.Programs{}
	for _, program := range c.Chain {
		if tool, ok := tools.Of(program); ok {
			programs[tool] = program
		}
	}
	return programs
}

// Args returns the words that start the command, the program first.
func Args(c hookline.Command) []string {
	args := append([]string{c.Chain[0], "hook"}, c.Flags...)
	for _, next := range c.Chain[1:] {
		args = append(args, "--then", next)
	}
	return args
}

// Line returns the line for a POSIX shell.
func Line(c hookline.Command) string {
	words := Args(c)
	for i, word := range words {
		words[i] = shell.Quote(word)
	}
	return strings.Join(words, " ")
}
