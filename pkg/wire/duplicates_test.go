package wire

import (
	"os"
	"path/filepath"
	"runtime"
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

// An importer also runs the first client's hooks. It has one of its own if the payload says so.
type importer struct{ client }

func (i importer) Imported(p rawjson.Object, registeredFor string) (hookline.Lineup, bool) {
	lineup := hookline.Lineup{OwnRank: 1}
	if p.Get("own") != nil {
		lineup.Hooks = []hookline.Hook{{Line: "ds-guard hook --harness importer", Harnesses: []string{i.Name()}}}
	}
	return lineup, registeredFor == "first"
}

func TestWithoutDuplicates(t *testing.T) {
	const imported, besideOwn = `{"importer":1}`, `{"importer":1,"own":1}`
	for name, c := range map[string]struct {
		harness, payload string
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
		"not imported":                 {harness: "duplicator", payload: besideOwn, format: "duplicator", acts: true},
		"the importer's own":           {harness: "importer", payload: besideOwn, format: "importer", acts: true},
		"imported beside that":         {payload: besideOwn, format: "importer"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("PATH", dir)
			binary := "ds-guard"
			if runtime.GOOS == "windows" {
				binary += ".exe"
			}
			if err := os.WriteFile(filepath.Join(dir, binary), nil, 0o700); err != nil {
				t.Fatal(err)
			}
			clients := Clients{client("first"), duplicator{"duplicator"}, importer{"importer"}}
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
