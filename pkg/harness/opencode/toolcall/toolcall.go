// Package toolcall adds to package opencode what only the tools that act on tool calls need: commands and
// their rules, edits, results and texts.
package toolcall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/patch"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/replies"
	"downshift/pkg/harness/opencode"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// Client is the whole wire format.
type Client struct{ opencode.Client }

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	e, err := c.Client.Decode(p)
	f := wire.Fields{Err: err}
	e.Tool = toolOf(e.Tool.Name)
	args := f.Object(p.Get("output").Object(), "args")
	if e.Kind == hook.AfterTool {
		args = f.Object(p.Get("input").Object(), "args")
	}
	rules := ruleList{jsonfile.At(p, opencode.FactsKey, "rules")}
	switch e.Tool.Name {
	case "bash":
		e.Dir = paths.InDir(e.Dir, f.Text(args, "workdir"))
		e.Project = paths.Within(e.Project, e.Dir)
		e.Shell = &hook.Shell{Command: f.Text(args, "command"), Rules: func() hook.Rules { return rules }}
	case "write":
		e.Change = &hook.FileChange{Path: paths.InDir(e.Dir, f.Text(args, "filePath")), Whole: true, New: f.Text(args, "content")}
	case "edit":
		e.Change = &hook.FileChange{
			Path: paths.InDir(e.Dir, f.Text(args, "filePath")),
			Old:  f.Text(args, "oldString"), New: f.Text(args, "newString"), All: args.Get("replaceAll").True(),
		}
	case "apply_patch":
		e.Patch = patch.Read(f.Text(args, "patchText"), e.Dir)
	}
	e.Texts = func() []hook.Text { return textsOf(e).Read(func(t hook.Text) []int { return cutsIn(t.Value) }) }
	e.Result = func() *hook.Result { return readResult(e, args) }
	e.CanRun = func(command string) bool { return rules.known() && rules.Object(command) == nil }
	return e, f.Err
}

func toolOf(name string) hook.Tool {
	t := hook.Tool{Name: name}
	switch name {
	case "bash", "read", "write", "edit", "apply_patch", "grep", "glob", "lsp":
		t.Reach = hook.Files
	case "task":
		t.Reach = hook.Agents
	case "webfetch", "websearch":
		t.Reach = hook.Web
	case "", "todowrite", "question", "skill", "plan_enter", "plan_exit", "invalid":
		t.Reach = hook.Inert
	default: // an MCP tool is named SERVER_TOOL, and a plugin's tool cannot be told from one
		t.Reach = hook.Servers
	}
	return t
}

// Encode implements [hook.Wire]. The plugin reads "output", which is the hook's second argument as it should be.
func (c Client) Encode(e hook.Event, r hook.Reply) []byte {
	output := changedOutput(e, r)
	if r.Objection != nil || output == nil {
		return c.Client.Encode(e, r)
	}
	return opencode.WithMessages(rawjson.Object{}.With("output", output.Value()), r)
}

// changedOutput returns the hook's second argument with a reply's change, or nil.
func changedOutput(e hook.Event, r hook.Reply) rawjson.Object {
	switch {
	case r.Command != "":
		output := e.Payload.Get("output").Object()
		return output.With("args", output.Get("args").Object().With("command", rawjson.String(r.Command)).Value())
	case r.Output != nil:
		return withOutput(e, *r.Output)
	case r.Texts != nil && r.DropOverflow:
		return withoutOverflow(textsOf(e).Replace(r.Texts).Object())
	case r.Texts != nil:
		return textsOf(e).Replace(r.Texts).Object()
	}
	return nil
}

// Apply implements [hook.Chainer].
func (Client) Apply(payload, reply rawjson.Object) rawjson.Object {
	if output := reply.Get("output"); output != nil {
		return payload.With("output", output)
	}
	return payload
}

// Merge implements [hook.Chainer].
func (Client) Merge(earlier, later rawjson.Object) rawjson.Object {
	return replies.Merge(earlier, later, rawjson.String, "note", "notice")
}

// Hosting reports whether this process runs in the client's shell tool.
func (c Client) Hosting() (hosting.Host, bool) {
	window := hook.Window{Whole: maxBytes, Preview: maxBytes, Failed: maxBytes}
	return hosting.Host{Harness: c.Name(), Window: window}, os.Getenv("OPENCODE") == "1"
}

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
// Plugins and tools are code that runs inside the client, and an agent's file has rules.
func (Client) Governs(path string) (keys []string, ok bool) {
	name, user := filepath.Base(path), opencode.Dir()
	settings := name == "opencode.json" || name == "opencode.jsonc" || user != "" && path == filepath.Join(user, "config.json")
	if extra := os.Getenv("OPENCODE_CONFIG"); settings || extra != "" && path == filepath.Clean(extra) {
		return []string{"permission", "tools", "agent", "mode", "plugin", "shell"}, true
	}
	slashed := filepath.ToSlash(path)
	return nil, slices.ContainsFunc([]string{"/.opencode", user, os.Getenv("OPENCODE_CONFIG_DIR")}, func(dir string) bool {
		_, inside, found := strings.Cut(slashed, filepath.ToSlash(filepath.Clean(dir))+"/")
		folder, _, _ := strings.Cut(inside, "/")
		return found && dir != "" && slices.Contains([]string{"plugin", "tool", "agent", "mode"}, strings.TrimSuffix(folder, "s"))
	})
}
