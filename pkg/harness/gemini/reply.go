package gemini

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Encode implements [hook.Wire]. For a subagent's request it also writes down the move, which later requests repeat.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	text := rawjson.String
	var reply, specific rawjson.Object
	switch {
	case r.Objection != nil && r.Objection.Verdict == hook.Ask:
		reply = reply.With("decision", text("ask"))
		r.Notice = wire.JoinLines(r.Objection.Reason, r.Notice) // the client's question shows the notice, and not a "reason"
	case r.Objection != nil:
		reply = Refusal(r.Objection.Reason)
	case e.Payload.Get("hook_event_name").Text() == "BeforeModel":
		// With no other key, the client sends the contents and the settings as they are.
		if model := steerRequest(e.Payload, r.Move); model != "" {
			specific = specific.With("llm_request", rawjson.Object{}.With("model", text(model)).Value())
		}
	case r.Note != "":
		specific = specific.With("additionalContext", text(r.Note))
	}
	return EncodeParts(e, reply, specific, r.Notice)
}

// EncodeParts writes a reply from its top-level keys, those for its event, and a line for the user. It always writes an
// object: with nothing on stdout, the client takes stderr for the reply.
func EncodeParts(e hook.Event, reply, specific rawjson.Object, notice string) []byte {
	if specific != nil {
		reply = wire.WithSpecific(reply, e.Payload.Get("hook_event_name").Text(), specific)
	}
	if notice != "" {
		reply = reply.With("systemMessage", rawjson.String(notice))
	}
	return ASCII(reply.Value())
}

// Refusal returns the reply that stops a call, or that turns a result into an error.
func Refusal(reason string) rawjson.Object {
	return rawjson.Object{}.With("decision", rawjson.String("deny")).With("reason", rawjson.String(reason))
}

// ASCII escapes every other character in JSON. The client decodes each chunk that it reads from a pipe alone, which
// would break a character of several bytes.
func ASCII(value []byte) []byte {
	out := make([]byte, 0, len(value))
	for _, r := range string(value) {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
