package claude

import (
	"cmp"

	"downshift/pkg/catalog"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Encode implements [hook.Wire]. It never answers "allow", which would pass a call that the user's rules or auto
// mode's review would have stopped.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	o := orders{Unmoved: r.Unmoved, Redo: r.Redo, Defer: r.Defer, Watch: r.Watch, Why: r.Why}
	var change rawjson.Object
	if r.Move != nil && e.Kind == hook.ChildStep {
		o.Model = r.Move.Model
	} else if r.Move != nil {
		// The reply replaces the whole input, so every other field goes back as it came.
		input := e.Payload.Get("tool_input").Object().With("model", rawjson.String(r.Move.Model))
		if r.Move.Effort != catalog.NoEffort {
			input = input.With("effort", rawjson.String(r.Move.Effort.String()))
		}
		change = change.With("updatedInput", input.Value())
	}
	return o.addTo(EncodeWith(e, r, change))
}

// EncodeWith writes a reply's objection, note and notice around the keys that change the call or its result.
func EncodeWith(e hook.Event, r hook.Reply, change rawjson.Object) []byte {
	text := rawjson.String
	var reply, output rawjson.Object
	switch {
	case r.Objection == nil:
		output = change
	case e.Kind == hook.Prompt:
		reply = reply.With("decision", text("block")).With("reason", text(r.Objection.Reason))
		output = output.With("suppressOriginalPrompt", rawjson.Value("true"))
	default:
		output = output.With("permissionDecision", text(string(r.Objection.Verdict)))
		output = output.With("permissionDecisionReason", text(r.Objection.Reason))
		if input := change.Get("updatedInput"); input != nil && r.Objection.Verdict == hook.Ask {
			output = output.With("updatedInput", input)
		}
	}
	if r.Note != "" {
		output = output.With("additionalContext", text(r.Note))
	}
	if output != nil {
		// The name is missing when a protector answers an event that it could not read.
		reply = wire.WithSpecific(reply, cmp.Or(e.Payload.Get("hook_event_name").Text(), "PreToolUse"), output)
	}
	if r.Notice != "" {
		reply = reply.With("systemMessage", text(r.Notice))
	}
	return reply.Value()
}
