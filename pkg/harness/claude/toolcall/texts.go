package toolcall

import (
	"slices"

	"downshift/pkg/harness/internal/texts"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
)

// structure are the keys of a result whose values the client itself acts on. One that is changed can make it
// discard the whole reply. An MCP server's own JSON arrives inside a string, so none of its keys is among these.
var structure = []string{
	"type", "mode", "status", "tool_use_id", "agentId", "agentType", "resolvedModel", "media_type", "mimeType", "service_tier", "speed",
	"persistedOutputPath", "backgroundOutputPath", "backgroundTaskId", "outputFile", "harnessSectionHash", "tool_name",
}

func readTexts(e hook.Event) []hook.Text {
	overflows := jsonfile.At(e.Payload, "tool_response", "persistedOutputPath") != nil
	return texts.In(e, structure).Read(func(t hook.Text) []int {
		if overflows && t.Name == "stdout" { // the rest is in the overflow file
			return append(cutsIn(t.Value), len(t.Value))
		}
		return cutsIn(t.Value)
	})
}

// cutsIn finds the places where the client has cut a text, by the notes that it leaves there.
func cutsIn(text string) []int {
	const closing = " truncated] ...\n\n"
	cuts := texts.Places(text, "\n\n... [")
	for _, at := range texts.Places(text, closing) {
		cuts = append(cuts, at+len(closing))
	}
	return slices.Concat(cuts, texts.Places(text, "\n...\n</persisted-output>"), texts.Places(text, "... [truncated"))
}
