// Package setup registers our tools in OpenCode, as one plugin.
package setup

import (
	"path/filepath"

	"downshift/pkg/harness/opencode"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return opencode.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(opencode.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{pluginFormat{}} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("opencode", opencode.Dir())
}

// Files lists the files in which we may have a part: those of a project, or with none the user's. One file serves all
// tools, because the client runs its plugins in no fixed order. It loads every script in plugins/ with no entry in its
// settings.
func (Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	dir, err := hookfile.SettingsDir(project, ".opencode", opencode.Dir(), "OpenCode", "XDG_CONFIG_HOME")
	if err != nil {
		return nil, err
	}
	var named, fallbacks rawjson.Object
	for _, tool := range tools.All() {
		if programs[tool] == "" {
			continue
		}
		named = named.With(string(tool), rawjson.String(programs[tool]))
		followsRedact := tool.InChain() && programs[tools.Redact] != ""
		if tool.Facts().Protector || followsRedact {
			fallbacks = fallbacks.With(string(tool), rawjson.String(hookfile.Fallback(programs[tool])))
		}
	}
	file := hookfile.File{Path: filepath.Join(dir, "plugins", "ds-bridge.js"), Format: pluginFormat{}}
	if named != nil {
		file.Part = forScope(Bridge(named), project != "", fallbacks)
	}
	return []hookfile.File{file}, nil
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if programs[tools.Guard] != "" {
		advice = append(advice, "In OpenCode ds-guard cannot ask you, and refuses instead. "+
			"Its judge is given no API key from the environment, "+
			`so it needs a log-in of its own: Claude Code's, or a command under "guard": {"judge": [...]}.`)
	}
	return advice
}

// pluginFormat is the format of the plugin, which is all ours.
type pluginFormat struct{ hookfile.Whole }

func (pluginFormat) Name() string                     { return "opencode-plugin" }
func (pluginFormat) Warnings(string, []byte) []string { return nil }

// Portable implements [hookfile.Portable].
func (pluginFormat) Portable(text []byte) []byte { return fallbacksLine.ReplaceAllLiteral(text, nil) }

func (pluginFormat) Programs(text []byte) tools.Programs {
	named, programs := BridgePrograms(text), tools.Programs{}
	for _, tool := range tools.All() {
		if program := named.Get(string(tool)).Text(); program != "" {
			programs[tool] = program
		}
	}
	return programs
}
