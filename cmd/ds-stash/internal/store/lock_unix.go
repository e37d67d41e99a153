//go:build unix

package store

import (
	"errors"
	"os"
	"syscall"
)

// lockDir locks the store's directory. Whoever has the file open holds a shared lock, and removing the file takes an
// exclusive one. SQLite's own locks cannot do this, because it takes none on a file that is too damaged to open.
func lockDir(dir string, exclusive bool) (release func(), err error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	how := syscall.LOCK_SH
	if exclusive {
		how = syscall.LOCK_EX
	}
	// Any other error is a file system without such locks, which should not cost the user the store.
	if err := syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		f.Close()
		return nil, errInUse
	}
	return func() { f.Close() }, nil
}
