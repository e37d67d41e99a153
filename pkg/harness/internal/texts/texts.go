// Package texts finds the strings of an event that a model reads, and puts changed ones back.
package texts

import (
	"bytes"
	"slices"
	"strings"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// Change is given a string with the key that it stands under. It returns a replacement, or nil to leave the string.
type Change = func(key string, s rawjson.Value) rawjson.Value

// Walk passes each text in a part of an event to a Change, always in the same order, and returns the changed part.
type Walk func(Change) rawjson.Value

// Read returns the texts. The function finds the places at which the client has cut one.
func (walk Walk) Read(cuts func(hook.Text) []int) (found []hook.Text) {
	walk(func(key string, s rawjson.Value) rawjson.Value {
		text := hook.Text{Name: key, Value: s.Text()}
		text.Cuts = cuts(text)
		found = append(found, text)
		return nil
	})
	return found
}

// Replace returns the part with new texts, one for each that Read returns. An unchanged text keeps its bytes.
func (walk Walk) Replace(replacements []string) rawjson.Value {
	return walk(func(_ string, s rawjson.Value) rawjson.Value {
		text := replacements[0]
		replacements = replacements[1:]
		if text == s.Text() {
			return nil
		}
		return rawjson.String(text)
	})
}

// ResultKey is where an event in Claude Code's format, which Codex shares, has a tool's result.
const ResultKey = "tool_response"

// Key returns the key under which an event in that format has its texts.
func Key(kind hook.Kind) string {
	switch kind {
	case hook.AfterTool, hook.Context:
		return ResultKey
	case hook.Prompt:
		return "prompt"
	}
	return "tool_input"
}

// In returns the Walk for an event in that format. It passes over media, and over a result's values under the keys.
func In(e hook.Event, structure []string) Walk {
	source := Key(e.Kind)
	return func(change Change) rawjson.Value {
		return e.Payload.Get(source).MapStrings(func(key string, s rawjson.Value) rawjson.Value {
			if isMedia(s) || source == ResultKey && slices.Contains(structure, key) {
				return nil
			}
			return change(key, s)
		})
	}
}

// mediaOpenings are how PNG, JPEG, GIF, WebP and PDF files start in base64.
var mediaOpenings = []string{`"iVBORw0KGgo`, `"/9j/`, `"R0lGOD`, `"UklGR`, `"JVBERi0`, `"data:image/`}

func isMedia(s rawjson.Value) bool {
	opens := slices.ContainsFunc(mediaOpenings, func(opening string) bool { return bytes.HasPrefix(s, []byte(opening)) })
	return opens && !bytes.ContainsAny(s, ` \`)
}

// Places returns the offset of each occurrence of a note, such as one that a client leaves where it has cut a text.
func Places(text, note string) (offsets []int) {
	for at := 0; ; at += len(note) {
		i := strings.Index(text[at:], note)
		if i < 0 {
			return offsets
		}
		at += i
		offsets = append(offsets, at)
	}
}
