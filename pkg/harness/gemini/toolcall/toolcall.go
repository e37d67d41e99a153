// Package toolcall adds to package gemini what only the tools that act on tool calls need: commands and
// their rules, edits and results.
package toolcall

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the whole wire format.
type Client struct{ gemini.Client }

// The client's tools that run a command and read a file.
const (
	shellTool = "run_shell_command"
	readTool  = "read_file"
)

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	switch p.Get("hook_event_name").Text() {
	case "SessionStart":
		e.Owner = findProcess().pid
	case "BeforeTool":
		readCall(&f, &e)
		e.Texts = func() []hook.Text { return texts.Walk(p.Get("tool_input").MapStrings).Read(uncut) }
		e.Attended = e.Shell != nil && attended(p, e.Shell.Command)
	case "AfterTool":
		if standInRead(p) != "" { // its text has been through the chain already
			e.Kind = hook.Other
			break
		}
		e.Owner = findProcess().pid
		readCall(&f, &e)
		readResult(&e)
	}
	return e.Complete(), f.Err
}

func uncut(hook.Text) []int { return nil }

// Track implements [hook.Tracker]. It removes a stand-in once the client has read it.
func (c Client) Track(binary string, e hook.Event) {
	c.Client.Track(binary, e)
	if path := standInRead(e.Payload); path != "" && e.Payload.Get("hook_event_name").Text() == "AfterTool" {
		_ = os.Remove(path)
	}
}

// readCall reads what the events before and after a tool have in common.
func readCall(f *wire.Fields, e *hook.Event) {
	input := f.Object(e.Payload, "tool_input")
	switch e.Tool.Name {
	case shellTool:
		e.Tool.Reach = hook.Files
		e.Shell = &hook.Shell{Command: f.Text(input, "command"), Background: input.Get("is_background").True()}
		if runtime.GOOS == "windows" {
			e.PowerShell = e.Shell.Command
		}
		if dir := f.Text(input, "dir_path"); dir != "" {
			e.Dir = resolvePath(e.Dir, dir)
			e.Project = paths.Within(e.Project, e.Dir)
		}
	case "write_file":
		e.Tool.Reach = hook.Files
		e.Change = &hook.FileChange{Path: resolvePath(e.Dir, f.Text(input, "file_path")), Whole: true, New: f.Text(input, "content")}
	case "replace":
		e.Tool.Reach = hook.Files
		e.Change = &hook.FileChange{
			Path: resolvePath(e.Dir, f.Text(input, "file_path")),
			Old:  f.Text(input, "old_string"), New: f.Text(input, "new_string"), All: input.Get("allow_multiple").True(),
		}
	case readTool, "read_many_files", "grep_search", "glob", "list_directory":
		e.Tool.Reach = hook.Files
	case gemini.AgentTool:
		e.Tool.Reach = hook.Agents
	case "web_fetch", "google_web_search":
		e.Tool.Reach = hook.Web
	default:
		if strings.HasPrefix(e.Tool.Name, "mcp_") || e.Payload.Get("mcp_context").IsObject() {
			e.Tool.Reach = hook.Servers
		}
	}
}

// resolvePath resolves a tool's path. The client drops an "@" that a model has copied from a mention of the file.
func resolvePath(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "@"); ok {
		first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
		if _, err := os.Lstat(filepath.Join(dir, first)); err != nil {
			return filepath.Join(dir, rest)
		}
	}
	return paths.InDir(dir, path)
}
