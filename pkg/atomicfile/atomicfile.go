// Package atomicfile replaces a user's file so that no reader, and no crash, meets half of it. Call [Write].
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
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

// Write replaces a file's text, and keeps its mode, owner, access list, extended attributes and every link to it.
// Nil text removes the file. A new file gets newMode, or the usual mode if that is 0.
//
// The file is replaced in one step, by a rename. Only a file that would lose something by that, such as a hard link or
// a bind mount, is overwritten in place. If the process is killed, it leaves nothing that git could add.
func Write(path string, text []byte, newMode fs.FileMode) error {
	path = Resolve(path)
	Tidy(path)
	if text == nil {
		return os.Remove(path)
	}
	if isFile(path) && (hasHardLinks(path) || isMounted(path)) {
		return overwrite(path, text)
	}
	return replace(path, text, newMode)
}

// WriteOwn is [Write] for a private file that only Downshift uses. It spares a hook the search for bind mounts.
func WriteOwn(path string, text []byte) error {
	path = Resolve(path)
	Tidy(path)
	return replace(path, text, 0o600)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// errNotAlike says that a new file cannot be given all that the old one has.
var errNotAlike = errors.New("the owner or an attribute cannot be copied")

// replace writes the text to a new file, and renames that to path.
func replace(path string, text []byte, newMode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		newMode = old.Mode().Perm()
	}
	if replaceFromUnnamed(path, text, newMode) == nil {
		return nil
	}
	err := inStage(path, func(temp string) error {
		f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(newMode, 0o666))
		if err != nil {
			return err
		}
		return errors.Join(fill(f, path, text, newMode), f.Close())
	})
	isMountPoint := errors.Is(err, syscall.EBUSY)
	if isMountPoint || errors.Is(err, errNotAlike) {
		return overwrite(path, text)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// inStage has create make a file in a stage, and renames that file to path.
func inStage(path string, create func(temp string) error) error {
	stage, remove, err := makeStage(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer remove()
	temp := filepath.Join(stage, newText)
	if err := create(temp); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// fill gives an empty file its text and mode, and the attributes of the file at path that it is to replace.
func fill(f *os.File, path string, text []byte, mode fs.FileMode) error {
	if old, err := os.Stat(path); err == nil && old.Mode().IsRegular() {
		if copyAttributes(path, f.Name(), old) != nil && isWritable(path) {
			return errNotAlike
		}
	}
	_, err := f.Write(text)
	if mode != 0 {
		err = errors.Join(err, f.Chmod(mode)) // the umask may have taken bits away
	}
	return errors.Join(err, f.Sync())
}

func isWritable(path string) bool {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	return err == nil && f.Close() == nil
}
