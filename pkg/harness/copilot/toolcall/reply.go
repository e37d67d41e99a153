package toolcall

import (
	"slices"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/internal/replies"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// The keys of a reply.
const (
	resultKey = "modifiedResult"
	noteKey   = "additionalContext"
	// noticeKey carries a line for the user as far as Frame. The client itself ignores it.
	noticeKey = "systemMessage"
)

// Encode implements [hook.Wire]. It never answers "allow", which would skip the user's rules.
func (Client) Encode(e hook.Event, r hook.Reply) []byte {
	var reply rawjson.Object
	set := func(key, text string) {
		if text != "" {
			reply = reply.With(key, rawjson.String(text))
		}
	}
	switch {
	case r.Objection != nil:
		set("permissionDecision", string(r.Objection.Verdict))
		set("permissionDecisionReason", r.Objection.Reason)
	case e.Kind == hook.Context && len(r.Texts) > 0:
		set("modifiedPrompt", r.Texts[0])
	case e.Kind == hook.AfterTool && (r.Output != nil || len(r.Texts) > 0):
		reply = reply.With(resultKey, withText(e, changedText(e, r)))
	}
	set(noteKey, r.Note)
	set(noticeKey, r.Notice)
	return reply.Value()
}

// changedText returns a result's text after a reply. A command keeps its status line.
func changedText(e hook.Event, r hook.Reply) string {
	shown := parseResult(e)
	if r.Output != nil || r.DropOverflow {
		shown.pointer = ""
	}
	if r.Output != nil {
		shown.output = *r.Output
	} else {
		shown.output = r.Texts[0]
	}
	return shown.text()
}

// Frame implements [hook.Framer]. The client shows the user a line of progress, which must be an object of its own.
func (Client) Frame(e hook.Event, reply []byte) []byte {
	notice := rawjson.Value(reply).Object().Get(noticeKey)
	if notice == nil || wire.Chained(e.Payload) {
		return reply
	}
	progress := rawjson.Object{}.With("type", rawjson.String("progress")).With("message", notice)
	return slices.Concat([]byte(progress.Value()), []byte("\n"), reply)
}

// Apply implements [hook.Chainer].
func (Client) Apply(payload, reply rawjson.Object) rawjson.Object {
	payload = payload.With(wire.ChainedKey, rawjson.Value("true"))
	changed := reply.Get(resultKey)
	if changed == nil {
		return payload
	}
	if copilot.InClaudeFormat(payload) {
		result := payload.Get("tool_result").Object().With("text_result_for_llm", changed.Object().Get(textKey))
		return payload.With("tool_result", result.Value())
	}
	return payload.With("toolResult", changed)
}

// Merge implements [hook.Chainer].
func (Client) Merge(earlier, later rawjson.Object) rawjson.Object {
	return replies.Merge(earlier, later, rawjson.String, noteKey, noticeKey)
}
