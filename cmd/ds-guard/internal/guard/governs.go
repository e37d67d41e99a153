package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config/configfile"
	"downshift/pkg/harness"
	"downshift/pkg/tools"
)

// governs is the [edits.Governs] for our own files and the settings of every client.
func governs(path string) (keys []string, ok bool) {
	for _, p := range spellings(path) {
		if isOurState(p) || isOurBinary(p) {
			return nil, true
		}
		if keys, ok := harness.Governs(p); ok {
			return keys, true
		}
	}
	return nil, false
}

// spellings returns a path as it is given and with its links resolved. On macOS and Windows another letter case names
// the same file, so each also comes with its name in lower case, and with all from its first hidden folder on.
func spellings(path string) (all []string) {
	for _, p := range []string{path, atomicfile.Resolve(path)} {
		dir, name := filepath.Split(p)
		variants := []string{p, dir + strings.ToLower(name)}
		if hidden := strings.Index(p, string(filepath.Separator)+"."); hidden >= 0 {
			variants = append(variants, p[:hidden]+strings.ToLower(p[hidden:]))
		}
		for _, variant := range variants {
			if !slices.Contains(all, variant) {
				all = append(all, variant)
			}
		}
	}
	return all
}

// isOurState reports whether a file decides what our tools do: settings, a policy, the redaction key, the script that
// wraps commands, or what the guard remembers.
func isOurState(path string) bool {
	state, _ := configfile.StateDir()
	dir, name := filepath.Dir(path), filepath.Base(path)
	if filepath.Base(dir) == ".downshift" || dir == filepath.Clean(state) {
		return filepath.Ext(name) == ".json" || slices.Contains([]string{"redact.key", "shell-prefix", "judge"}, name)
	}
	return strings.HasPrefix(path, filepath.Join(state, "judge")+string(filepath.Separator))
}

// isOurBinary reports whether a client would start the file as one of our hooks, because it is beside this program or on PATH.
func isOurBinary(path string) bool {
	if _, ok := tools.Of(path); !ok {
		return false
	}
	self, _ := os.Executable()
	dirs := append(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(self))
	return slices.ContainsFunc(dirs, func(dir string) bool { return filepath.Clean(dir) == filepath.Dir(path) })
}
