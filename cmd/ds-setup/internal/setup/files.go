package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// readFile returns a file's text, or nil if there is no such file.
func readFile(path string) ([]byte, error) {
	text, err := smallfile.Read(path, jsonfile.Limit)
	if smallfile.Missing(err) {
		return nil, nil
	}
	return text, err
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// missingDirs lists the directories that writing path would create.
func missingDirs(path string) []string {
	var dirs []string
	for dir := filepath.Dir(atomicfile.Resolve(path)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

// ownDirs lists the directories of a mod's file that we made: its own and the one above, as far as one of the two is
// named after a tool. The name of ds-redact's second mod has a suffix.
func ownDirs(path string) []string {
	dirs := []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))}
	i := slices.IndexFunc(dirs, func(dir string) bool { _, ok := tools.Of(strings.TrimSuffix(dir, "-restore")); return ok })
	return dirs[:i+1]
}

// removeEmpty removes those of the directories that are empty, deepest first.
func removeEmpty(dirs []string) {
	for _, dir := range slices.SortedFunc(slices.Values(dirs), func(a, b string) int { return len(b) - len(a) }) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // fails, as it should, when something is left in it
		}
	}
}
