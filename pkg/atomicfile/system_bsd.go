//go:build unix && !linux

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
)

// copyExtendedAttributes has cp copy them, because Go has no call for the access lists of macOS. The text that cp
// copies with them is dropped.
func copyExtendedAttributes(from, to string) error {
	err := exec.Command("/bin/cp", "-p", "--", from, to).Run()
	return errors.Join(err, os.Chmod(to, 0o600), os.Truncate(to, 0))
}

func replaceFromUnnamed(string, []byte, fs.FileMode) error { return errors.ErrUnsupported }

func reserve(*os.File, int) error { return nil }

func isMounted(string) bool { return false }
