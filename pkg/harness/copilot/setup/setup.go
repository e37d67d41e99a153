// Package setup registers our tools in GitHub Copilot CLI.
package setup

import (
	"downshift/pkg/harness/copilot"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return copilot.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(copilot.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return nil }

// Present reports whether the client seems to be installed.
func (Client) Present() bool { return hookfile.Present("copilot", copilot.Dir()) }

// Files lists the files in which we may have a part.
func (Client) Files(string, tools.Programs) ([]hookfile.File, error) { return nil, nil }

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(tools.Programs) []string { return nil }
