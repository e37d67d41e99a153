package toolcall

import (
	"testing"

	"downshift/pkg/rawjson"
)

func TestOnlyAnOldClientCannotReplaceAResult(t *testing.T) {
	for name, c := range map[string]struct {
		entrypoint, agent, fields string
		can                       bool
	}{
		"2.1.100":                   {entrypoint: "cli"},
		"a later client":            {entrypoint: "cli", agent: "claude-code_2-1-287_harness", can: true},
		"a variable that was unset": {entrypoint: "cli", fields: `,"duration_ms":3`, can: true},
		"a mod":                     {entrypoint: "cli", fields: `,"downshift_mod":{}`, can: true},
		"no client":                 {can: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CLAUDE_CODE_ENTRYPOINT", c.entrypoint)
			t.Setenv("AI_AGENT", c.agent)
			payload, _ := rawjson.Parse([]byte(`{"hook_event_name":"PostToolUse","tool_name":"Read"` + c.fields + `}`))
			e, err := Client{}.Decode(payload.Object())
			if err != nil || e.Can.Replace != c.can || e.Can.HideResults != c.can {
				t.Errorf("got %+v and %v", e.Can, err)
			}
		})
	}
}
