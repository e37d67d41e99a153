// Package cursor is the Cursor editor and its CLI. What this folder says of it is documented or reported, and was not
// observed.
//
// This package has what every hook needs: the events and spawns. Package toolcall adds commands and edits, setup
// registers our tools, and doctor checks them.
package cursor

import (
	"cmp"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/internal/imported"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// HooksFile returns the hooks file of a project, or with none the user's. It is "" when there is no home.
func HooksFile(project string) string {
	return paths.Under(cmp.Or(project, paths.UnderHome()), ".cursor", "hooks.json")
}

// Name implements [wire.Client].
func (Client) Name() string { return "cursor" }

// Capabilities implements [hook.Wire]. preToolUse accepts "ask", but then runs the call.
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{Route: true, Block: true, BlockEdits: true}
}

// Sent implements [wire.Client].
func (Client) Sent(p rawjson.Object) bool {
	return p.Get("cursor_version") != nil || p.Get("conversation_id") != nil && p.Get("workspace_roots") != nil
}

// Decode implements [hook.Wire]. Every event but preToolUse is Other: beforeShellExecution repeats one of its calls.
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	e := hook.Event{Harness: c.Name(), Can: c.Capabilities(), Payload: p}
	if !strings.EqualFold(f.Text(p, "hook_event_name"), "preToolUse") {
		return e.Complete(), f.Err
	}
	root := Root(p)
	e.Kind, e.Tool.Name = hook.BeforeTool, f.Text(p, "tool_name")
	e.Session, e.Call = f.Text(p, "conversation_id"), f.Text(p, "tool_use_id")
	e.Model = cmp.Or(f.Text(p, "model_id"), f.Text(p, "model"))
	e.Dir = cmp.Or(f.Text(p, "cwd"), root)
	e.Root = root
	e.Project = paths.Within(e.Root, e.Dir)
	if e.Tool.Name == "Task" {
		e.Spawn = readSpawn(&f, e, cmp.Or(root, e.Dir))
	}
	return e.Complete(), f.Err
}

// Root returns the workspace's folder that has the call's directory in it, or else its first.
func Root(p rawjson.Object) (root string) {
	dir := p.Get("cwd").Text()
	for value := range p.Get("workspace_roots").Elements() {
		folder := value.Text()
		if filepath.VolumeName(strings.TrimPrefix(folder, "/")) != "" { // Windows folders come as /c:/work
			folder = strings.TrimPrefix(folder, "/")
		}
		if root == "" || dir != "" && paths.Within(folder, dir) == dir {
			root = folder
		}
	}
	return root
}

// Encode implements [hook.Wire]. It never answers "allow", which may skip an approval, and never nothing, which is
// reported to block the call.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	text := rawjson.String
	var reply rawjson.Object
	switch {
	case r.Objection != nil:
		reason := text(r.Objection.Reason)
		reply = reply.With("permission", text("deny")).With("user_message", reason).With("agent_message", reason)
	case r.Move != nil && e.Spawn != nil:
		reply = reply.With("updated_input", e.Payload.Get("tool_input").Object().With("model", text(r.Move.Model)).Value())
	}
	return reply.Value()
}

// Imported implements [wire.Importer]. The client also runs Claude Code's hooks, which it looks for in the home
// directory whatever CLAUDE_CONFIG_DIR says.
func (c Client) Imported(p rawjson.Object, registeredFor string) (hookline.Lineup, bool) {
	root := Root(p)
	own := imported.Files{Harness: c.Name(), User: HooksFile(""), Project: HooksFile(root)}
	return imported.Lineup(registeredFor, own, imported.Of(imported.ClaudeCode, root, ".claude", "settings.json"))
}
