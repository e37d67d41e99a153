// Package setup registers our tools in GitHub Copilot CLI, in a file of their own among its hooks.
package setup

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/internal/checkout"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// Title is what people call the client.
const Title = "Copilot CLI"

const timeout = 10 // seconds

// A matcher is a regular expression for a tool's whole name.
const (
	changingTools = "bash|powershell|write_bash|write_powershell|create|edit|apply_patch|str_replace_editor"
	commandTools  = "bash|powershell"
)

var triggers = hookfile.Triggers{
	needs.BeforeSpawn:      {{Event: "preToolUse", Matcher: copilot.AgentTool, Timeout: timeout}},
	needs.SubagentStop:     {{Event: "subagentStop", Timeout: timeout}},
	needs.BeforeChange:     {{Event: "preToolUse", Matcher: changingTools, Timeout: timeout}},
	needs.BeforeAnyTool:    {{Event: "preToolUse", Timeout: timeout}},
	needs.Prompt:           {{Event: "userPromptSubmitted", Timeout: timeout}},
	needs.SessionStart:     {{Event: "sessionStart", Timeout: timeout}},
	needs.BeforeCompaction: {{Event: "preCompact", Timeout: timeout}},
	needs.SessionEnd:       {{Event: "sessionEnd", Timeout: 3}}, // the user waits for this one at exit
	needs.CommandResults:   {{Event: "postToolUse", Matcher: commandTools, Timeout: timeout}},
	needs.LongResults:      {{Event: "postToolUse", Timeout: timeout}}, // the names of MCP tools have no common part
	needs.AllResults:       {{Event: "postToolUse", Timeout: timeout}},
}

// refusal denies a call, withholds a result and stops a prompt. An exit code does only the first, and gives no reason.
const refusal = `{"permissionDecision":"deny","permissionDecisionReason":%[1]q,"decision":"block","reason":%[1]q}`

// Client implements install.Harness.
type Client struct{}

// Name is how users spell the client.
func (Client) Name() string { return copilot.Client{}.Name() }

// Tools lists the tools that can work in the client.
func (Client) Tools() []tools.Tool { return hookfile.ToolsFor(copilot.Client{}.Capabilities()) }

// Formats lists the formats of the client's files.
func (Client) Formats() []hookfile.Format { return []hookfile.Format{format} }

// Present reports whether the client seems to be installed.
func (Client) Present() bool {
	return hookfile.Present("copilot", copilot.Dir()) || os.Getenv("COPILOT_HOME") != ""
}

// Files lists the files in which we may have a part: those of a project, or with none the user's.
func (c Client) Files(project string, programs tools.Programs) ([]hookfile.File, error) {
	path := copilot.HooksFile(project)
	if path == "" {
		return nil, errors.New("cannot find " + Title + "'s settings; set HOME or COPILOT_HOME")
	}
	path, err := filepath.Abs(path)
	scope := hookfile.ScopeOf(project)
	scope.Refusal = refusal
	hooks := format.Enclose(triggers.Hooks(scope, programs, hookfile.LineFor(c.Name())), scope)
	return []hookfile.File{{Path: path, Format: format, Part: hookfile.Encode(hooks)}}, err
}

// hooksFormat is the format of our file among the client's hooks, to which the user may have added.
type hooksFormat struct{ hookfile.Grouped }

var format = hooksFormat{hookfile.Grouped{Head: copilot.HookHead, Tail: copilot.HookTail, Refusal: refusal}}

func (hooksFormat) Name() string { return "copilot-hooks" }

// Merge gives the file the version that the client's documents ask for, and removes a file that has nothing else.
func (f hooksFormat) Merge(path string, text, part []byte) ([]byte, error) {
	merged, err := hookfile.Edit(path, text, part, func(doc *hookfile.Document, wanted []hookfile.Entry) error {
		if wanted != nil && doc.At("version") == nil {
			doc.Append(&doc.Root, 0, "version", []byte("1"))
		}
		return f.Set(doc, wanted)
	})
	if string(bytes.Join(bytes.Fields(merged), nil)) == `{"version":1}` {
		return nil, err
	}
	return merged, err
}

func (f hooksFormat) Warnings(path string, text []byte) []string {
	doc, err := hookfile.Open(path, text)
	if err != nil {
		return nil
	}
	warnings := hookfile.StrictWarning(Title, path, text)
	if off := doc.At("disableAllHooks"); off != nil && off.Value.Kind() == 't' {
		warnings = append(warnings, path+` sets "disableAllHooks", so none of its hooks runs until that is removed.`)
	}
	project := filepath.Dir(filepath.Dir(filepath.Dir(path)))
	if top := checkout.Top(project); top != project && path == copilot.HooksFile(project) && len(f.Programs(text)) > 0 {
		warnings = append(warnings, Title+" does not load "+path+". Set up the top of the repository instead: "+top)
	}
	return append(warnings, f.CustomisedWarnings(doc, "")...)
}
