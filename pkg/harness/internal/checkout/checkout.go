// Package checkout finds the git repository around a directory.
package checkout

import (
	"os"
	"path/filepath"
)

// Top returns the top of the repository or worktree that dir is in, or else dir.
func Top(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
	}
	return dir
}
