package imported

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/hookline"
)

func TestAnImportedProtectorStandsBackOnlyForTheUsersOwn(t *testing.T) {
	file := func(line string) string { return `{"hooks":{"preToolUse":[{"command":"` + line + `"}]}}` }
	own := file("ds-guard hook --harness importer")
	for name, c := range map[string]struct {
		user, project string
		standsBack    bool
	}{
		"alone":                         {},
		"beside the user's":             {user: own, standsBack: true},
		"beside a project's":            {project: own},
		"beside one that is turned off": {user: strings.Replace(own, "{", `{"disableAllHooks":true,`, 1)},
		"beside one for another client": {user: file("ds-guard hook")},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			for name, text := range map[string]string{"ds-guard": "", "ds-guard.exe": "", "user": c.user, "project": c.project} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			sources := []Files{{"importer", filepath.Join(dir, "user"), filepath.Join(dir, "project")}, {Harness: ClaudeCode}}
			lineup, runs := Lineup(ClaudeCode, sources...)
			self := hookline.Self{Binary: "ds-guard", Protector: true}
			if got := self.StandsBack(lineup); !runs || got != c.standsBack {
				t.Errorf("the client runs it: %v; it stands back: %v, want %v", runs, got, c.standsBack)
			}
			if _, runs := Lineup("another", sources...); runs {
				t.Error("the client runs the hooks of one that is not among its sources")
			}
		})
	}
}
