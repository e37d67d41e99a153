// Package toolcall adds to package copilot what only the tools that act on tool calls need: commands and their rules,
// edits, results and prompts.
//
// No call is ever rewritten here. The client's rules see only the rewrite, which also takes the call's place in what
// the model reads later. So no command is wrapped, and no hidden value is restored.
package toolcall

import (
	"cmp"
	"strings"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/internal/patch"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the whole wire format.
type Client struct{ copilot.Client }

// shellTool runs a command everywhere but on Windows.
const shellTool = "bash"

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.ReadEvent(p)
	f := wire.Fields{Err: err}
	switch e.Kind {
	case hook.SessionStart:
		e.Owner = findProcess().pid
	case hook.Prompt:
		e.Kind = hook.Context // because the reply can change it
		e.Owner = findProcess().pid
	case hook.BeforeTool:
		readCall(&f, &e)
		e.Texts = func() []hook.Text { return texts.Walk(e.Payload.Get("toolArgs").MapStrings).Read(uncut) }
		e.Attended = e.Tool.Reach == hook.Files && findProcess().canAsk(e.Project)
	case hook.AfterTool:
		// This is postToolUseFailure, whose reply cannot change the error. A command's exit code is no such failure.
		if e.Payload.Get("error") != nil {
			e.Kind = hook.Other
			break
		}
		readCall(&f, &e)
		readResult(&e)
	}
	return e.Complete(), f.Err
}

func uncut(hook.Text) []int { return nil }

// readCall reads what the events before and after a tool have in common.
func readCall(f *wire.Fields, e *hook.Event) {
	e.Tool.Reach = reachOf(e.Tool.Name)
	text := func(key string) string { return f.Text(f.Object(e.Payload, "toolArgs"), key) }
	action := e.Tool.Name
	if action == "str_replace_editor" { // the older form of view, create and edit
		action = text("command")
	}
	switch action {
	case shellTool:
		e.Shell = &hook.Shell{Command: text("command"), Background: text("mode") == "async"}
	case "powershell":
		e.PowerShell = text("command")
	case "write_bash": // An older client has these two, which type into a shell that is still running.
		e.Shell = &hook.Shell{Command: typed(text("input")), Background: true}
	case "write_powershell":
		e.PowerShell = typed(text("input"))
	case "create":
		e.Change = &hook.FileChange{Path: paths.InDir(e.Dir, text("path")), Whole: true, New: text("file_text")}
	case "edit", "str_replace", "insert":
		e.Change = &hook.FileChange{Path: paths.InDir(e.Dir, text("path")), Old: text("old_str"), New: text("new_str")}
	case "apply_patch":
		if args := e.Payload.Get("toolArgs"); args.IsString() {
			e.Patch = patch.Read(args.Text(), e.Dir)
		} else {
			e.Patch = patch.Read(cmp.Or(text("input"), text("patch")), e.Dir)
		}
	}
}

// typed returns the text that some keys would send to a shell.
func typed(keys string) string { return strings.ReplaceAll(keys, "{enter}", "\n") }

func reachOf(tool string) hook.Reach {
	switch tool {
	case shellTool, "powershell", "write_bash", "write_powershell",
		"view", "create", "edit", "apply_patch", "str_replace_editor", "grep", "rg", "glob":
		return hook.Files
	case copilot.AgentTool, "write_agent":
		return hook.Agents
	case "web_fetch", "web_search":
		return hook.Web
	}
	if strings.Contains(tool, "-") { // SERVER-TOOL. No tool of the client's own has a hyphen.
		return hook.Servers
	}
	return hook.Inert
}
