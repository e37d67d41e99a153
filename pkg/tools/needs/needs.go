// Package needs says what each tool needs of a client, for the binaries that register and check the tools.
// No hook links it.
package needs

import (
	"downshift/pkg/hook"
	"downshift/pkg/tools"
)

// Needs is a tool's row in the table.
type Needs struct {
	// Works reports whether the tool can do anything in a client.
	Works func(hook.Capabilities) bool
	// Events are those for which the tool has a hook of its own. A tool that has none works through a mod alone.
	Events []Event
	// Slow is set for a tool that may wait for a model, and so needs a longer timeout.
	Slow bool
	// Results are the results that a tool in the chain needs from the chain's hook.
	Results Event
}

var table = map[tools.Tool]Needs{
	tools.Route: {
		Works:  func(can hook.Capabilities) bool { return can.Route },
		Events: []Event{BeforeSpawn, AfterSpawn, SubagentStop, SessionEnd},
	},
	tools.Compact: {
		Works:   func(can hook.Capabilities) bool { return can.Wrap || can.Replace },
		Events:  []Event{BeforeCommand, SandboxedSessionEnd},
		Results: CommandResults,
	},
	tools.Redact: {
		Works:   func(can hook.Capabilities) bool { return can.HideResults },
		Events:  []Event{BeforeAnyTool, Prompt, SessionStart, SessionEnd},
		Results: AllResults,
	},
	tools.Stash: {
		Works:   func(can hook.Capabilities) bool { return can.Replace },
		Events:  []Event{FailedCommand, SessionStart, BeforeCompaction, SessionEnd},
		Results: LongResults,
	},
	tools.Guard: {
		Works:  func(can hook.Capabilities) bool { return can.Block },
		Events: []Event{BeforeChange},
		Slow:   true,
	},
	tools.Cache: {
		Works: func(can hook.Capabilities) bool { return can.Ping },
	},
}

// Of returns a tool's row, or the zero Needs for a name that is no tool.
func Of(tool tools.Tool) Needs { return table[tool] }
