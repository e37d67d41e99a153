// Package tools is the one table of our hook binaries. ds-setup, ds-doctor and the rule for duplicate hooks all read
// it, so a new tool starts as a row here, and one in package needs.
package tools

import (
	"path/filepath"
	"slices"
	"strings"
)

// Tool is a binary that hooks into a client, by its name without "ds-".
type Tool string

// The tools.
const (
	Route   Tool = "route"
	Compact Tool = "compact"
	Redact  Tool = "redact"
	Stash   Tool = "stash"
	Guard   Tool = "guard"
	Cache   Tool = "cache"
)

// Facts is a tool's row in the table.
type Facts struct {
	Tool Tool
	// Default is set for a tool that is set up unasked. The others keep secrets, store output or call a model.
	Default bool
	// Protector is set for a tool that fails safe, and that a repository must not be able to silence.
	Protector bool
	// ChainPlace counts from 1 among the tools that change a result, and is 0 for the others. Those tools share one
	// hook, because a client runs its hooks in parallel and keeps only the last reply.
	ChainPlace int
}

var table = []Facts{
	{Tool: Route, Default: true},
	{Tool: Compact, Default: true, ChainPlace: 2},
	{Tool: Redact, Protector: true, ChainPlace: 1},
	{Tool: Stash, ChainPlace: 3},
	{Tool: Guard, Protector: true},
	{Tool: Cache},
}

// All lists every tool.
func All() (all []Tool) {
	for _, f := range table {
		all = append(all, f.Tool)
	}
	return all
}

// Chain lists the tools that change a result, in the order in which they do.
func Chain() []Tool {
	chain := slices.DeleteFunc(All(), func(t Tool) bool { return !t.InChain() })
	slices.SortFunc(chain, func(a, b Tool) int { return a.Facts().ChainPlace - b.Facts().ChainPlace })
	return chain
}

// Of returns the tool that a program's path or name stands for.
func Of(program string) (Tool, bool) {
	name, ok := strings.CutPrefix(BinaryName(program), "ds-")
	return Tool(name), ok && slices.Contains(All(), Tool(name))
}

// BinaryName returns a program's name without its folder and without ".exe".
func BinaryName(program string) string { return strings.TrimSuffix(filepath.Base(program), ".exe") }

// Facts returns the tool's row, or the zero Facts for a name that is no tool.
func (t Tool) Facts() Facts {
	for _, f := range table {
		if f.Tool == t {
			return f
		}
	}
	return Facts{}
}

// Binary returns the name of the tool's program.
func (t Tool) Binary() string { return "ds-" + string(t) }

// Default reports whether the tool is set up unasked.
func (t Tool) Default() bool { return t.Facts().Default }

// InChain reports whether the tool changes results.
func (t Tool) InChain() bool { return t.Facts().ChainPlace > 0 }

// Programs says how a client should start each tool: by its name if PATH finds it, or else by its absolute path.
type Programs map[Tool]string
