package install

import (
	"path/filepath"

	"downshift/pkg/harness"
	"downshift/pkg/harness/opencode/setup"
	"downshift/pkg/rawjson"
)

type openCode struct{}

func (openCode) Name() string      { return harness.OpenCode{}.Name() }
func (openCode) Tools() []Tool     { return Tools() }
func (openCode) Formats() []Format { return []Format{openCodePlugin{}} }

func (openCode) Present() bool {
	return present("opencode", harness.OpenCodeDir())
}

// Files has one file for all tools, because the client runs its plugins in no fixed order. It loads every script in
// plugins/ with no entry in its settings.
func (openCode) Files(project string, programs Programs) ([]File, error) {
	dir, err := settingsDir(project, ".opencode", harness.OpenCodeDir(), "OpenCode", "XDG_CONFIG_HOME")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "plugins", "ds-bridge.js")
	var named rawjson.Object
	for _, tool := range Tools() {
		if programs[tool] != "" {
			named = named.With(string(tool), rawjson.String(programs[tool]))
		}
	}
	if named == nil {
		return []File{{path, openCodePlugin{}, nil}}, nil
	}
	return []File{{path, openCodePlugin{}, setup.Bridge(named)}}, nil
}

func (openCode) Advice(programs Programs) (advice []string) {
	if programs[Guard] != "" {
		advice = append(advice, "In OpenCode ds-guard cannot ask you, and refuses instead. Its judge is given no API key from the environment, "+
			`so it needs a log-in of its own: Claude Code's, or a command under "guard": {"judge": [...]}.`)
	}
	return advice
}

// openCodePlugin is the format of the plugin, which is all ours.
type openCodePlugin struct{ Whole }

func (openCodePlugin) Name() string                     { return "opencode-plugin" }
func (openCodePlugin) Warnings(string, []byte) []string { return nil }

func (openCodePlugin) Programs(text []byte) Programs {
	named := setup.BridgePrograms(text)
	programs := Programs{}
	for _, tool := range Tools() {
		if program := named.Get(string(tool)).Text(); program != "" {
			programs[tool] = program
		}
	}
	return programs
}
