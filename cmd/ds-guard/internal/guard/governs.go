package guard

import (
	"path/filepath"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config/configfile"
	"downshift/pkg/harness"
)

// governs is the [edits.Governs] for our settings, the judge's stored verdicts and the settings of every client. It
// looks at the path as it is given and with its links resolved.
func governs(path string) (keys []string, ok bool) {
	state, _ := configfile.StateDir()
	for _, p := range []string{path, atomicfile.Resolve(path)} {
		dir := filepath.Dir(p)
		ourSettings := filepath.Ext(p) == ".json" && (filepath.Base(dir) == ".downshift" || dir == filepath.Clean(state))
		judgeState := strings.HasPrefix(p, filepath.Join(state, "judge"))
		if ourSettings || judgeState {
			return nil, true
		}
		if keys, ok := harness.Governs(p); ok {
			return keys, true
		}
	}
	return nil, false
}
