// Package setup registers our tools in Codex, as hooks in its hooks.json.
package setup

import (
	"os"
	"path/filepath"
	"runtime"

	"downshift/pkg/harness/codex"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

const timeout = 10 // seconds

// spawnTools is a pattern, because a plain name would not match "collaborationspawn_agent".
const spawnTools = "spawn_agent$"

// The user's trust in a hook covers its matcher, line and timeout, so after a change to a row everyone must trust that
// hook again.
var triggers = hookfile.Triggers{
	needs.BeforeSpawn:         {{Event: "PreToolUse", Matcher: spawnTools, Timeout: timeout}},
	needs.AfterSpawn:          {{Event: "PostToolUse", Matcher: spawnTools, Timeout: timeout}},
	needs.SubagentStop:        {{Event: "SubagentStop", Timeout: timeout}},
	needs.BeforeCommand:       {{Event: "PreToolUse", Matcher: "^Bash$", Timeout: timeout}},
	needs.BeforeChange:        {{Event: "PreToolUse", Matcher: "^(Bash|apply_patch)$", Timeout: timeout}},
	needs.BeforeAnyTool:       {{Event: "PreToolUse", Matcher: "^(Bash|apply_patch|mcp__.*)$", Timeout: timeout}},
	needs.Prompt:              {{Event: "UserPromptSubmit", Timeout: timeout}},
	needs.SessionStart:        {{Event: "SessionStart", Timeout: timeout}},
	needs.SessionEnd:          {{Event: "SessionEnd", Timeout: 3}}, // the client allows no more at exit
	needs.SandboxedSessionEnd: {{Event: "SessionEnd", Timeout: 3}},
	needs.AllResults:          {{Event: "PostToolUse", Matcher: "*", Timeout: timeout}},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return codex.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool {
	can := codex.Client{}.Capabilities()
	if runtime.GOOS == "windows" { // the wrapper's prefix is for a POSIX shell, and the client uses PowerShell
		can.Wrap = false
	}
	return hookfile.ToolsFor(can)
}

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{NewHooks()} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("codex", codex.Dir()) || os.Getenv("CODEX_HOME") != ""
}

// Files lists the files in which we may have a part: those of a project, or with none the user's.
func (c Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	dir, err := hookfile.SettingsDir(project, ".codex", codex.Dir(), "Codex", "CODEX_HOME")
	if err != nil {
		return nil, err
	}
	part := hookfile.Encode(triggers.Hooks(hookfile.ScopeOf(project), programs, hookfile.LineFor(c.Name())))
	return []hookfile.File{{Path: filepath.Join(dir, "hooks.json"), Format: NewHooks(), Part: part}}, nil
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if len(programs) > 0 {
		advice = append(advice, "Codex skips a new or changed hook until you trust it. "+
			"Start codex, type /hooks and trust those of ours; ds-doctor checks this.")
	}
	if programs[tools.Redact] != "" {
		advice = append(advice, "In Codex, ds-redact cannot restore a value, "+
			"nor hide what a command prints before it is sent to the background. "+
			"A result in which it hides something reaches the model as an error.")
	}
	return advice
}
