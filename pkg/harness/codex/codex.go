// Package codex is OpenAI's Codex. What this folder says of it was observed on 0.177.3.
//
// This package has what every hook needs: the events, the settings and spawns. Package toolcall adds commands, patches
// and results, transcript reads a session's records, setup registers our tools, and doctor checks them.
package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/codex/transcript"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// Name implements [wire.Client].
func (Client) Name() string { return "codex" }

// Capabilities implements [hook.Wire]. A result can be withheld, but the model then meets an error. Nothing is
// restored, because a rewritten command is what the rules judge and what a refusal quotes to the model.
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{
		Route: true, Effort: true, Usage: true, Wrap: true, HideResults: true, HidePrompts: true, Block: true, BlockEdits: true,
	}
}

// Sent implements [wire.Client]. An event outside a turn has no turn_id. It then differs from Claude Code's only
// in its transcript, which is null or has a name of Codex's kind.
func (Client) Sent(p rawjson.Object) bool {
	if p.Get("hook_event_name") == nil || p.Get("cursor_version") != nil || p.Get("timestamp") != nil {
		return false
	}
	path := p.Get("transcript_path")
	return p.Get("turn_id") != nil || string(path) == "null" || strings.HasPrefix(filepath.Base(path.Text()), "rollout-")
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	e := hook.Event{
		Kind:    kindOf(f.Text(p, "hook_event_name")),
		Harness: c.Name(),
		Can:     c.Capabilities(),
		Session: f.Text(p, "session_id"),
		Agent:   f.Text(p, "agent_id"),
		Call:    f.Text(p, "tool_use_id"),
		Cause:   hook.Cause(cmp.Or(p.Get("source").Text(), p.Get("reason").Text())),
		Dir:     f.Text(p, "cwd"),
		Model:   f.Text(p, "model"),
		Tool:    hook.Tool{Name: f.Text(p, "tool_name")},
		Payload: p,
	}
	// "cwd" is the command's own directory. The hook runs in the session's.
	e.Root, _ = os.Getwd()
	e.Project = paths.Within(e.Root, e.Dir)

	switch {
	// The agent tools have their namespace joined to their name, as in "collaborationspawn_agent".
	case strings.HasSuffix(e.Tool.Name, "spawn_agent") && !strings.HasPrefix(e.Tool.Name, "mcp__"):
		readSpawn(&f, &e)
	case e.Kind == hook.SubagentStop:
		e.Spending = transcript.OfChild(p.Get("agent_transcript_path").Text())
	case e.Kind == hook.SessionEnd:
		e.Spending = transcript.OfSession(p.Get("transcript_path").Text(), e.Session)
	}
	return e.Complete(), f.Err
}

func kindOf(event string) hook.Kind {
	switch event {
	case "PreToolUse":
		return hook.BeforeTool
	case "PostToolUse":
		return hook.AfterTool
	case "SubagentStop":
		return hook.SubagentStop
	case "SessionStart":
		return hook.SessionStart
	case "SessionEnd":
		return hook.SessionEnd
	case "UserPromptSubmit":
		return hook.Prompt
	}
	return hook.Other
}
