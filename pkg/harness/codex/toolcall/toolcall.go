// Package toolcall adds to package codex what only the tools that act on tool calls need: commands and
// their rules, patches and results.
package toolcall

import (
	"runtime"
	"strings"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/internal/patch"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the whole wire format.
type Client struct{ codex.Client }

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	e.Tool = toolOf(e.Tool.Name)
	e.Texts = func() []hook.Text { return texts.In(e, structure).Read(cutsIn) }
	switch e.Tool.Name {
	case "apply_patch":
		e.Patch = patch.Read(f.Text(f.Object(p, "tool_input"), "command"), e.Dir)
	case "Bash":
		command := f.Text(f.Object(p, "tool_input"), "command")
		e.Patch = shellPatch(command, e.Dir)
		if e.Patch == nil {
			e.Shell = readShell(e, command)
		}
		if e.Shell != nil && runtime.GOOS == "windows" {
			e.PowerShell = command
		}
	}
	return e, f.Err
}

// Encode implements [hook.Wire].
func (c Client) Encode(e hook.Event, r hook.Reply) []byte {
	if r.Objection == nil && e.Kind == hook.AfterTool && r.Texts != nil {
		return codex.WithNotice(codex.Block(hiddenResult(e, r)), r.Notice)
	}
	if r.Objection == nil && e.Kind == hook.BeforeTool && r.Command != "" {
		input := e.Payload.Get("tool_input").Object().With("command", rawjson.String(r.Command))
		return codex.WithNotice(codex.Rewrite(input), r.Notice)
	}
	return c.Client.Encode(e, r)
}

// toolOf goes by a suffix for the agent tools, whose namespace is joined to their name: "collaborationspawn_agent".
func toolOf(name string) hook.Tool {
	t := hook.Tool{Name: name}
	switch {
	case name == "Bash" || name == "apply_patch":
		t.Reach = hook.Files
	case strings.HasPrefix(name, "mcp__"):
		t.Reach = hook.Servers
	case strings.HasSuffix(name, "_agent"):
		t.Reach = hook.Agents
	}
	return t
}
