package copilot

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"time"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// A hook that is registered under one of Claude Code's event names gets other keys and other names of tools. A tool's
// arguments are the same, and so are the replies that the client takes.

// eventName is what the client and Claude Code call an event.
type eventName struct{ own, claude string }

var eventNames = map[hook.Kind]eventName{
	hook.BeforeTool:       {"preToolUse", "PreToolUse"},
	hook.AfterTool:        {"postToolUse", "PostToolUse"},
	hook.SubagentStop:     {"subagentStop", "SubagentStop"},
	hook.Prompt:           {"userPromptSubmitted", "UserPromptSubmit"},
	hook.SessionStart:     {"sessionStart", "SessionStart"},
	hook.SessionEnd:       {"sessionEnd", "SessionEnd"},
	hook.BeforeCompaction: {"preCompact", "PreCompact"},
}

var failureNames = eventName{"postToolUseFailure", "PostToolUseFailure"}

// claudeTools has Claude Code's name for each tool that the client renames.
var claudeTools = map[string]string{
	"bash": "Bash", "powershell": "Bash", "task": "Agent", "view": "Read", "create": "Write", "edit": "Edit", "apply_patch": "Edit",
	"grep": "Grep", "rg": "Grep", "glob": "Glob", "web_fetch": "WebFetch",
}

func claudeToolName(tool string) string { return cmp.Or(claudeTools[tool], tool) }

// ownToolName undoes [claudeToolName].
func ownToolName(tool string, args rawjson.Value) string {
	switch {
	case tool == "Edit" && argsObject(args).Get("path") == nil:
		return "apply_patch"
	case tool == "Bash" && runtime.GOOS == "windows":
		return "powershell"
	case tool == "Bash" || tool == "Edit" || tool == "Grep":
		return strings.ToLower(tool)
	}
	for own, claude := range claudeTools {
		if claude == tool {
			return own
		}
	}
	return tool
}

// inOwnFormat returns a payload as a hook under the client's own event name gets it.
func inOwnFormat(p rawjson.Object) rawjson.Object {
	if !InClaudeFormat(p) {
		return p
	}
	sent, _ := time.Parse(time.RFC3339, p.Get("timestamp").Text())
	own := inCamelCase(p).With("timestamp", fmt.Append(nil, sent.UnixMilli()))
	if tool := p.Get("tool_name").Text(); tool != "" {
		own = own.With("toolName", rawjson.String(ownToolName(tool, p.Get("tool_input"))))
	}
	if result := p.Get("tool_result"); result.IsObject() {
		own = own.With("toolResult", inCamelCase(result.Object()).Value())
	}
	return own
}

// inCamelCase returns an object with the client's own keys. Those that a chain of ours has added stay as they are.
func inCamelCase(o rawjson.Object) (renamed rawjson.Object) {
	irregular := map[string]string{
		"tool_input": "toolArgs", "last_assistant_message": "response", hook.OfKey: hook.OfKey, wire.ChainedKey: wire.ChainedKey,
	}
	for _, member := range o {
		name := member.Key.Text()
		words := strings.Split(name, "_")
		key := words[0]
		for _, word := range words[1:] {
			if word != "" {
				key += strings.ToUpper(word[:1]) + word[1:]
			}
		}
		if name != "hook_event_name" {
			renamed = renamed.With(cmp.Or(irregular[name], key), member.Value)
		}
	}
	return renamed
}
