package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/config/configfile"
)

// A run takes milliseconds, so a lock of this age was left by one that was killed.
const staleLock = 10 * time.Second

// lock keeps other runs from writing. One that planned meanwhile finds its files changed, and stops.
func lock(stateDir string) (unlock func(), err error) {
	if err := configfile.MakeStateDir(stateDir); err != nil {
		return nil, fmt.Errorf("cannot save a backup: %w", err)
	}
	path := filepath.Join(stateDir, "setup.lock")
	for deadline := time.Now().Add(2 * staleLock); ; time.Sleep(20 * time.Millisecond) {
		err := os.Mkdir(path, 0o700)
		if err == nil {
			return func() { _ = os.Remove(path) }, nil
		}
		if !errors.Is(err, fs.ErrExist) || time.Now().After(deadline) {
			return nil, fmt.Errorf("cannot lock the state directory: %w", err)
		}
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(path)
		}
	}
}
