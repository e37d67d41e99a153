// Package content adds to Claude Code's sessions the texts that their conversations are made of. ds-route needs none.
package content

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/history"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// Source returns the client's transcripts with their Texts. keep says which of them need a Body, and may be nil. It is
// called from several goroutines.
func Source(home string, keep func(history.Text) bool) history.Source {
	return transcript.Source{Home: home, Watch: func() func(*history.Agent, string, rawjson.Object) {
		return (&watcher{keep: keep, calls: map[string]history.Text{}}).line
	}}
}

// A watcher collects the texts of one session.
type watcher struct {
	keep func(history.Text) bool
	// calls describes the result of each call that has none yet, by the call's id.
	calls map[string]history.Text
}

func (w *watcher) line(agent *history.Agent, kind string, line rawjson.Object) {
	switch kind {
	case "tool_use":
		w.call(line)
	case "attachment":
		w.add(agent, history.Text{Kind: history.Attached}, attached(line))
	default:
		w.message(agent, jsonfile.At(line, "message", "content"), line.Get("isMeta").True() || line.Get("isCompactSummary").True())
	}
}

func (w *watcher) call(block rawjson.Object) {
	input := block.Get("input").Object()
	result := history.Text{Kind: history.OtherResult, Tool: block.Get("name").Text()}
	switch result.Tool {
	case "Bash", "PowerShell":
		result.Kind, result.Of = history.CommandOutput, input.Get("command").Text()
	case "Read":
		result.Kind, result.Of = history.FileRead, input.Get("file_path").Text()
		result.Ranged = !input.Get("offset").Absent() || !input.Get("limit").Absent()
	default:
		result.Of = cmp.Or(input.Get("path").Text(), input.Get("file_path").Text(), input.Get("url").Text())
	}
	w.calls[block.Get("id").Text()] = result
}

// message reads a line of the user's, which is also how a tool's result arrives.
func (w *watcher) message(agent *history.Agent, content rawjson.Value, byClient bool) {
	said := history.Text{Kind: history.Prompt}
	if byClient {
		said.Kind = history.Attached
	}
	if content.IsString() {
		w.add(agent, said, []rawjson.Value{content})
	}
	for value := range content.Elements() {
		block := value.Object()
		if block.Get("type").Text() != "tool_result" {
			w.add(agent, said, []rawjson.Value{block.Get("text")})
			continue
		}
		id := block.Get("tool_use_id").Text()
		result := cmp.Or(w.calls[id], history.Text{Kind: history.OtherResult})
		delete(w.calls, id)
		result.Failed = block.Get("is_error").True()
		parts := stringsIn(block.Get("content"), "text")
		result.Preview = len(parts) > 0 && isPreview(parts[0])
		w.add(agent, result, parts)
	}
}

// isPreview recognises what the client puts in place of a result that it has moved to a file. An MCP tool's has its own wording.
func isPreview(text rawjson.Value) bool {
	return bytes.HasPrefix(text, []byte(`"<persisted-output>`)) || bytes.HasPrefix(text, []byte(`"Error: result (`))
}

// attached returns what the model reads of an attachment. Today's client says that under "rendered", and an attachment
// without it is then only for the client itself. In older clients the attachment's content has to stand in.
func attached(line rawjson.Object) []rawjson.Value {
	if rendered := line.Get("rendered"); rendered != nil {
		return stringsIn(rendered, "content")
	}
	attachment := line.Get("attachment").Object()
	content := attachment.Get("content")
	if nested := content.Object(); nested != nil { // a file that the user has mentioned, or a folder's instructions
		inner := nested.Get("content")
		if inner == nil {
			inner = jsonfile.At(nested, "file", "content")
		}
		return []rawjson.Value{inner}
	}
	return stringsIn(content, "text")
}

// stringsIn returns a string, or the strings of a list. An object in the list gives its string under a key.
func stringsIn(value rawjson.Value, key string) (found []rawjson.Value) {
	if value.IsString() {
		return []rawjson.Value{value}
	}
	for element := range value.Elements() {
		if element.IsObject() {
			element = element.Object().Get(key)
		}
		found = append(found, element)
	}
	return found
}

// add appends a text that is made of JSON strings. Other values among them, such as images, have no size.
func (w *watcher) add(agent *history.Agent, t history.Text, parts []rawjson.Value) {
	parts = slices.DeleteFunc(parts, func(part rawjson.Value) bool { return !part.IsString() })
	for _, part := range parts {
		// An escape is nearly always two bytes for one, so a text need not be decoded for its size.
		t.Size += len(part) - len(`""`) - bytes.Count(part, []byte(`\`)) + bytes.Count(part, []byte(`\\`))
	}
	if t.Size == 0 {
		return
	}
	t.Next = len(agent.Requests)
	if w.keep != nil && w.keep(t) {
		var bodies []string
		for _, part := range parts {
			bodies = append(bodies, part.Text())
		}
		t.Body = strings.Join(bodies, "\n")
	}
	agent.Texts = append(agent.Texts, t)
}
