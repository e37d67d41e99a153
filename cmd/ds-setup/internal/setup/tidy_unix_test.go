//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUndoRemovesWhatAKilledRunLeft(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, "{}")
	h.run(Install, flags{})
	// The run was killed before its rename, so there is nothing to undo in this folder.
	h.write(h.settings, "{}")
	stage := filepath.Join(filepath.Dir(h.settings), ".ds-stage-1")
	h.write(filepath.Join(stage, ".git", "new"), "{}")
	h.run(Undo, flags{})
	if _, err := os.Stat(stage); err == nil {
		t.Error("the temporary folder is still there")
	}
}
