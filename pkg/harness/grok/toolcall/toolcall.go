// Package toolcall adds to package grok what only the tools that act on tool calls need: commands and edits.
package toolcall

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/grok"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// Client is the whole wire format.
type Client struct{ grok.Client }

// Decode implements [hook.Wire]. A hook that is registered as Cursor's may be given any tool. The event of
// one that is no command, edit or spawn keeps the kind hook.Other.
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	isShell := slices.Contains([]string{"run_terminal_command", "run_terminal_cmd", "monitor"}, e.Tool.Name)
	isEdit := e.Tool.Name == "search_replace" || e.Tool.Name == "write"
	if !isShell && !isEdit {
		return e, err
	}
	e.Kind = hook.BeforeTool
	if grok.InputIsCut(p) {
		return e, errors.New("the client cut this call's input short for its hooks; make it in smaller steps")
	}
	f := wire.Fields{Err: err}
	if isShell {
		e.Shell = &hook.Shell{Command: f.Text(f.Object(p, "toolInput"), "command")}
	} else {
		e.Change = readChange(&f, e)
	}
	return e.Complete(), f.Err
}

// readChange reads an edit, in which an empty old_string replaces the whole file.
func readChange(f *wire.Fields, e hook.Event) *hook.FileChange {
	input := f.Object(e.Payload, "toolInput")
	path, all := f.Text(input, "file_path"), input.Get("replace_all")
	if path == "" {
		return nil
	}
	c := &hook.FileChange{Path: paths.FromDir(e.Dir, path), Old: f.Text(input, "old_string"), All: all.True() || wire.Truthy(all.Text())}
	c.Whole = c.Old == ""
	c.New = cmp.Or(f.Text(input, "new_string"), f.Text(input, "content"))
	return c
}

// Hosting is always false, because no command is wrapped in this client.
func (Client) Hosting() (hosting.Host, bool) { return hosting.Host{}, false }

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	own := func(dir string) bool {
		return filepath.Base(dir) == ".grok" || dir == filepath.Clean(grok.Dir()) || dir == grok.SystemDir
	}
	switch {
	case !own(dir):
		return nil, filepath.Base(dir) == "hooks" && own(filepath.Dir(dir))
	case name == "config.toml":
		return []string{"permission", "hooks", "compat", "sandbox", "folder_trust", "plugins", "ui"}, true
	}
	return nil, slices.Contains([]string{"managed_config.toml", "requirements.toml", "sandbox.toml", "trusted_folders.toml"}, name)
}
