// Package recorded turns a result in a transcript back into the event that a hook would have got for it, so that a
// replay can run a tool's own decision.
package recorded

import (
	"strings"

	"downshift/pkg/harness/claude/toolcall"
	"downshift/pkg/history"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// movedAway stands for the file that has the whole of a result. It is no path that can be opened: the client may have
// deleted the file, and a replay reads no file that a transcript names.
const movedAway = "\x00"

// Event returns the event after the call that gave a text, as our mod would send it. Without a Body its result is empty.
// The result of a Preview has an Overflow that cannot be read.
func Event(s *history.Session, agent *history.Agent, t history.Text) hook.Event {
	payload := object("hook_event_name", rawjson.String("PostToolUse")).
		With(wire.ModKey, object("opening", rawjson.Value("false")).Value()).
		With("cwd", rawjson.String(s.Project)).
		With("agent_type", rawjson.String(agent.Type)).
		With("tool_name", rawjson.String(t.Tool)).
		With("tool_input", input(t).Value())
	if t.Failed && !t.Preview {
		payload = payload.With("error", rawjson.String(t.Body))
	} else {
		payload = payload.With("tool_response", response(t))
	}
	e, _ := toolcall.Client{}.Decode(payload) // every field has its right type
	r := e.Result()
	if r != nil && t.Preview {
		r.Overflow = movedAway
	}
	e.Result = func() *hook.Result { return r }
	return e
}

func object(key string, value rawjson.Value) rawjson.Object { return rawjson.Object{}.With(key, value) }

func input(t history.Text) rawjson.Object {
	of := rawjson.String(t.Of)
	switch {
	case t.Kind == history.CommandOutput:
		return object("command", of)
	case t.Kind == history.FileRead && t.Ranged:
		return object("file_path", of).With("offset", rawjson.Value("1"))
	case t.Kind == history.FileRead:
		return object("file_path", of)
	case strings.Contains(t.Of, "://"):
		return object("url", of)
	}
	return object("path", of)
}

func response(t history.Text) rawjson.Value {
	text := rawjson.String(Plain(t))
	switch t.Tool {
	case "Bash":
		return object("stdout", text).Value()
	case "Read":
		return object("file", object("content", text).Value()).Value()
	case "Grep":
		return object("content", text).Value()
	case "WebFetch":
		return object("result", text).Value()
	}
	return text
}

// Plain returns a text's Body as a hook sees it. The client numbers the lines of a file only after its hooks have run.
func Plain(t history.Text) string {
	if t.Kind != history.FileRead {
		return t.Body
	}
	var plain strings.Builder
	plain.Grow(len(t.Body))
	for line := range strings.Lines(t.Body) {
		plain.WriteString(withoutNumber(line))
	}
	return plain.String()
}

// withoutNumber removes a line's number, which ends in a tab or, in older clients, in an arrow.
func withoutNumber(line string) string {
	numbered := strings.TrimLeft(line, " ")
	rest := strings.TrimLeft(numbered, "0123456789")
	if len(rest) == len(numbered) {
		return line
	}
	for _, separator := range []string{"\t", "→"} {
		if text, ok := strings.CutPrefix(rest, separator); ok {
			return text
		}
	}
	return line
}
