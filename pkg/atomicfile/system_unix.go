//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

func hasHardLinks(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}

// copyAttributes gives an empty file the owner, access list and extended attributes of another. Without the owner, a
// run under sudo would leave the user's file to root.
func copyAttributes(from, to string, old fs.FileInfo) error {
	var err error
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		err = os.Chown(to, int(stat.Uid), int(stat.Gid))
	}
	return errors.Join(err, copyExtendedAttributes(from, to))
}

// shareFolder takes a lock that many may hold, and that ends with the process. It waits only as long as [Tidy] may
// need, because another program can hold a lock on the folder for any time.
func shareFolder(dir string) (unlock func()) {
	for range 50 {
		unlock, err := lockFolder(dir, syscall.LOCK_SH)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return unlock
		}
		time.Sleep(2 * time.Millisecond)
	}
	return func() {}
}

// claimFolder takes the lock of shareFolder alone, if nobody holds it.
func claimFolder(dir string) (unlock func(), ok bool) {
	unlock, err := lockFolder(dir, syscall.LOCK_EX)
	return unlock, err == nil
}

func lockFolder(dir string, how int) (unlock func(), err error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return func() {}, err
	}
	if err := syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB); err != nil {
		_ = f.Close()
		return func() {}, err
	}
	return func() { _ = f.Close() }, nil
}
