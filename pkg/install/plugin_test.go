package install

import (
	"os"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/harness"
)

func TestPluginRegistersWhatSetupDoesByDefault(t *testing.T) {
	text, err := os.ReadFile("../harness/claude/setup/plugin/hooks/hooks.json")
	if err != nil {
		t.Fatal(err)
	}
	var got []Entry
	for _, e := range (ClaudeHooks{}).Entries(text) {
		if _, line, ok := strings.Cut(e.Command, harness.ClaudePluginVariable+"=1 "); ok {
			got = append(got, Entry{e.Event, e.Matcher, line, e.Timeout})
		}
	}
	want := ClaudeEntries(Programs{Route: Route.Binary(), Compact: Compact.Binary()})
	if len(got) != len(want) || slices.ContainsFunc(want, func(e Entry) bool { return !slices.Contains(got, e) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
