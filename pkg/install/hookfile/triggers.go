package hookfile

import (
	"path/filepath"
	"slices"

	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// Trigger is one of a client's events, with the matcher and the timeout that a hook of ours has there. The timeout is in
// the client's own unit, and is only a backstop: a hook keeps its own, shorter deadlines.
type Trigger struct {
	Event, Matcher string
	Timeout        int
}

// Triggers says which of a client's events stand for each moment that a tool can ask for.
type Triggers map[needs.Event][]Trigger

// slowFactor lengthens the timeout of a tool that may wait for a model.
const slowFactor = 3

// Line returns the command line that starts a chain of programs.
type Line func(chain ...string) string

// LineFor returns the Line that names a client.
func LineFor(harness string) Line {
	return func(chain ...string) string {
		return spell.Line(hookline.Command{Chain: chain, Flags: []string{"--harness", harness}})
	}
}

// Entries returns the hooks that the programs need: each tool's own, and then the one that all share after a tool.
func (t Triggers) Entries(programs tools.Programs, line Line) (entries []Entry) {
	for _, tool := range tools.All() {
		if programs[tool] == "" {
			continue
		}
		factor := 1
		if needs.Of(tool).Slow {
			factor = slowFactor
		}
		for _, event := range needs.Of(tool).Events {
			entries = append(entries, t.at(event, line(filepath.ToSlash(programs[tool])), factor)...)
		}
	}
	// The shared hook gets the results that any of its tools needs, and time for each tool.
	var chain []string
	var results needs.Event
	for _, tool := range tools.Chain() {
		if needed := needs.Of(tool).Results; programs[tool] != "" && t[needed] != nil {
			chain = append(chain, filepath.ToSlash(programs[tool]))
			results = max(results, needed)
		}
	}
	if chain != nil {
		entries = append(entries, t.at(results, line(chain...), len(chain))...)
	}
	return entries
}

func (t Triggers) at(event needs.Event, command string, timeoutFactor int) (entries []Entry) {
	for _, trigger := range t[event] {
		entries = append(entries, Entry{trigger.Event, trigger.Matcher, command, timeoutFactor * trigger.Timeout})
	}
	return entries
}

// ToolsFor lists the tools that work in a client.
func ToolsFor(can hook.Capabilities) []tools.Tool {
	return slices.DeleteFunc(tools.All(), func(tool tools.Tool) bool { return !needs.Of(tool).Works(can) })
}
