// Package toolcall adds to package cursor what only the tools that act on tool calls need: commands and edits.
package toolcall

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/cursor"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// Client is the whole wire format.
type Client struct{ cursor.Client }

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	switch e.Tool.Name {
	case "Shell":
		input := f.Object(p, "tool_input")
		e.Dir = paths.FromDir(e.Dir, cmp.Or(f.Text(input, "working_directory"), f.Text(input, "cwd")))
		e.Root = cursor.Root(p)
		e.Project = paths.Within(e.Root, e.Dir)
		e.Shell = &hook.Shell{Command: f.Text(input, "command")}
	case "Write", "Delete":
		e.Change = readChange(&f, e)
	}
	return e.Complete(), f.Err
}

// readChange takes each spelling that is reported, as the tools' inputs are not documented. A deletion has no text.
func readChange(f *wire.Fields, e hook.Event) *hook.FileChange {
	input := f.Object(e.Payload, "tool_input")
	path := cmp.Or(f.Text(input, "file_path"), f.Text(input, "path"))
	if path == "" {
		return nil
	}
	c := &hook.FileChange{Path: paths.FromDir(e.Dir, path), Old: f.Text(input, "old_string"), All: input.Get("replace_all").True()}
	c.Whole = c.Old == ""
	c.New = cmp.Or(f.Text(input, "new_string"), f.Text(input, "content"), f.Text(input, "contents"))
	return c
}

// Hosting is always false, because no command is wrapped in this client.
func (Client) Hosting() (hosting.Host, bool) { return hosting.Host{}, false }

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	if filepath.Base(filepath.Dir(path)) != ".cursor" {
		return nil, strings.Contains(filepath.ToSlash(path), "/.cursor/hooks/")
	}
	name := filepath.Base(path)
	if name == "cli-config.json" {
		return []string{"permissions", "approvalMode", "sandbox"}, true
	}
	return nil, slices.Contains([]string{"hooks.json", "permissions.json", "sandbox.json", "cli.json"}, name)
}
