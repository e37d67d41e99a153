package toolcall

import (
	"os"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/harness/internal/replies"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/wire"
)

// tailCallKey holds a call that the client makes after the tool, and whose result replaces the tool's.
const tailCallKey = "tailToolCallRequest"

// Encode implements [hook.Wire]. To replace a result it writes a stand-in file.
func (c Client) Encode(e hook.Event, r hook.Reply) []byte {
	replaces := e.Kind == hook.AfterTool && (r.Output != nil || len(r.Texts) > 0)
	if r.Objection != nil || !replaces {
		return c.Client.Encode(e, r)
	}
	reply, specific := replaceResult(e, r)
	return gemini.EncodeParts(e, reply, specific, r.Notice)
}

// standInOf returns the file that a reply has the client read, or "".
func standInOf(reply rawjson.Object) string {
	return jsonfile.At(reply, wire.SpecificKey, tailCallKey, "args", "file_path").Text()
}

// Apply implements [hook.Chainer].
func (Client) Apply(payload, reply rawjson.Object) rawjson.Object {
	payload = payload.With(wire.ChainedKey, rawjson.Value("true"))
	respond := func(text string) rawjson.Object {
		return payload.With("tool_response", rawjson.Object{}.With("llmContent", rawjson.String(text)).Value())
	}
	if path := standInOf(reply); path != "" {
		text, _ := smallfile.Read(path, textLimit) // if this fails, later links get no text and never the original
		return respond(string(text))
	}
	if reason := reply.Get("reason"); reason != nil {
		failure := rawjson.Object{}.With("message", reason)
		return payload.With("tool_response", rawjson.Object{}.With("error", failure.Value()).Value())
	}
	// The client drops a note with the result that it is attached to, so a later link's text must carry it.
	note := reply.Get(wire.SpecificKey).Object().Get("additionalContext").Text()
	if shown := readResponse(payload); note != "" && !shown.failed {
		return respond(shown.text + attachedNote(note))
	}
	return payload
}

// Merge implements [hook.Chainer]. It removes a stand-in that a later one has superseded.
func (Client) Merge(earlier, later rawjson.Object) rawjson.Object {
	if old, next := standInOf(earlier), standInOf(later); old != "" && next != "" && old != next {
		_ = os.Remove(old)
	}
	encode := func(text string) rawjson.Value { return gemini.ASCII(rawjson.String(text)) }
	return replies.Merge(earlier, later, encode, "systemMessage", "additionalContext")
}
