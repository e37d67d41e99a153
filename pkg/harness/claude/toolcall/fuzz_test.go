package toolcall

import (
	"encoding/json"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// FuzzClaudeEvent checks that every reply to any event that decodes is valid JSON.
func FuzzClaudeEvent(f *testing.F) {
	harnesstest.AddSamples(f, "../testdata/*.json")
	f.Add([]byte(`{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","downshift_mod":{},` +
		`"error":"Exit code 1\na\n\n... [9 characters truncated] ...\n\nb"}`))
	f.Add([]byte(`{"hook_event_name":"PostToolUse","tool_name":"mcp__a__b",` +
		`"tool_response":[{"type":"text","text":"a"},{"type":"image"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		value, _ := rawjson.Parse(data)
		e, err := Client{}.Decode(value.Object())
		if err != nil {
			return
		}
		text := "new"
		replies := []hook.Reply{
			{Command: text}, {Move: &hook.Move{Model: text}}, {Objection: &hook.Objection{Verdict: hook.Ask}, Note: text}, {DropOverflow: true},
		}
		for _, old := range e.Texts() {
			for _, cut := range old.Cuts {
				_ = old.Value[:cut]
			}
			replies[3].Texts = append(replies[3].Texts, text)
		}
		if r := e.Result(); r != nil {
			_ = r.Text[r.Cut[0]:r.Cut[1]]
			replies = append(replies, hook.Reply{Output: &text})
		}
		for _, reply := range replies {
			if out := (Client{}).Encode(e, reply); !json.Valid(out) {
				t.Errorf("%+v gives %s", reply, out)
			}
		}
	})
}
