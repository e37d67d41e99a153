package hookfile

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"downshift/pkg/hookline"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

var flat = Flat{
	Parse: hookline.Parse,
	Shape: func(*Document) ([]string, func(Entry) rawjson.Object) { return []string{"hooks", FlatEvent}, FlatItem },
}

const (
	guardHook  = `{"matcher":"Shell","command":"ds-guard hook","timeout":30}`
	othersHook = `{"command":"lint"}`
	customHook = `{"command":"X=1 ds-route hook"}`
)

var guardPart = Encode([]Entry{{FlatEvent, "Shell", "ds-guard hook", 30}})

func flatFile(hooks ...string) string {
	return `{"hooks":{"preToolUse":[` + strings.Join(hooks, ",") + `]}}`
}

func TestFlatMergeTouchesOnlyOurHook(t *testing.T) {
	const empty = `{"hooks":{}}`
	customGuard := flatFile(`{"command":"X=1 ds-guard hook"}`)
	for name, c := range map[string]struct{ before, set, unset string }{
		"no hooks":         {empty, flatFile(guardHook), empty},
		"another's hook":   {flatFile(othersHook), flatFile(othersHook, guardHook), flatFile(othersHook)},
		"duplicates":       {flatFile(guardHook, othersHook, guardHook, guardHook), flatFile(guardHook, othersHook), flatFile(othersHook)},
		"an old matcher":   {flatFile(`{"matcher":"Old","command":"ds-guard hook"}`), flatFile(guardHook), empty},
		"an unwanted tool": {flatFile(`{"command":"ds-route hook"}`), flatFile(guardHook), empty},
		"the user's own":   {customGuard, customGuard, customGuard},
		"an old path and the user's timeout": {
			flatFile(`{"matcher":"Shell","command":"/old/ds-guard hook","timeout":99}`),
			flatFile(`{"matcher":"Shell","command":"ds-guard hook","timeout":99}`),
			empty,
		},
		"a command under action": {
			flatFile(`{"matcher":"Shell","action":{"command":"/old/ds-guard hook"}}`),
			flatFile(`{"matcher":"Shell","action":{"command":"ds-guard hook"}}`),
			empty,
		},
	} {
		if got, err := flat.Merge("f", []byte(c.before), guardPart); string(got) != c.set || err != nil {
			t.Errorf("%s, set up: %v\ngot  %s\nwant %s", name, err, got, c.set)
		}
		if got, err := flat.Merge("f", []byte(c.set), nil); string(got) != c.unset || err != nil {
			t.Errorf("%s, removed: %v\ngot  %s\nwant %s", name, err, got, c.unset)
		}
	}
}

func TestFlatCreatesNoFileForNothing(t *testing.T) {
	if got, err := flat.Merge("f", nil, nil); got != nil || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestFlatRefusesAFileOfAnotherShape(t *testing.T) {
	for text, want := range map[string]string{
		`{"hooks":`:                   "hooks.json",
		`{"hooks":[]}`:                `"hooks" must be an object`,
		`{"hooks":{"preToolUse":{}}}`: `"preToolUse" must be an array`,
	} {
		if _, err := flat.Merge("hooks.json", []byte(text), guardPart); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestACustomisedHookRegistersAToolButIsNotOurPart(t *testing.T) {
	text := []byte(flatFile(othersHook, customHook, guardHook))
	if got, err := flat.Part("f", text); !bytes.Equal(got, guardPart) || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, guardPart)
	}
	want := tools.Programs{tools.Route: "ds-route", tools.Guard: "ds-guard"}
	if got := flat.Programs(text); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
