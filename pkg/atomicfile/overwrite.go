package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// overwrite changes a file in place. A crash can interrupt that, so a copy of the old text is kept until it is done.
func overwrite(path string, text []byte) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer f.Close()
	old, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	stage, remove, err := makeStage(filepath.Dir(path))
	if err != nil { // a file is often mounted into a folder that is read-only
		TidyFolder(os.TempDir())
		stage, remove, err = makeStage(os.TempDir())
	}
	if err != nil {
		return fmt.Errorf("cannot keep a copy of %s: %w", path, err)
	}
	err = errors.Join(
		writeSynced(filepath.Join(stage, newText), text),
		writeSynced(filepath.Join(stage, oldText), old),
		reserve(f, len(text)),
	)
	if err == nil {
		err = writeSynced(filepath.Join(stage, targetName), []byte(path))
	}
	if err == nil {
		err = setText(f, text, len(old))
		if err != nil && setText(f, old, 0) != nil {
			return fmt.Errorf("%s may be half written (%w); its old text is in %s", path, err, filepath.Join(stage, oldText))
		}
	}
	remove()
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// setText gives a file its text in one write. Line breaks cover the rest of a longer old text, so that a process
// which is killed before it has shortened the file leaves only blank lines at the end.
func setText(f *os.File, text []byte, oldSize int) error {
	padding := bytes.Repeat([]byte("\n"), max(0, oldSize-len(text)))
	if _, err := f.WriteAt(slices.Concat(text, padding), 0); err != nil {
		return err
	}
	return errors.Join(f.Truncate(int64(len(text))), f.Sync())
}

func writeSynced(path string, text []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Sync(), f.Close())
}
