// Package setup registers our tools in Grok: a file of hooks, and a role for its explore agent in config.toml.
package setup

import (
	"bytes"
	"errors"
	"path/filepath"

	"downshift/pkg/harness/grok"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

const timeout = 10 // seconds; Grok's default is 5

var triggers = hookfile.Triggers{
	needs.BeforeSpawn: {{Event: "PreToolUse", Matcher: "spawn_subagent", Timeout: timeout}},
	needs.BeforeChange: {
		{Event: "PreToolUse", Matcher: "run_terminal_command|run_terminal_cmd|monitor|search_replace|write", Timeout: timeout},
	},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return grok.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(grok.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{hooksFormat{}, configFormat{}} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("grok", grok.Dir())
}

// Files lists the files in which we may have a part: those of a project, or with none the user's. Only the user's
// config.toml is among them, because a project is shared by accounts that differ in their models.
func (c Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	path := grok.HooksFile(project)
	if path == "" {
		return nil, errors.New("cannot find Grok's settings; set HOME or GROK_HOME")
	}
	path, err := filepath.Abs(path)
	part := hookfile.Encode(triggers.Hooks(hookfile.ScopeOf(project), programs, hookfile.LineFor(c.Name())))
	files := []hookfile.File{{Path: path, Format: hooksFormat{}, Part: part}}
	if project == "" {
		files = append(files, configFile(filepath.Join(path, "..", "..", "config.toml"), programs[tools.Route] != ""))
	}
	return files, err
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if len(programs) == 0 {
		return nil
	}
	advice = []string{hookfile.Unconfirmed("Grok")}
	if programs[tools.Route] != "" && !grok.ReadSettings("").TakesModels() {
		advice = append(advice, "ds-route moves nothing in Grok until its config.toml has "+
			"subagent_model_inheritance = false under [features].")
	}
	return advice
}

// hooksFormat is the format of our file among Grok's hooks, to which the user may have added.
type hooksFormat struct{ hookfile.Grouped }

func (hooksFormat) Name() string { return "grok-hooks" }

func (g hooksFormat) Merge(path string, text, part []byte) ([]byte, error) {
	merged, err := g.Grouped.Merge(path, text, part)
	if string(bytes.Join(bytes.Fields(merged), nil)) == "{}" {
		return nil, err
	}
	return merged, err
}

func (hooksFormat) Warnings(path string, text []byte) []string {
	return hookfile.StrictWarning("Grok", path, text)
}
