package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

func hasHardLinks(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// copyAttributes leaves the new file with the access list that it inherits from its folder.
func copyAttributes(string, string, fs.FileInfo) error { return nil }

func replaceFromUnnamed(string, []byte, fs.FileMode) error { return errors.ErrUnsupported }

func reserve(*os.File, int) error { return nil }

func isMounted(string) bool { return false }

// Windows has no lock on a folder, so only its age tells that a stage is a leftover.
func shareFolder(string) (unlock func()) { return func() {} }

func claimFolder(string) (unlock func(), ok bool) { return func() {}, false }
