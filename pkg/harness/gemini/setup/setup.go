// Package setup registers our tools in Gemini CLI: hooks in its settings, and a rule for ds-stash.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

const timeout = 10_000 // milliseconds

// A matcher is a regular expression.
const (
	agentTool = "^invoke_agent$"
	// A command's result is replaced by a call of read_file, after which our hook removes the file with the new text.
	commandResults = "^(run_shell_command|read_file)$"
)

var triggers = hookfile.Triggers{
	needs.BeforeSpawn:    {{Event: "BeforeTool", Matcher: agentTool, Timeout: timeout}, {Event: "BeforeModel", Timeout: timeout}},
	needs.AfterSpawn:     {{Event: "AfterTool", Matcher: agentTool, Timeout: timeout}},
	needs.BeforeChange:   {{Event: "BeforeTool", Matcher: "^(run_shell_command|write_file|replace)$", Timeout: timeout}},
	needs.BeforeAnyTool:  {{Event: "BeforeTool", Matcher: "*", Timeout: timeout}},
	needs.Prompt:         {{Event: "BeforeAgent", Timeout: timeout}},
	needs.SessionStart:   {{Event: "SessionStart", Timeout: timeout}},
	needs.SessionEnd:     {{Event: "SessionEnd", Timeout: 3000}}, // the user waits for this one at exit
	needs.CommandResults: {{Event: "AfterTool", Matcher: commandResults, Timeout: timeout}},
	needs.LongResults:    {{Event: "AfterTool", Matcher: commandResults, Timeout: timeout}},
	needs.AllResults:     {{Event: "AfterTool", Matcher: "*", Timeout: timeout}},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return gemini.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(gemini.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{NewSettings()} }

// Present reports whether the client seems to be installed. It looks for the settings and not for their folder,
// which Google's other agents share.
func (Client) Present() bool {
	return hookfile.Present("gemini", filepath.Join(gemini.Dir(), "settings.json")) || os.Getenv("GEMINI_CLI_HOME") != ""
}

// Files lists the files in which we may have a part: those of a project, or with none the user's.
func (Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	dir, err := hookfile.SettingsDir(project, ".gemini", gemini.Dir(), "Gemini CLI", "GEMINI_CLI_HOME")
	if err != nil {
		return nil, err
	}
	part := hookfile.Encode(entries(programs, hookfile.ScopeOf(project)))
	files := []hookfile.File{{Path: filepath.Join(dir, "settings.json"), Format: NewSettings(), Part: part}}
	if project == "" { // the client loads no policy from a project
		files = append(files, hookfile.File{Path: PolicyFile(dir), Format: hookfile.Whole{}, Part: stashPolicy(programs[tools.Stash])})
	}
	return files, nil
}

// PolicyFile returns where our rule for ds-stash is, in the user's folder of the client.
func PolicyFile(dir string) string { return filepath.Join(dir, "policies", "downshift.toml") }

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if len(programs) > 0 {
		advice = append(advice, "Gemini CLI runs hooks only in folders that you have trusted, and reads them when it starts.")
	}
	if filepath.IsAbs(programs[tools.Stash]) {
		advice = append(advice, "Gemini CLI distrusts a program's path that it has read in a result. "+
			"Put ds-stash on PATH and run ds-setup again, or paging through a stored result will ask you.")
	}
	return advice
}

// entries returns the hooks that the programs need in a scope.
func entries(programs tools.Programs, scope hookfile.Scope) []hookfile.Entry {
	return NewSettings().Enclose(triggers.Hooks(scope, programs, hookfile.LineFor(Client{}.Name())), scope)
}

// stashPolicy returns the rule that lets an agent read from the stash, or nil.
func stashPolicy(program string) []byte {
	if program == "" {
		return nil
	}
	var prefixes []string
	for _, command := range hookfile.StashCommands(program) {
		prefixes = append(prefixes, string(rawjson.String(command)))
	}
	return fmt.Appendf(nil, `# Written by ds-setup; remove it with: ds-setup --without stash
# It lets the agent read stored results. Every rule of yours with a priority above 0 comes first.
[[rule]]
toolName = "run_shell_command"
commandPrefix = [%s]
decision = "allow"
priority = 0
# In plan mode and with -p, any allow rule would add the shell to the agent's tools.
modes = ["default", "autoEdit"]
interactive = true
`, strings.Join(prefixes, ", "))
}
