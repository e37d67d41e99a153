// Package opencode is the client OpenCode. What this folder says of it was observed on 1.19.5.
//
// It has no command hooks, so our plugin sends each event: {"hook", "input", "output"} are the client's name for a
// hook and its two arguments, and [FactsKey] has what only the plugin can see.
//
// This package has what every hook needs: the events and spawns. Package toolcall adds commands, edits and results,
// setup has the plugin, and doctor checks it.
package opencode

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Client is the wire format, as far as ds-route needs it.
type Client struct{}

// FactsKey is the key under which our plugin adds to an event.
const FactsKey = "downshift"

// kinds has the client's hooks, and for the hook "event" the types of event. The plugin adds "step" of its own.
var kinds = []struct {
	name string
	kind hook.Kind
}{
	{"tool.execute.before", hook.BeforeTool},
	{"tool.execute.after", hook.AfterTool},
	{"chat.message", hook.Context},
	{"experimental.chat.messages.transform", hook.Context},
	{systemHook, hook.Context},
	{"experimental.session.compacting", hook.BeforeCompaction},
	{"dispose", hook.SessionEnd},
	{"session.created", hook.SessionStart},
	{"session.compacted", hook.SessionStart},
	{"session.idle", hook.SubagentStop},
	{"step", hook.ChildStep},
}

const systemHook = "experimental.chat.system.transform"

// Name implements [wire.Client].
func (Client) Name() string { return "opencode" }

// Capabilities implements [hook.Wire]. The user's rules see only a rewritten command, so none can be wrapped.
func (Client) Capabilities() hook.Capabilities {
	return hook.Capabilities{
		Route: true, Effort: true, Usage: true, Replace: true,
		HideResults: true, HidePrompts: true, Restore: true, Block: true, BlockEdits: true,
	}
}

// Sent implements [wire.Client].
func (Client) Sent(p rawjson.Object) bool {
	return p.Get("hook").IsString() && p.Get("input").IsObject() && p.Get("hook_event_name") == nil
}

// Decode implements [hook.Wire].
func (c Client) Decode(p rawjson.Object) (hook.Event, error) {
	var f wire.Fields
	name, input, facts := f.Text(p, "hook"), f.Object(p, "input"), f.Object(p, FactsKey)
	f.Object(p, "output") // only its type is checked here
	own := f.Text(input, "sessionID")
	if name == "event" {
		name, own = f.Text(input, "type"), f.Text(f.Object(input, "properties"), "sessionID")
	}
	e := hook.Event{
		Harness: c.Name(),
		Can:     c.Capabilities(),
		Bridged: true,
		Final:   true,
		Session: cmp.Or(f.Text(facts, "root"), own),
		Call:    f.Text(input, "callID"),
		Owner:   int(facts.Get("pid").Int()),
		Opening: name == systemHook,
		Quiet:   name == systemHook,
		Dir:     f.Text(facts, "directory"),
		Model:   f.Text(facts, "model"),
		Tool:    hook.Tool{Name: f.Text(input, "tool")},
		Payload: p,
	}
	if own != e.Session { // a subagent has a session of its own
		e.Agent = own
	}
	for _, k := range kinds {
		if k.name == name {
			e.Kind = k.kind
		}
	}
	if name == "session.compacted" {
		e.Cause = hook.Compacted
	}
	e.Root, e.Project = e.Dir, e.Dir

	switch task := f.Object(facts, "task"); {
	case task != nil && name == "chat.message":
		readSpawn(&f, &e, task)
	case e.Tool.Name == "task" && e.Kind == hook.AfterTool:
		readStarted(&e)
	case e.Kind == hook.ChildStep:
		e.Step = readStep(facts, e.Dir)
	case e.Kind == hook.SessionEnd, e.Kind == hook.SubagentStop && e.Agent != "":
		e.Spending = spendingOf(e.Agent, facts.Get("replies"))
	}
	return e.Complete(), f.Err
}

// Encode implements [hook.Wire]. The plugin reads "model", for a subagent's message, "raise" and "redo", for a step,
// "watch" and "deny". It has no way to allow a call.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	var reply rawjson.Object
	switch {
	case r.Objection != nil:
		reply = reply.With("deny", rawjson.String(r.Objection.Reason))
	case r.Move != nil && e.Step != nil:
		reply = reply.With("raise", rawjson.String(r.Move.Model)).With("redo", rawjson.Value(strconv.FormatBool(r.Redo)))
	case r.Move != nil:
		model := jsonfile.At(e.Payload, "input", "model").Object().With("modelID", rawjson.String(r.Move.Model)).Without("variant")
		if r.Move.Effort != catalog.NoEffort {
			model = model.With("variant", rawjson.String(r.Move.Effort.String()))
		}
		reply = reply.With("model", model.Value())
	}
	if r.Watch != nil {
		watch, _ := json.Marshal(r.Watch) // cannot fail on strings and booleans
		reply = reply.With("watch", watch)
	}
	return WithMessages(reply, r)
}

// WithMessages encodes a reply with its "note", for the model, and its "notice", for the user.
func WithMessages(reply rawjson.Object, r hook.Reply) []byte {
	if r.Note != "" {
		reply = reply.With("note", rawjson.String(r.Note))
	}
	if r.Notice != "" {
		reply = reply.With("notice", rawjson.String(r.Notice))
	}
	return reply.Value()
}

// Dir returns the directory of the user's settings, or "". OPENCODE_CONFIG_DIR only names a further one.
func Dir() string {
	return paths.Under(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), paths.UnderHome(".config")), "opencode")
}
