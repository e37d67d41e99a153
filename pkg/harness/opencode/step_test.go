package opencode

import (
	"path/filepath"
	"slices"
	"testing"

	"downshift/pkg/rawjson"
)

func TestAStepHasEveryFileOfAPatch(t *testing.T) {
	const patch = "*** Begin Patch\r\n*** Add File: a\r\n+*** Add File: text\n*** Update File:b\n*** Move to: auth/c:d\n@@\n" +
		" *** Delete File: context\n*** Delete File: e\n*** End Patch"
	facts := rawjson.Value(`{"step": {"call": {"tool": "apply_patch", "patchText": ` + string(rawjson.String(patch)) + `}}}`)
	dir := t.TempDir()
	var want []string
	for _, name := range []string{"a", "b", "auth/c:d", "e"} {
		want = append(want, filepath.Join(dir, name))
	}
	if got := readStep(facts.Object(), dir).Files; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
