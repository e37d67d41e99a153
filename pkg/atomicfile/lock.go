package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// A lock is held for milliseconds, so one of this age was left by a process that was killed.
const staleLock = 10 * time.Second

// Lock waits until no other process holds the lock at a path, and takes it. The lock is an empty directory.
func Lock(path string) (unlock func(), err error) {
	for deadline := time.Now().Add(2 * staleLock); ; time.Sleep(20 * time.Millisecond) {
		err := os.Mkdir(path, 0o700)
		if err == nil {
			return func() { _ = os.Remove(path) }, nil
		}
		if !errors.Is(err, fs.ErrExist) || time.Now().After(deadline) {
			return nil, err
		}
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			_ = os.Remove(path)
		}
	}
}
