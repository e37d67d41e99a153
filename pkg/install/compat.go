package install

import (
	claudesetup "downshift/pkg/harness/claude/setup"
	codexsetup "downshift/pkg/harness/codex/setup"
	geminisetup "downshift/pkg/harness/gemini/setup"
	kirosetup "downshift/pkg/harness/kiro/setup"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// This file keeps released names working. None of our code uses it.

// Deprecated: Use [tools.Tool].
type Tool = tools.Tool

// Deprecated: Use [tools.Programs].
type Programs = tools.Programs

// Deprecated: Use [tools.Route].
const Route = tools.Route

// Deprecated: Use [tools.Compact].
const Compact = tools.Compact

// Deprecated: Use [tools.Redact].
const Redact = tools.Redact

// Deprecated: Use [tools.Stash].
const Stash = tools.Stash

// Deprecated: Use [tools.Guard].
const Guard = tools.Guard

// Deprecated: Use [tools.All].
func Tools() []Tool { return tools.All() }

// Deprecated: Use [tools.Of].
func ToolOf(program string) (Tool, bool) { return tools.Of(program) }

// Deprecated: Use [hookfile.File].
type File = hookfile.File

// Deprecated: Use [hookfile.Format].
type Format = hookfile.Format

// Deprecated: Use [hookfile.Inspector].
type Inspector = hookfile.Inspector

// Deprecated: Use [hookfile.Whole].
type Whole = hookfile.Whole

// Deprecated: Use [hookfile.Entry].
type Entry = hookfile.Entry

// Deprecated: Use [hookline.Command].
type Command hookline.Command

// Deprecated: Use [spell.Line].
func (c Command) String() string { return spell.Line(hookline.Command(c)) }

// Deprecated: Use [hookline.Command.Tool].
func (c Command) Tool() Tool { return hookline.Command(c).Tool() }

// Deprecated: Use [hookline.Parse].
func ParseCommand(line string) (Command, bool) {
	c, ok := hookline.Parse(line)
	return Command(c), ok
}

// Deprecated: Use [program.Find].
func FindProgram(tool Tool, registered string) string { return program.Find(tool, registered) }

// Deprecated: Use [program.SameFile].
func SameFile(a, b string) bool { return program.SameFile(a, b) }

// Deprecated: Use [claudesetup.Plugin].
const ClaudePlugin = claudesetup.Plugin

// Deprecated: Use [claudesetup.Settings].
type ClaudeHooks = claudesetup.Settings

// Deprecated: Use [claudesetup.Entries].
func ClaudeEntries(programs Programs) []Entry { return claudesetup.Entries(programs) }

// Deprecated: Use [claudesetup.AllowRules].
func ClaudeAllowRules(programs Programs) []Entry { return claudesetup.AllowRules(programs) }

// Deprecated: Use [claudesetup.ModFiles].
func ClaudeModFiles(dir string, tool Tool, program string) []File {
	return claudesetup.ModFiles(dir, tool, program)
}

// Deprecated: Use [claudesetup.ModProgram].
func ModProgram(script []byte) string { return claudesetup.ModProgram(script) }

// Deprecated: Use [codexsetup.Hooks].
type CodexHooks = codexsetup.Hooks

// Deprecated: Use [codexsetup.NewHooks].
func NewCodexHooks() CodexHooks { return codexsetup.NewHooks() }

// Deprecated: Use [geminisetup.Settings].
type GeminiFormat = geminisetup.Settings

// Deprecated: Use [geminisetup.NewSettings].
func GeminiHooks() GeminiFormat { return geminisetup.NewSettings() }

// Deprecated: Use [kirosetup.Rejects].
func KiroRejects(program string) bool { return kirosetup.Rejects(program) }
