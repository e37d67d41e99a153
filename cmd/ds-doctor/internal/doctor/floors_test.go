package doctor

import (
	"path/filepath"
	"testing"

	opencode "downshift/pkg/harness/opencode/setup"
	"downshift/pkg/tools"
)

func TestPathFloorsNeedTheMod(t *testing.T) {
	const floors = `{"min_tier_by_path": {"billing/**": "frontier"}}`
	unenforced := []finding{warn("nothing enforces it", "with its mod")}
	for name, c := range map[string]struct {
		config, policy string
		hasMod         bool
		want           []finding
	}{
		"none":          {`{}`, `{}`, false, nil},
		"the user's":    {`{"route": ` + floors + `}`, `{}`, false, unenforced},
		"the project's": {`{}`, floors, false, unenforced},
		"with the mod":  {`{}`, floors, true, nil},
	} {
		t.Run(name, func(t *testing.T) {
			x, state := newExam(t)
			write(t, filepath.Join(state, "config.json"), c.config, 0o600)
			write(t, filepath.Join(x.Dir, ".downshift", "policy.json"), c.policy, 0o600)
			x.pathFloors(c.hasMod)
			checkFindings(t, x, c.want...)
		})
	}
}

func TestOpenCodeEnforcesFloorsOnlyWithRoute(t *testing.T) {
	for tool, want := range map[tools.Tool]bool{tools.Route: true, tools.Compact: false} {
		x, _ := newExam(t)
		project := x.Dir
		files, err := opencode.Client{}.Files(project, tools.Programs{tool: tool.Binary()})
		must(t, err)
		for _, f := range files {
			text, err := f.Format.Merge(f.Path, nil, f.Part)
			must(t, err)
			write(t, f.Path, string(text), 0o600)
		}
		if got := seesSubagents(project); got != want {
			t.Errorf("with %s: got %v", tool, got)
		}
	}
}
