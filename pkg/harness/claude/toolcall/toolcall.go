// Package toolcall adds to package claude what only the tools that act on tool calls need: commands and
// their rules, edits, results and texts.
package toolcall

import (
	"os"
	"strings"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the whole wire format.
type Client struct{ claude.Client }

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	e.Tool = toolOf(e.Tool.Name)
	if p.Get(wire.ModKey).Object().Get("cannot_restore").True() {
		e.Can.Restore = false
	}
	if e.Kind == hook.AfterTool && ignoresReplacement(e) {
		e.Can.Replace, e.Can.HideResults = false, false
	}
	switch e.Tool.Name {
	case "Bash":
		e.Shell = readShell(&f, e)
	case "PowerShell":
		e.PowerShell = f.Text(f.Object(p, "tool_input"), "command")
	case "Write", "Edit":
		e.Change = readChange(&f, e)
	}
	e.Texts = func() []hook.Text { return readTexts(e) }
	e.Result = func() *hook.Result { return readResult(e) }
	e.FailureSize = func() int { return len(p.Get("error").Text()) }
	e.CanRun = func(command string) bool { return canRun(e, command) }
	return e, f.Err
}

// ignoresReplacement reports whether a result comes from a client that is too old to let a hook replace it. Such a client
// does not give its version. It is known by lacking all that later ones send: AI_AGENT, which has the version, and two
// fields. The fields count too because a repository can set variables, and must not turn redaction off.
func ignoresReplacement(e hook.Event) bool {
	startedByClient := os.Getenv("CLAUDE_CODE_ENTRYPOINT") != "" && !e.Bridged
	hasLaterField := e.Payload.Get("duration_ms") != nil || e.Payload.Get("prompt_id") != nil
	return startedByClient && !hasLaterField && os.Getenv("AI_AGENT") == ""
}

func toolOf(name string) hook.Tool {
	t := hook.Tool{Name: name}
	switch name {
	case "Bash", "PowerShell", "Monitor", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Grep", "Glob":
		t.Reach = hook.Files
	case "Agent", "Task", "SendMessage":
		t.Reach = hook.Agents
	case "WebFetch", "WebSearch":
		t.Reach = hook.Web
	default:
		if strings.HasPrefix(name, "mcp__") {
			t.Reach = hook.Servers
		}
	}
	return t
}

func readChange(f *wire.Fields, e hook.Event) *hook.FileChange {
	input := f.Object(e.Payload, "tool_input")
	c := &hook.FileChange{Path: paths.FromDir(e.Dir, f.Text(input, "file_path")), Whole: e.Tool.Name == "Write"}
	if c.Whole {
		c.New = f.Text(input, "content")
	} else {
		c.Old, c.New = f.Text(input, "old_string"), f.Text(input, "new_string")
		c.All = input.Get("replace_all").True()
	}
	return c
}
