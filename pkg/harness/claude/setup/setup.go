// Package setup registers our tools in Claude Code: command hooks in its settings, and a mod for each tool that has one.
//
// The mods are the scripts in plugin/, which is also the marketplace plugin. ds-setup puts shared code in place of each
// import, but the plugin runs the scripts as they are. So a mod never passes the engine, $, to an imported function,
// which Claude Code 2.1.287 refuses.
//
// After a change to a script, this package's tests name the plugin's new version. "make js-lint" runs ESLint, and strict
// tsc against the types that the pinned client writes into .cache/js. "make js-test" tests the failure paths against
// fake clients. Both also cover OpenCode's plugin, and need Node.js 20.19 or later.
package setup

import (
	"os"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/claude"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// Plugin is the id of our marketplace plugin.
const Plugin = "downshift@downshift"

const timeout = 10 // seconds

// triggers has no PreCompact, because the client announces every hook of that event on the screen, even a silent one.
var triggers = hookfile.Triggers{
	needs.BeforeSpawn:    {{Event: "PreToolUse", Matcher: "Agent|Task", Timeout: timeout}},
	needs.AfterSpawn:     {{Event: "PostToolUse", Matcher: "Agent|Task", Timeout: timeout}},
	needs.SubagentStop:   {{Event: "SubagentStop", Timeout: timeout}},
	needs.BeforeCommand:  {{Event: "PreToolUse", Matcher: "Bash", Timeout: timeout}},
	needs.BeforeChange:   {{Event: "PreToolUse", Matcher: "Bash|PowerShell|Edit|Write", Timeout: timeout}},
	needs.BeforeAnyTool:  {{Event: "PreToolUse", Matcher: "*", Timeout: timeout}},
	needs.FailedCommand:  {{Event: "PostToolUseFailure", Matcher: "Bash", Timeout: timeout}},
	needs.Prompt:         {{Event: "UserPromptSubmit", Timeout: timeout}},
	needs.SessionStart:   {{Event: "SessionStart", Timeout: timeout}},
	needs.SessionEnd:     {{Event: "SessionEnd", Timeout: 3}}, // the user waits for this one at exit
	needs.CommandResults: {{Event: "PostToolUse", Matcher: "Bash", Timeout: timeout}},
	needs.LongResults:    {{Event: "PostToolUse", Matcher: "Bash|Read|Grep|WebFetch|mcp__.*", Timeout: timeout}},
	needs.AllResults:     {{Event: "PostToolUse", Matcher: "*", Timeout: timeout}},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return claude.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(claude.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{Settings{}} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("claude", claude.Dir()) || os.Getenv("CLAUDE_CONFIG_DIR") != ""
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	installed := slices.ContainsFunc(claude.Plugins(), func(p claude.Plugin) bool { return p.ID == Plugin })
	if !installed || programs[tools.Route] != "" && programs[tools.Compact] != "" {
		return nil
	}
	return []string{"The marketplace plugin still runs ds-route and ds-compact, unless it is disabled. " +
		"To remove it: claude plugin uninstall " + Plugin}
}

// Files lists the files in which we may have a part: those of a project, or with none the user's.
func (Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	dir, err := hookfile.SettingsDir(project, ".claude", claude.Dir(), "Claude Code", "CLAUDE_CONFIG_DIR")
	if err != nil {
		return nil, err
	}
	line := plainLine
	if project != "" {
		line = hookfile.LineFor(Client{}.Name())
	}
	part := hookfile.Encode(append(triggers.Hooks(hookfile.ScopeOf(project), programs, line), AllowRules(programs)...))
	files := []hookfile.File{{Path: filepath.Join(dir, "settings.json"), Format: Settings{}, Part: part}}
	for _, tool := range tools.All() {
		files = append(files, ModFiles(dir, tool, programs[tool])...)
	}
	files = append(files, RestoreModFiles(dir, programs[tools.Redact])...)
	files = append(files, SessionModFiles(dir, statsProgram(programs))...)
	for i, f := range files {
		if filepath.Ext(f.Path) == ".js" && f.Part != nil {
			files[i].Part = forScope(f.Part, project != "")
		}
	}
	return files, nil
}

// Entries returns the command hooks that the programs need, with no shell code around them.
func Entries(programs tools.Programs) []hookfile.Entry { return triggers.Entries(programs, plainLine) }

// plainLine is the [hookfile.Line] of the user's own hooks, which do not name the client.
func plainLine(chain ...string) string { return spell.Line(hookline.Command{Chain: chain}) }

// ModFiles returns the files of a tool's mod under a settings directory, the script first, or nil for a tool that has
// none. With no program they have no part. The client loads a plugin from a folder under skills/ with no entry in its
// settings.
func ModFiles(dir string, tool tools.Tool, program string) []hookfile.File {
	files := modFiles(dir, tool.Binary(), tool.Binary(), program)
	if files != nil && ModOnly(tool) {
		files[0].Format = registeringScript{tool: tool}
	}
	return files
}

// RestoreModFiles is [ModFiles] for [RestoreMod].
func RestoreModFiles(dir, program string) []hookfile.File {
	return modFiles(dir, RestoreMod, tools.Redact.Binary(), program)
}

func modFiles(dir, name, binary, program string) (files []hookfile.File) {
	for _, f := range namedMod(name, binary, program) {
		file := hookfile.File{Path: filepath.Join(dir, "skills", name, f.Path), Format: hookfile.Whole{}}
		if program != "" {
			file.Part = f.Text
		}
		files = append(files, file)
	}
	return files
}
