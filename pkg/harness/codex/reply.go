package codex

import (
	"downshift/pkg/catalog"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Encode implements [hook.Wire]. One key that the client does not know voids a whole reply, a refusal included.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	var reply rawjson.Object
	switch {
	case r.Objection != nil && e.Kind == hook.Prompt:
		reply = Block(r.Objection.Reason)
	case r.Objection != nil: // on "ask" the client would run the call
		reply = decide("deny", "permissionDecisionReason", rawjson.String(r.Objection.Reason))
	case r.Move != nil && e.Kind == hook.BeforeTool:
		input := e.Payload.Get("tool_input").Object().With("model", rawjson.String(r.Move.Model))
		if r.Move.Effort != catalog.NoEffort {
			input = input.With("reasoning_effort", rawjson.String(r.Move.Effort.String()))
		}
		reply = Rewrite(input)
	}
	return WithNotice(reply, r.Notice)
}

// Block returns the reply that stops a prompt, or that gives the model a text in place of a result.
func Block(reason string) rawjson.Object {
	return rawjson.Object{}.With("decision", rawjson.String("block")).With("reason", rawjson.String(reason))
}

// Rewrite returns the reply that replaces a call's whole input. Without "allow" the client drops the rewrite. The word
// grants nothing: rules, approvals and the sandbox all still apply.
func Rewrite(input rawjson.Object) rawjson.Object {
	return decide("allow", "updatedInput", input.Value())
}

func decide(decision, key string, value rawjson.Value) rawjson.Object {
	return wire.WithSpecific(nil, "PreToolUse", rawjson.Object{}.With("permissionDecision", rawjson.String(decision)).With(key, value))
}

// WithNotice encodes a reply with a line for the user, if there is one.
func WithNotice(reply rawjson.Object, notice string) []byte {
	if notice != "" {
		reply = reply.With("systemMessage", rawjson.String(notice))
	}
	return reply.Value()
}
