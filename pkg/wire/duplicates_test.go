package wire

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
)

// A duplicator always has a hook that outranks the running one.
type duplicator struct{ client }

func (duplicator) Lineup(rawjson.Object, hookline.Self) hookline.Lineup {
	return hookline.Lineup{OwnRank: 1, Hooks: []hookline.Hook{{Line: "ds-guard hook", Harnesses: []string{""}}}}
}

// An importer runs its own hooks, which are in a folder, and then the first client's.
type importer struct {
	client
	dir string
}

func (i importer) HookFiles(rawjson.Object) []HookFiles {
	return []HookFiles{{i.Name(), filepath.Join(i.dir, "user"), filepath.Join(i.dir, "project")}, {Harness: "first"}}
}

func TestWithoutDuplicates(t *testing.T) {
	file := func(line string) string { return `{"hooks":{"preToolUse":[{"command":"` + line + `"}]}}` }
	own := file("ds-guard hook --harness importer")
	const imported = `{"importer":1}`
	for name, c := range map[string]struct {
		harness, payload, user, project string
		// format is the reply to an event, which in these clients is their name.
		format string
		acts   bool
	}{
		"no duplicate":                 {payload: `{"first":1}`, format: "first", acts: true},
		"an unknown client":            {harness: "first", payload: `{}`, format: "{}"},
		"a line that names its client": {harness: "importer", payload: `{}`, format: "importer", acts: true},
		"a duplicate":                  {payload: `{"duplicator":1}`, format: "duplicator"},
		"a link of a chain":            {payload: `{"duplicator":1,"` + ChainedKey + `":true}`, format: "duplicator", acts: true},
		"imported":                     {harness: "First", payload: imported, format: "importer", acts: true},
		"not imported":                 {harness: "duplicator", payload: imported, user: own, format: "duplicator", acts: true},
		"the importer's own":           {harness: "importer", payload: imported, user: own, format: "importer", acts: true},
		"imported beside that":         {payload: imported, user: own, format: "importer"},
		"beside a project's":           {payload: imported, project: own, format: "importer", acts: true},
		"beside one that is turned off": {
			payload: imported, user: strings.Replace(own, "{", `{"disableAllHooks":true,`, 1), format: "importer", acts: true,
		},
		"beside one for another client": {payload: imported, user: file("ds-guard hook"), format: "importer", acts: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			binary := "ds-guard"
			if runtime.GOOS == "windows" {
				binary += ".exe"
			}
			for name, text := range map[string]string{binary: "", "user": c.user, "project": c.project} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			clients := Clients{client("first"), duplicator{"duplicator"}, importer{"importer", dir}}
			pick, _ := clients.Select(c.harness)
			self := hookline.Self{Binary: "ds-guard", Harness: c.harness, Protector: true}
			wire := clients.WithoutDuplicates(self, pick)(object(c.payload))
			event, _ := wire.Decode(object(c.payload))
			format, acts := string(wire.Encode(event, hook.Reply{})), event.Kind != hook.Other
			if format != c.format || acts != c.acts {
				t.Errorf("the format is %s and acts is %v, want %s and %v", format, acts, c.format, c.acts)
			}
		})
	}
}
