// Package atomicfile replaces a user's file so that no reader, and no crash, ever meets half of it.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// maxLinks ends a loop of symbolic links. It is also the limit of Linux.
const maxLinks = 40

// Resolve follows symbolic links, a dangling one included, to the file that holds or will hold the text.
func Resolve(path string) string {
	path = filepath.Clean(path)
	for range maxLinks {
		dir, name := filepath.Split(path)
		if realDir, err := filepath.EvalSymlinks(dir); err == nil {
			path = filepath.Join(realDir, name)
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			// filepath.Join would shorten "a/../b" to "b", which is another file when a is itself a link.
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return filepath.Clean(path)
}

// Write replaces a file in one step, keeping its mode, its owner and any symbolic link to it. Nil text removes it.
// A new file gets newMode, or the usual mode if that is 0.
func Write(path string, text []byte, newMode fs.FileMode) error {
	path = Resolve(path)
	if text == nil {
		return os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	old, statErr := os.Stat(path)
	if statErr == nil {
		newMode = old.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(path), ".ds-"+strconv.FormatUint(rand.Uint64(), 36))
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(newMode, 0o666))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	_, err = f.Write(text)
	if newMode != 0 {
		err = errors.Join(err, f.Chmod(newMode)) // the umask may have taken bits away
	}
	if statErr == nil {
		keepOwner(f, old)
	}
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}
