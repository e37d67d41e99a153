// Package kiro is KiroCrew, the gateway that runs Kiro's agents. What this folder says of it comes from its documents
// and source, and was not observed. It reads no reply: a hook can only refuse a call, by its exit code.
//
// This package has what every hook needs: the events and spawns. Package toolcall adds commands and edits, setup
// registers our tools, and doctor checks them.
package kiro

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// SpawnTool starts subagents.
const SpawnTool = "@kirocrew-core/spawn_run"

// Dir returns the directory of the user's KiroCrew settings, or "" when there is no home.
func Dir() string {
	if dir := os.Getenv("KIROCREW_HOME"); dir != "" {
		return paths.FromDir("", dir)
	}
	return paths.UnderHome(".kiro", "crew")
}

// Name implements [wire.Client].
func (Client) Name() string { return "kirocrew" }

// Capabilities implements [hook.Wire].
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{Route: true, Block: true, BlockEdits: true}
}

// Sent implements [wire.Client]. Its hooks take no arguments, so this is the only way to know it.
func (Client) Sent(p rawjson.Object) bool {
	for _, key := range []string{"cursor_version", "conversation_id", "timestamp", "transcript_path", wire.ModKey} {
		if p.Get(key) != nil {
			return false
		}
	}
	tool := p.Get("tool_name").Text()
	switch p.Get("hook_event_name").Text() {
	case "agentSpawn", "userPromptSubmit", "preToolUse", "postToolUse", "stop":
		return true
	case "PreToolUse", "PostToolUse": // the newer engine spells events as Claude Code does, but not tools
		return IsShell(tool) || IsWrite(tool) || isSpawn(tool) || strings.HasPrefix(tool, "@")
	}
	return false
}

// IsShell reports whether a tool runs a command. Each of the client's three engines has its own names for the tools.
func IsShell(tool string) bool { return tool == "execute_bash" || tool == "shell" }

func isSpawn(tool string) bool { return tool == SpawnTool || tool == "spawn_run" }

// IsWrite reports whether a tool changes a file.
func IsWrite(tool string) bool {
	return slices.Contains([]string{"fs_write", "write", "str_replace", "fs_append", "delete_file"}, tool)
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	e := hook.Event{Harness: c.Name(), Can: c.Capabilities(), Payload: p}
	if !strings.EqualFold(f.Text(p, "hook_event_name"), "preToolUse") {
		return e.Complete(), f.Err
	}
	e.Kind = hook.BeforeTool
	e.Tool.Name = f.Text(p, "tool_name")
	e.Session = cmp.Or(f.Text(p, "session_key"), f.Text(p, "session_id"))
	e.Dir = f.Text(p, "cwd")
	e.Root, e.Project = e.Dir, e.Dir
	if isSpawn(e.Tool.Name) {
		readSpawn(&f, &e)
	}
	return e.Complete(), f.Err
}

// Encode implements [hook.Wire]. For some events the client would add a hook's output to the conversation.
func (Client) Encode(hook.Event, hook.Reply) []byte { return nil }

// Track implements [hook.Tracker]. It notes that the retry of a refused spawn has reached ds-route.
func (Client) Track(binary string, e hook.Event) {
	if e.Spawn != nil && binary == tools.Route.Binary() {
		retryOf(e).noteArrival(jsonfile.At(e.Payload, "tool_input", "model").Text())
	}
}

// Refusal implements [hook.Refuser]. A hook cannot change a call here, so a move is a refusal that asks for the call
// again with another model. That refusal is written down, so that the retry is known when it comes.
func (Client) Refusal(e hook.Event, r hook.Reply) string {
	if r.Objection != nil {
		return r.Objection.Reason
	}
	if r.Move == nil || e.Spawn == nil {
		return ""
	}
	if err := retryOf(e).expect(r.Move.Model); err != nil {
		return "" // its retry would be refused again
	}
	return `ds-route: nothing was started. Send the same spawn_run call again with "model": "` + r.Move.Model +
		`", which suits this task. If that model is not available, send the call as it was. It will not be stopped again.`
}
