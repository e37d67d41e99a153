package content

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/history"
)

func textsOf(t *testing.T, keep func(history.Text) bool, lines ...string) []history.Text {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return Source("", keep).Read(path).Main.Texts
}

// toolCall returns a request that calls a tool, and the line of its result. fields are the result's own.
func toolCall(tool, input, fields string) string {
	return `{"type":"assistant","message":{"id":"m","usage":{"input_tokens":1},` +
		`"content":[{"type":"tool_use","id":"c","name":"` + tool + `","input":` + input + `}]}}` + "\n" +
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c",` + fields + `}]}}`
}

func TestKindsOfText(t *testing.T) {
	prompt := history.Text{Kind: history.Prompt, Size: 4}
	attached := history.Text{Kind: history.Attached, Size: 4}
	for lines, want := range map[string]history.Text{
		`{"type":"user","message":{"content":"four"}}`:                                           prompt,
		`{"type":"user","message":{"content":"a\n\\\""}}`:                                        prompt,
		`{"type":"user","message":{"content":[{"type":"image"},{"type":"text","text":"four"}]}}`: prompt,
		`{"type":"user","isMeta":true,"message":{"content":"four"}}`:                             attached,
		`{"type":"user","isCompactSummary":true,"message":{"content":"four"}}`:                   attached,
		`{"type":"attachment","attachment":{"content":"other"},"rendered":[{"content":"four"}]}`: attached,
		`{"type":"attachment","attachment":{"content":"four"}}`:                                  attached,
		`{"type":"attachment","attachment":{"content":{"file":{"content":"four"}}}}`:             attached,

		toolCall("Bash", `{"command":"make"}`, `"is_error":true,"content":"four"`): {
			Kind: history.CommandOutput, Size: 4, Next: 1, Tool: "Bash", Of: "make", Failed: true,
		},
		toolCall("Read", `{"file_path":"a.go","limit":5}`, `"content":"four"`): {
			Kind: history.FileRead, Size: 4, Next: 1, Tool: "Read", Of: "a.go", Ranged: true,
		},
		toolCall("Grep", `{"path":"src"}`, `"content":[{"text":"fo"},{"type":"image"},{"text":"ur"}]`): {
			Kind: history.OtherResult, Size: 4, Next: 1, Tool: "Grep", Of: "src",
		},
		`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"unknown","content":"four"}]}}`: {
			Kind: history.OtherResult, Size: 4,
		},
	} {
		if got := textsOf(t, nil, lines); !slices.Equal(got, []history.Text{want}) {
			t.Errorf("%s\ngot %+v, want %+v", lines, got, want)
		}
	}
}

func TestOnlyTheBodiesThatAreAskedForAreKept(t *testing.T) {
	isOutput := func(text history.Text) bool { return text.Kind == history.CommandOutput }
	got := textsOf(t, isOutput, `{"type":"user","message":{"content":"go"}}`, toolCall("Bash", `{}`, `"content":"a\nb"`))
	if len(got) != 2 || got[0].Body != "" || got[1].Body != "a\nb" {
		t.Errorf("got %+v", got)
	}
}
