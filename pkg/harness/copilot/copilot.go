// Package copilot is GitHub Copilot CLI. What this folder says of it was observed on 1.0.102. Its events have no name,
// no call id and no model.
//
// This package has what every hook needs: the events and spawns. Package toolcall adds commands, edits and results,
// transcript reads a session's log, setup registers our tools, and doctor checks them.
package copilot

import (
	"cmp"
	"os"
	"path/filepath"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// AgentTool starts a subagent.
const AgentTool = "task"

// Dir returns the user's folder of the client, or "".
func Dir() string { return cmp.Or(os.Getenv("COPILOT_HOME"), paths.UnderHome(".copilot")) }

// Name implements [wire.Client].
func (Client) Name() string { return "copilot-cli" }

// Capabilities implements [hook.Wire].
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{
		Route: true, Effort: true, Usage: true, Replace: true, HideResults: true, HidePrompts: true, Block: true, BlockEdits: true,
	}
}

// Sent implements [wire.Client].
func (Client) Sent(p rawjson.Object) bool {
	named := p.Get("hook_event_name") != nil || p.Get("hookEventName") != nil
	return InClaudeFormat(p) || !named && p.Get("sessionId").IsString() && p.Get("timestamp").Int() > 0
}

// InClaudeFormat reports whether the client sent a payload to a hook that is registered under one of Claude Code's event
// names, as those in a project's .claude/settings.json are. Other clients that add a timestamp name their transcript
// in every event, give a call an id, or send the event's name in both spellings.
func InClaudeFormat(p rawjson.Object) bool {
	if !p.Get("hook_event_name").IsString() || !p.Get("timestamp").IsString() || !p.Get("session_id").IsString() {
		return false
	}
	if p.Get("prompt_id") != nil || p.Get("tool_use_id") != nil || p.Get("hookEventName") != nil {
		return false
	}
	path := p.Get("transcript_path")
	return path == nil || filepath.Base(path.Text()) == "events.jsonl"
}

// Decode implements [hook.Wire]. Before a spawn it waits for the session's log, which only ds-route needs.
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.ReadEvent(p)
	if err == nil && e.Spawn != nil {
		placeSpawn(&e)
	}
	return e, err
}

// ReadEvent decodes what every tool needs. It tells the events apart by their keys. The event's Payload is in the
// client's own format.
func (c Client) ReadEvent(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	p = inOwnFormat(p)
	if args := argsObject(p.Get("toolArgs")); args != nil {
		p = p.With("toolArgs", args.Value())
	}
	e := hook.Event{Harness: c.Name(), Can: c.Capabilities(), Payload: p}
	e.Session, e.Agent, e.Dir = sessionOf(p), f.Text(p, "agentId"), f.Text(p, "cwd")
	e.Root, e.Project = e.Dir, e.Dir
	e.Kind, e.Tool.Name = kindOf(p), f.Text(p, "toolName")
	switch e.Kind {
	case hook.BeforeTool:
		if e.Tool.Name == AgentTool {
			e.Spawn = readSpawn(&f, p)
		}
	case hook.SubagentStop, hook.SessionEnd:
		e.Spending = spending(e)
	case hook.SessionStart:
		e.Cause = hook.Cause(p.Get("source").Text())
	case hook.Prompt:
		prompt := f.Text(p, "prompt")
		e.Texts = func() []hook.Text { return []hook.Text{{Name: "prompt", Value: prompt}} }
	}
	return e.Complete(), f.Err
}

// argsObject returns a call's arguments, or nil for a patch. They may be JSON inside a string, as the client's documents have them.
func argsObject(args rawjson.Value) rawjson.Object {
	if args.IsString() {
		args, _ = rawjson.Parse([]byte(args.Text()))
	}
	return args.Object()
}

func kindOf(p rawjson.Object) hook.Kind {
	has := func(key string) bool { return p.Get(key) != nil }
	switch {
	case has("hookName"): // permissionRequest, which repeats a call
		return hook.Other
	case p.Get("timestamp").IsString() && (has("hook_event_name") || has("hookEventName")):
		return hook.Other // VS Code is reported to run this client's hooks, and is not known to take their replies.
	case has("toolName") && (has("toolResult") || has("error")):
		return hook.AfterTool
	case has("toolName"):
		return hook.BeforeTool
	case has("agentName") && has("stopReason"):
		return hook.SubagentStop
	case has("prompt") && !has("transformedPrompt"):
		return hook.Prompt
	case has("source"):
		return hook.SessionStart
	case has("reason"):
		return hook.SessionEnd
	case has("trigger"):
		return hook.BeforeCompaction
	}
	return hook.Other
}

// Encode implements [hook.Wire]. It never answers "allow", which would skip the user's approval.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	var reply rawjson.Object
	if args := movedArgs(e, r); args != nil {
		reply = reply.With("modifiedArgs", args.Value())
	}
	return reply.Value()
}
