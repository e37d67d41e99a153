// Package claude is Claude Code, Anthropic's client. What this folder says of it was observed on 2.1.358.
//
// This package has what every hook needs: the events, the settings and spawns. Package toolcall adds commands, edits
// and results, transcript reads usage, setup registers our tools, and doctor checks them.
//
// Our mods speak the same format as the client's command hooks, with [wire.ModKey] for what only a mod can see.
package claude

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// kinds has the client's events, and then those that only our mods send.
var kinds = []struct {
	name string
	kind hook.Kind
}{
	{"PreToolUse", hook.BeforeTool},
	{"PostToolUse", hook.AfterTool},
	{"PostToolUseFailure", hook.AfterTool},
	{"SubagentStop", hook.SubagentStop},
	{"SessionStart", hook.SessionStart},
	{"SessionEnd", hook.SessionEnd},
	{"PreCompact", hook.BeforeCompaction},
	{"UserPromptSubmit", hook.Prompt},
	{"tool.call", hook.ToolCalled},
	{"tool.run", hook.ToolRuns},
	{"session.append", hook.Context},
	{"turn.step", hook.ChildStep},
}

// Name implements [wire.Client].
func (Client) Name() string { return "claude-code" }

// Capabilities implements [hook.Wire].
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{
		Route: true, Effort: true, Usage: true, Wrap: true, Replace: true, Ping: true,
		HideResults: true, HidePrompts: true, Restore: true, Block: true, BlockEdits: true, Ask: true,
	}
}

// Sent implements [wire.Client]. Other clients copy the format, but add keys of their own or spell the event in camelCase.
func (Client) Sent(p rawjson.Object) bool {
	name := p.Get("hook_event_name").Text()
	camelCase := name != "" && name[0] >= 'a' && !strings.Contains(name, ".") // the events of our mods have a dot
	if p.Get("hook_event_name") == nil || camelCase {
		return false
	}
	has := func(key string) bool { return p.Get(key) != nil }
	// Codex adds turn_id, and Copilot and Gemini CLI add timestamp. A later Claude Code might add them too, but it would
	// keep its prompt_id.
	return !has("cursor_version") && !has("hookEventName") && (has("prompt_id") || !has("turn_id") && !has("timestamp"))
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	mod, mode := p.Get(wire.ModKey).Object(), f.Text(p, "permission_mode")
	e := hook.Event{
		Harness:  c.Name(),
		Can:      c.Capabilities(),
		Bridged:  mod != nil,
		Reviewed: mode == "auto" || mode == "plan",
		Session:  f.Text(p, "session_id"),
		Agent:    f.Text(p, "agent_id"),
		Call:     f.Text(p, "tool_use_id"),
		Opening:  mod.Get("opening").True(),
		Quiet:    mod.Get("quiet").True(),
		Cause:    hook.Cause(cmp.Or(p.Get("source").Text(), p.Get("reason").Text())),
		Dir:      f.Text(p, "cwd"),
		Model:    f.Text(p, "model"),
		Tool:     hook.Tool{Name: f.Text(p, "tool_name")},
		Payload:  p,
	}
	name := f.Text(p, "hook_event_name")
	for _, k := range kinds {
		if k.name == name {
			e.Kind = k.kind
		}
	}
	e.Owner = clientProcess(e.Bridged)
	e.Root = os.Getenv("CLAUDE_PROJECT_DIR")
	e.Project = paths.Within(e.Root, e.Dir)
	e.Effort, _ = catalog.ParseEffort(f.Object(p, "effort").Get("level").Text())
	e.Claimed = func(binary string) bool { return claimedByMod(e, binary) }

	switch {
	case e.Tool.Name == "Agent" || e.Tool.Name == "Task":
		e.Spawn = readSpawn(&f, e)
	case e.Kind == hook.ChildStep:
		e.Step = readStep(mod, e.Dir)
	case e.Kind == hook.SubagentStop:
		e.Spending = transcript.OfChild(p.Get("agent_transcript_path").Text(), e.Agent)
	case e.Kind == hook.SessionEnd:
		e.Spending = transcript.OfSession(p.Get("transcript_path").Text())
	}
	return e.Complete(), f.Err
}

// clientProcess returns the client's process id. A mod starts us directly, and a command hook through a shell.
func clientProcess(fromMod bool) int {
	if fromMod {
		return os.Getppid()
	}
	pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	return pid
}
