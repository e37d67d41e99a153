package install

import (
	"os"
	"path/filepath"
	"slices"

	"downshift/pkg/harness"
	"downshift/pkg/harness/claude/setup"
)

// claudeTimeout, in seconds, is only a backstop: a hook keeps its own, shorter deadlines.
const claudeTimeout = 10

// claudeHooks are the command hooks that each tool has to itself.
var claudeHooks = hookTable{
	{Route, "PreToolUse", "Agent|Task", claudeTimeout},
	{Route, "PostToolUse", "Agent|Task", claudeTimeout},
	{Route, "SubagentStop", "", claudeTimeout},
	{Route, "SessionEnd", "", 3}, // the user waits for this one at exit
	{Compact, "PreToolUse", "Bash", claudeTimeout},
	{Redact, "PreToolUse", "*", claudeTimeout},
	{Redact, "UserPromptSubmit", "", claudeTimeout},
	{Redact, "SessionStart", "", claudeTimeout},
	{Redact, "SessionEnd", "", 3},
	{Stash, "PostToolUseFailure", "Bash", claudeTimeout}, // to count what a failed retrieval showed
	{Stash, "SessionStart", "", claudeTimeout},
	{Stash, "PreCompact", "", claudeTimeout},
	{Stash, "SessionEnd", "", 3},
	{Guard, "PreToolUse", "Bash|Edit|Write", 3 * claudeTimeout},
}

// claudeChain is the order in which tools change a result, with the tools whose results each needs. They share one
// hook, because the client runs hooks in parallel and keeps only the last reply.
var claudeChain = []struct {
	tool    Tool
	matcher string
	breadth int // the chain takes the broadest matcher of its links
}{
	{Redact, "*", 3},
	{Compact, "Bash", 1},
	{Stash, "Bash|Read|Grep|WebFetch|mcp__.*", 2},
}

// ClaudePlugin is the id of our marketplace plugin.
const ClaudePlugin = "downshift@downshift"

type claudeCode struct{}

func (claudeCode) Name() string { return harness.ClaudeCode{}.Name() }

func (claudeCode) Tools() []Tool { return Tools() }

func (claudeCode) Formats() []Format { return []Format{ClaudeHooks{}} }

func (claudeCode) Present() bool {
	return present("claude", harness.ClaudeDir()) || os.Getenv("CLAUDE_CONFIG_DIR") != ""
}

// Advice implements [Adviser].
func (claudeCode) Advice(programs Programs) []string {
	installed := slices.ContainsFunc(harness.ClaudePlugins(), func(p harness.ClaudePlugin) bool { return p.ID == ClaudePlugin })
	if !installed || programs[Route] != "" && programs[Compact] != "" {
		return nil
	}
	return []string{"The marketplace plugin still runs ds-route and ds-compact, unless it is disabled. To remove it: claude plugin uninstall " + ClaudePlugin}
}

func (claudeCode) Files(project string, programs Programs) ([]File, error) {
	dir, err := settingsDir(project, ".claude", harness.ClaudeDir(), "Claude Code", "CLAUDE_CONFIG_DIR")
	if err != nil {
		return nil, err
	}
	files := []File{{filepath.Join(dir, "settings.json"), ClaudeHooks{}, encodeEntries(append(ClaudeEntries(programs), ClaudeAllowRules(programs)...))}}
	for _, tool := range Tools() {
		files = append(files, ClaudeModFiles(dir, tool, programs[tool])...)
	}
	return files, nil
}

// ClaudeEntries returns the command hooks that the programs need.
func ClaudeEntries(programs Programs) []Entry {
	entries := claudeHooks.entries(programs, func(chain ...string) string { return Command{Chain: chain}.String() })
	chain, matcher, breadth := Command{}, "", 0
	for _, link := range claudeChain {
		if program := programs[link.tool]; program != "" {
			chain.Chain = append(chain.Chain, filepath.ToSlash(program))
			if link.breadth > breadth {
				matcher, breadth = link.matcher, link.breadth
			}
		}
	}
	if breadth > 0 {
		entries = append(entries, Entry{"PostToolUse", matcher, chain.String(), len(chain.Chain) * claudeTimeout})
	}
	return entries
}

// ModProgram returns the binary that a mod's script runs.
func ModProgram(script []byte) string { return setup.ModProgram(script) }

// ClaudeModFiles returns the files of a tool's mod under a settings directory, the script first, or nil for a tool
// that has none. The client loads a plugin from a folder under skills/ with no entry in its settings.
func ClaudeModFiles(dir string, tool Tool, program string) (files []File) {
	for _, f := range setup.Mod(tool.Binary(), program) {
		if program == "" {
			f.Text = nil
		}
		files = append(files, File{filepath.Join(dir, "skills", tool.Binary(), f.Path), Whole{}, f.Text})
	}
	return files
}
