// Package paths resolves the paths in a client's events and settings.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Under joins a path to a directory that may be unknown, which gives "".
func Under(dir string, path ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(path...))
}

// UnderHome joins a path to the home directory. It is "" when there is no home.
func UnderHome(path ...string) string {
	home, _ := os.UserHomeDir()
	return Under(home, path...)
}

// FromDir resolves a path that a tool was given in dir.
func FromDir(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return UnderHome(rest)
	}
	return InDir(dir, path)
}

// InDir is FromDir for a client to which "~" is an ordinary name.
func InDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Within returns dir if it is inside root, and root otherwise.
func Within(root, dir string) string {
	if rel, err := filepath.Rel(root, dir); root == "" || err == nil && filepath.IsLocal(rel) {
		return dir
	}
	return root
}
