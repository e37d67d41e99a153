package setup

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

func TestGeminiLinesAreRecognisedOnEachSystem(t *testing.T) {
	programs := tools.Programs{tools.Compact: "/my tools/ds-compact", tools.Stash: "/my tools/ds-stash", tools.Guard: "ds-guard"}
	for system, start := range map[string]string{"linux": `"'/my tools/ds-compact' hook`, "windows": `"& '/my tools/ds-compact' hook`} {
		format, part := NewSettings(), hookfile.Encode(entries(programs, hookfile.Scope{System: system}))
		text, err := format.Merge("settings.json", nil, part)
		if err != nil || !strings.Contains(string(text), start) || !strings.Contains(string(text), `ds-guard hook`) {
			t.Fatalf("%s: %v\n%s", system, err, text)
		}
		again, _ := format.Merge("settings.json", text, part)
		removed, _ := format.Merge("settings.json", text, nil)
		if !bytes.Equal(again, text) || bytes.Contains(removed, []byte("ds-")) ||
			!maps.Equal(format.Programs(text), programs) || format.Warnings("", text) != nil {
			t.Errorf("%s: our own lines are not known again:\n%s\n%s", system, again, removed)
		}
	}
}
