package setup

import (
	"fmt"
	"path/filepath"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config/configfile"
)

// lock keeps other runs from writing. One that planned meanwhile finds its files changed, and stops.
func lock(stateDir string) (unlock func(), err error) {
	if err := configfile.MakeStateDir(stateDir); err != nil {
		return nil, fmt.Errorf("cannot save a backup: %w", err)
	}
	unlock, err = atomicfile.Lock(filepath.Join(stateDir, "setup.lock"))
	if err != nil {
		return nil, fmt.Errorf("cannot lock the state directory: %w", err)
	}
	return unlock, nil
}
