// Package grok is xAI's Grok Build. What this folder says of it comes from its documents and source, and was not
// observed.
//
// This package has what every hook needs: the events and spawns. Package toolcall adds commands and edits, setup
// registers our tools, and doctor checks them.
package grok

import (
	"cmp"
	"os"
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

// Dir returns the directory of the user's Grok settings, or "" when there is no home.
func Dir() string { return cmp.Or(os.Getenv("GROK_HOME"), paths.UnderHome(".grok")) }

// HooksFile returns our hooks file in a project, or with none the user's. It is "" when there is no home.
func HooksFile(project string) string {
	return paths.Under(cmp.Or(paths.Under(project, ".grok"), Dir()), "hooks", "downshift.json")
}

// Name implements [wire.Client].
func (Client) Name() string { return "grok" }

// Capabilities implements [hook.Wire]. Later releases can ask, but earlier ones would run the call, and no event says
// which it is.
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{Route: true, Block: true, BlockEdits: true}
}

// Sent implements [wire.Client]. Later releases repeat each key in Claude Code's spelling. VS Code has had this key too,
// but with its value in PascalCase.
func (Client) Sent(p rawjson.Object) bool {
	name := p.Get("hookEventName").Text()
	return name != "" && name == strings.ToLower(name) && p.Get("sessionId") != nil
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	e := hook.Event{Harness: c.Name(), Can: c.Capabilities(), Payload: p}
	if f.Text(p, "hookEventName") != "pre_tool_use" {
		return e.Complete(), f.Err
	}
	e.Tool.Name = f.Text(p, "toolName")
	e.Session, e.Call = f.Text(p, "sessionId"), f.Text(p, "toolUseId")
	e.Dir = f.Text(p, "cwd")
	e.Root = f.Text(p, "workspaceRoot")
	e.Project = paths.Within(e.Root, e.Dir)
	if e.Tool.Name == "spawn_subagent" && !InputIsCut(p) {
		e.Kind = hook.BeforeTool
		readSpawn(&f, &e)
	}
	return e.Complete(), f.Err
}

// InputIsCut reports whether the client has shortened a call's input before giving it to the hooks.
func InputIsCut(p rawjson.Object) bool { return p.Get("toolInputTruncated").True() }

// Encode implements [hook.Wire]. A rewrite needs no decision, and the user's rules see the call after it.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	text := rawjson.String
	var reply rawjson.Object
	switch {
	case r.Objection != nil:
		reply = reply.With("decision", text("deny")).With("reason", text(r.Objection.Reason))
	case r.Move != nil && e.Spawn != nil:
		input := e.Payload.Get("toolInput").Object().With("model", text(r.Move.Model))
		reply = wire.WithSpecific(reply, "PreToolUse", rawjson.Object{}.With("updatedInput", input.Value()))
	}
	return reply.Value()
}

// Imported implements [wire.Importer]. The client also runs the hooks of Claude Code and Cursor, which it looks for in
// the home directory whatever their variables say.
func (c Client) Imported(p rawjson.Object, registeredFor string) (hookline.Lineup, bool) {
	root := cmp.Or(p.Get("workspaceRoot").Text(), p.Get("cwd").Text())
	claude := imported.Of(imported.ClaudeCode, root, ".claude", "settings.json")
	if !ReadSettings("").enabled("GROK_CLAUDE_HOOKS_ENABLED", "compat.claude.hooks", true) {
		claude.User, claude.Project = "", ""
	}
	own := imported.Files{Harness: c.Name(), User: HooksFile(""), Project: HooksFile(root)}
	return imported.Lineup(registeredFor, own, claude, imported.Of("cursor", root, ".cursor", "hooks.json"))
}
