package vault

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// sharedMemory is where Linux keeps files in memory. The sandbox of Claude Code gives a command a /dev of its own, in
// which a vault cannot be seen.
const sharedMemory = "/dev/shm"

// File returns the path of a file that holds just a placeholder's value, for a shell to read.
func (v *Vault) File(placeholder string) (string, error) {
	value, _ := v.Resolve(placeholder)
	return v.FileWith(value.Plain())
}

// FileWith is [Vault.File] for any spelling of a value. The file is not named after a placeholder, because its path
// goes into a command that the hook sees again, and would refuse for a misspelt placeholder.
func (v *Vault) FileWith(text string) (string, error) {
	dir := v.dir
	if strings.HasPrefix(v.dir, sharedMemory+"/") && makeOutsideDir(v.dir) == nil {
		dir = outsideDir(v.dir)
	}
	path := filepath.Join(dir, "value-"+v.key.Digest(text)[:UnkeptDigits])
	return path, createOnce(path, []byte(text))
}

// outsideRoot holds a directory for each vault in shared memory, with the values that its commands have used. The
// client's sandbox hides /dev/shm from a command. This directory may be on disk, and goes when the vault is deleted.
func outsideRoot() string {
	return filepath.Join(os.TempDir(), "downshift-values-"+strconv.Itoa(os.Getuid()))
}

// outsideDir ends in ".git", so that git cannot add a value even if the temporary directory is inside a repository.
func outsideDir(vault string) string {
	return filepath.Join(outsideRoot(), filepath.Base(vault), ".git")
}

func makeOutsideDir(vault string) error {
	if err := makePrivate(outsideRoot()); err != nil {
		return err
	}
	return os.MkdirAll(outsideDir(vault), 0o700)
}

func removeOutsideDir(vault string) error {
	if !isPrivateDir(outsideRoot()) {
		return nil
	}
	return os.RemoveAll(filepath.Dir(outsideDir(vault)))
}

// sweepOutsideDirs deletes the values whose vault has gone without them, as at a restart of the machine. It spares
// new ones, because a container may share the temporary directory and have shared memory of its own.
func sweepOutsideDirs(root string) {
	entries, _ := os.ReadDir(outsideRoot())
	for _, entry := range entries {
		vault := filepath.Join(root, entry.Name())
		if _, err := os.Stat(vault); err != nil && time.Since(lastChange(outsideDir(vault))) > time.Hour {
			_ = removeOutsideDir(vault)
		}
	}
}
