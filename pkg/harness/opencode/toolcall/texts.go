package toolcall

import (
	"slices"
	"strings"

	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// structure are the keys of a result whose values the client itself acts on, or that hold media.
var structure = []string{
	"type", "outputPath", "sessionId", "parentSessionId", "jobId", "modelID", "providerID", "loaded", "mimeType", "data", "blob",
}

// textsOf returns the Walk over the hook's second argument. A result's metadata counts as text: it has copies of the
// result, which the client keeps in the session.
func textsOf(e hook.Event) texts.Walk {
	return func(change texts.Change) rawjson.Value {
		output := e.Payload.Get("output").Object()
		for i, m := range output {
			member := m.Key.Text()
			output[i].Value = m.Value.MapStrings(func(key string, s rawjson.Value) rawjson.Value {
				if !isText(e.Kind, member, key) {
					return nil
				}
				return change(key, s)
			})
		}
		return output.Value()
	}
}

// isText reports whether a string is text, by the member of the argument that it is in and by its own key.
func isText(kind hook.Kind, member, key string) bool {
	switch kind {
	case hook.BeforeTool:
		return member == "args"
	case hook.AfterTool:
		if member == "metadata" || member == "content" {
			return !slices.Contains(structure, key)
		}
		return member == "output" || member == "structuredContent"
	case hook.Context:
		return member == "parts" && key == "text"
	}
	return false
}

// cutsIn finds the places where the client has cut a text, by the notes that it leaves there.
func cutsIn(text string) (cuts []int) {
	for _, opening := range []string{"...\n\n", "...output truncated...\n\nFull output saved to: "} {
		if strings.HasPrefix(text, opening) { // a command's output loses its start
			from := len(opening) - 2
			if i := strings.Index(text[from:], "\n\n"); i >= 0 {
				cuts = append(cuts, from+i+2)
			}
		}
	}
	return append(cuts, texts.Places(text, "... (line truncated to ")...)
}
