package vault

import (
	"io/fs"
	"os"
	"syscall"
)

// private relies on the access list that a directory in the user's profile inherits.
func private(fs.FileInfo) bool { return true }

func alive(pid int) bool {
	handle, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = syscall.CloseHandle(handle) }()
	state, _ := syscall.WaitForSingleObject(handle, 0)
	return state == syscall.WAIT_TIMEOUT
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows has no namespaces of process ids, so nothing needs a lock to see a watcher.
func markWatched(*os.File) {}

func watcherFiles(*os.File) []*os.File { return make([]*os.File, 3) }

func unwatched(string) bool { return false }

// mapFile reads the whole file, because Windows cannot replace or delete one that is mapped.
func mapFile(path string) ([]byte, error) { return os.ReadFile(path) }

func inheritOwner(string) {}

func takeBack(dir string) string { return "give your account full control of " + dir }
