package toolcall

import (
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/internal/replies"
	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Encode implements [hook.Wire].
func (c Client) Encode(e hook.Event, r hook.Reply) []byte {
	if r.Move != nil {
		return c.Client.Encode(e, r)
	}
	key, value := changeOf(e, r)
	if value == nil {
		return claude.EncodeWith(e, r, nil)
	}
	change := rawjson.Object{}.With(key, value)
	if s := r.Substitution; s != nil {
		change = change.With("prefix", rawjson.String(s.Prefix)).With("order", rawjson.String(s.Order))
	}
	if r.Original != nil {
		change = change.With("originalFile", rawjson.String(*r.Original))
	}
	return claude.EncodeWith(e, r, change)
}

// changeOf returns the key and the value that carry out a reply's action, or no value. A new input or result replaces
// the whole of the old one, so every other field goes back as it came. Only our mods read "judgeAs" and "done".
func changeOf(e hook.Event, r hook.Reply) (key string, value rawjson.Value) {
	input := e.Payload.Get("tool_input").Object()
	switch {
	case r.JudgeAs != "":
		return "judgeAs", rawjson.String(r.JudgeAs)
	case r.Done:
		return "done", rawjson.Value("true")
	case r.Output != nil:
		return "updatedToolOutput", withOutput(e, *r.Output)
	case r.Texts != nil && texts.Key(e.Kind) == texts.ResultKey:
		response := texts.In(e, structure).Replace(r.Texts)
		if r.DropOverflow && response.IsObject() {
			response = withoutOverflow(response.Object()).Value()
		}
		return "updatedToolOutput", response
	case r.Command != "":
		return "updatedInput", input.With("command", rawjson.String(r.Command)).Value()
	case r.Anchor != "": // with replace_all, the anchor need not be unique in the file
		return "updatedInput", input.With("old_string", rawjson.String(r.Anchor)).With("replace_all", rawjson.Value("true")).Value()
	case r.Texts != nil:
		return "updatedInput", texts.In(e, structure).Replace(r.Texts)
	}
	return "", nil
}

// Apply implements [hook.Chainer].
func (Client) Apply(payload, reply rawjson.Object) rawjson.Object {
	payload = payload.With(wire.ChainedKey, rawjson.Value("true"))
	if response := jsonfile.At(reply, wire.SpecificKey, "updatedToolOutput"); response != nil {
		return payload.With("tool_response", response)
	}
	return payload
}

// Merge implements [hook.Chainer].
func (Client) Merge(earlier, later rawjson.Object) rawjson.Object {
	return replies.Merge(earlier, later, rawjson.String, "systemMessage", "additionalContext")
}
