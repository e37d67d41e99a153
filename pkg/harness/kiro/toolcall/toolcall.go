// Package toolcall adds to package kiro what only the tools that act on tool calls need: commands and edits.
package toolcall

import (
	"cmp"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/kiro"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// Client is the whole wire format.
type Client struct{ kiro.Client }

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	switch {
	case kiro.IsShell(e.Tool.Name):
		input := f.Object(p, "tool_input")
		e.Dir = paths.FromDir(e.Dir, cmp.Or(f.Text(input, "working_dir"), f.Text(input, "cwd")))
		e.Project = paths.Within(e.Project, e.Dir)
		e.Shell = &hook.Shell{Command: f.Text(input, "command")}
	case kiro.IsWrite(e.Tool.Name):
		e.Change = readChange(&f, e)
	}
	return e.Complete(), f.Err
}

func readChange(f *wire.Fields, e hook.Event) *hook.FileChange {
	input := f.Object(e.Payload, "tool_input")
	text := func(keys ...string) (value string) {
		for _, key := range keys {
			value = cmp.Or(value, f.Text(input, key))
		}
		return value
	}
	path, added := text("path", "targetFile"), text("file_text", "content", "text", "new_str", "newStr")
	if path == "" {
		return nil
	}
	c := &hook.FileChange{Path: paths.FromDir(e.Dir, path), Old: text("old_str", "oldStr"), New: added}
	c.All = input.Get("replaceAll").True() || input.Get("replace_all").True()
	// The newer engine's tools may all arrive as "write". Then only a new file has a command, and a deletion no text.
	command := text("command")
	c.Whole = c.Old == "" && (command == "create" || command == "" && (added == "" || e.Tool.Name == "fs_write"))
	if c.Old == "" && !c.Whole { // an insertion is checked as if it came at the end
		c.Hunks = []hook.Hunk{{New: added}}
	}
	return c
}

// Hosting is always false, because no command is wrapped in this client.
func (Client) Hosting() (hosting.Host, bool) { return hosting.Host{}, false }

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	dir, name, slashed := filepath.Dir(path), filepath.Base(path), filepath.ToSlash(path)
	switch {
	case dir == kiro.Dir() && (name == "config.json" || name == "config.local.json"):
		return []string{"agent", "hooks"}, true
	case strings.HasSuffix(filepath.ToSlash(dir), "/.kiro/agents") && filepath.Ext(name) == ".json":
		return []string{"hooks", "permissions", "allowedTools", "toolsSettings"}, true
	}
	return nil, dir == kiro.Dir() && name == "hooks.json" ||
		strings.Contains(slashed, "/.kiro/hooks/") || strings.HasSuffix(slashed, "/.kiro/settings/permissions.yaml")
}
