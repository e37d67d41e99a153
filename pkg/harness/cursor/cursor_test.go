package cursor

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func TestCursorMoveChangesOnlyTheModel(t *testing.T) {
	e, _ := Client{}.Decode(harnesstest.Sample(t, "testdata/task"))
	want := `{"updated_input":{"description":"Find the limit","prompt":"` + e.Spawn.Prompt +
		`","subagent_type":"generalPurpose","later":12345678901234567890,"model":"fast"}}`
	if got := (Client{}).Encode(e, hook.Reply{Move: &hook.Move{Model: "fast"}}); string(got) != want {
		t.Errorf("got %s", got)
	}
}

// A placementCase is a spawn's further input, the user's files, and the placement that they give.
type placementCase struct {
	input string
	files map[string]string
	want  string
}

func TestCursorPlacement(t *testing.T) {
	const parent = "claude-opus-5-thinking-high"
	//nolint:lll // a table
	for name, c := range map[string]placementCase{
		"inherited":        {want: parent + "||"},
		"named":            {input: `"model":"gpt-5.5"`, want: "gpt-5.5|the call|"},
		"told to inherit":  {input: `"model":"inherit"`, want: parent + "|the call|"},
		"explore":          {input: `"subagent_type":"explore"`, want: "|the client itself|"},
		"an unknown agent": {input: `"subagent_type":"x"`, want: "|" + string(hook.Unseen) + "|"},
		"a plain agent":    {`"subagent_type":"x"`, map[string]string{".claude/agents/x.md": "---\nname: x\n---\n"}, parent + "||"},
		"a pinned agent":   {`"subagent_type":"x"`, map[string]string{"p/.cursor/agents/x.md": "---\nmodel: gpt-5.5\n---\n"}, "gpt-5.5|the agent's file|"},
		"resumed":          {input: `"resume":"a1"`, want: parent + "||a resumed"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{".downshift/config.json": `{"cursor":{"models":{"mid":"any"}}}`}
			maps.Copy(files, c.files)
			root := rawjson.String(filepath.Join(harnesstest.Home(t, files), "p"))
			p := harnesstest.Sample(t, "testdata/task").With("workspace_roots", fmt.Appendf(nil, "[%s]", root))
			harnesstest.CheckPlacement(t, Client{}, harnesstest.WithMembers(p, "tool_input", c.input), c.want)
		})
	}
	harnesstest.Home(t, nil)
	harnesstest.CheckPlacement(t, Client{}, harnesstest.Sample(t, "testdata/task").Without("model"), "||no file lists")
}
