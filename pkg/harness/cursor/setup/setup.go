// Package setup registers our tools in Cursor, as hooks in its hooks.json.
package setup

import (
	"errors"

	"downshift/pkg/harness/cursor"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

const timeout = 10 // seconds

var triggers = hookfile.Triggers{
	needs.BeforeSpawn:  {{Event: hookfile.FlatEvent, Matcher: "Task", Timeout: timeout}},
	needs.BeforeChange: {{Event: hookfile.FlatEvent, Matcher: "Shell|Write|Delete", Timeout: timeout}},
}

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return cursor.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(cursor.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{hooks{layout}} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("cursor-agent", paths.UnderHome(".cursor"))
}

// Files lists the files in which we may have a part: those of a project, or with none the user's.
func (c Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	path := cursor.HooksFile(project)
	if path == "" {
		return nil, errors.New("cannot find Cursor's settings; set HOME")
	}
	scope := hookfile.ScopeOf(project)
	scope.NeedsReply = true
	part := hookfile.Encode(triggers.Hooks(scope, programs, hookfile.LineFor(c.Name())))
	return []hookfile.File{{Path: path, Format: hooks{layout}, Part: part}}, nil
}

// Advice is shown after a run that has changed the client's files.
func (Client) Advice(programs tools.Programs) (advice []string) {
	if len(programs) == 0 {
		return nil
	}
	advice = []string{hookfile.Unconfirmed("Cursor")}
	if programs[tools.Route] != "" && len(named.Targets("cursor", ".")) == 0 {
		advice = append(advice, "ds-route moves nothing in Cursor until you name a model. "+HowToNameAModel())
	}
	return advice
}

// HowToNameAModel tells the user where to find a name. The names in the client's model picker may differ from these.
func HowToNameAModel() string {
	return "Ask Cursor's agent which models its Task tool takes, pick a cheap one, and run: " + named.Command("cursor")
}

// hooks is the format of the client's hooks.json.
type hooks struct{ *hookfile.Flat }

var layout = &hookfile.Flat{
	Parse: hookfile.Parse,
	Shape: func(*hookfile.Document) ([]string, func(hookfile.Entry) rawjson.Object) {
		return []string{"hooks", hookfile.FlatEvent}, hookfile.FlatItem
	},
}

func (hooks) Name() string                     { return "cursor-hooks" }
func (hooks) Warnings(string, []byte) []string { return nil }

func (h hooks) Merge(path string, text, part []byte) ([]byte, error) {
	return hookfile.Edit(path, text, part, func(doc *hookfile.Document, wanted []hookfile.Entry) error {
		if wanted != nil && doc.At("version") == nil { // the client loads no file without it
			doc.Append(&doc.Root, 0, "version", []byte("1"))
		}
		return h.Set(doc, wanted)
	})
}
