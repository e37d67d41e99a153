package program

import (
	"os"
	"os/exec"
	"path/filepath"

	"downshift/pkg/tools"
)

// Find returns how a client should start a tool, or "" when the tool is not installed. The copy beside
// this program comes first, then PATH, then a path that is already registered and still works.
func Find(tool tools.Tool, registered string) string {
	onPath, pathErr := exec.LookPath(tool.Binary())
	if self, err := os.Executable(); err == nil {
		beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), tool.Binary()))
		if err == nil && (pathErr != nil || !SameFile(beside, onPath)) {
			return beside
		}
	}
	if pathErr == nil {
		return tool.Binary() // unlike a path, the name also works in settings that are synced to another machine
	}
	if _, err := exec.LookPath(registered); err == nil && filepath.IsAbs(registered) {
		return registered
	}
	return ""
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
