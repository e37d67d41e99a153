//go:build unix

package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"downshift/pkg/shell"
)

func private(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o077 == 0
}

func alive(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// detached lets the watcher outlive a client whose whole process group is killed.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// markWatched takes a lock on a vault's open directory. It lasts until every process with that file has ended.
func markWatched(dir *os.File) { _ = syscall.Flock(int(dir.Fd()), syscall.LOCK_SH) }

func watcherFiles(lock *os.File) []*os.File { return []*os.File{nil, nil, nil, lock} }

// unwatched reports whether it is sure that no process holds the lock of markWatched.
func unwatched(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// mapFile returns a file's content, of which the system reads only the pages that are used. It stays until the
// process ends.
func mapFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
}

// inheritOwner gives a file that root has made to the owner of its directory.
func inheritOwner(path string) {
	var parent syscall.Stat_t
	if os.Geteuid() == 0 && syscall.Stat(filepath.Dir(path), &parent) == nil {
		_ = os.Lchown(path, int(parent.Uid), int(parent.Gid))
	}
}

// takeBack says how the user gets back a directory whose files they cannot read.
func takeBack(dir string) string {
	return fmt.Sprintf("to get it back, run: sudo chown -R %d %s && chmod -R u+rwX %[2]s", os.Getuid(), shell.Quote(dir))
}
