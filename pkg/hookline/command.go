// Package hookline reads the command lines by which a client starts our hooks, and says which of two hooks
// for one job acts.
//
// [Parse] is the only reader of such a line. [Self.StandsBack] is the only rule for duplicates.
package hookline

import (
	"strings"

	"downshift/pkg/tools"
)

// Command is a registered command line that starts one of our hooks.
type Command struct {
	// Chain is the program that is started, then each that it runs with --then.
	Chain []string
	// Flags are its other arguments.
	Flags []string
	// Customised is set when the user has put variables or shell syntax around it. ds-setup leaves such a line alone.
	Customised bool
	// Redirected is set when its line sends the reply somewhere else than to the client.
	Redirected bool
}

// Tool returns the tool that the command starts.
func (c Command) Tool() tools.Tool {
	tool, _ := tools.Of(c.Chain[0])
	return tool
}

// harness returns the value of --harness in lower case, or "". It is false when the command has any other flag, with
// which a hook does nothing.
func (c Command) harness() (name string, ok bool) {
	switch len(c.Flags) {
	case 0:
		return "", true
	case 1:
		name, ok = strings.CutPrefix(c.Flags[0], "--harness=")
	case 2:
		name, ok = c.Flags[1], c.Flags[0] == "--harness"
	}
	return strings.ToLower(name), ok
}

// commandOf reads a hook's words, the program first.
func commandOf(words []string) Command {
	c := Command{Chain: []string{words[0]}}
	for i := 1; i < len(words); i++ {
		switch next, joined := strings.CutPrefix(words[i], "--then="); {
		case joined:
			c.Chain = append(c.Chain, next)
		case words[i] == "--then" && i+1 < len(words):
			i++
			c.Chain = append(c.Chain, words[i])
		case words[i] != "hook":
			c.Flags = append(c.Flags, words[i])
		}
	}
	return c
}
