package atomicfile

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"downshift/pkg/smallfile"
)

// A stage is a private folder beside a file, in which the file's next text is written. That text may hold secrets, so
// the stage is ".ds-stage-NUMBER/.git": git neither lists nor adds a path with that name in it, not even by force.
const (
	stagePrefix = ".ds-stage-"
	stageName   = ".git"

	// These are the files in a stage.
	newText    = "new"
	oldText    = "old"    // only when a file is overwritten in place
	targetName = "target" // has the path of that file, from just before it is changed
)

const (
	// staleStage is the age at which a stage is taken for a leftover, where no lock can tell.
	staleStage = 10 * time.Minute
	// keepOldText is how long the old text of a file that may be half written is kept.
	keepOldText = 7 * 24 * time.Hour
)

// makeStage makes a stage in a folder. Until remove is called, a shared lock on the folder keeps [Tidy] away.
func makeStage(dir string) (stage string, remove func(), err error) {
	unlock := shareFolder(dir)
	outer, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		unlock()
		return "", nil, err
	}
	remove = func() {
		_ = os.RemoveAll(outer)
		unlock()
	}
	stage = filepath.Join(outer, stageName)
	if err := os.Mkdir(stage, 0o700); err != nil {
		remove()
		return "", nil, err
	}
	return stage, remove, nil
}

// Tidy removes what writers that were killed have left in the folder of a file.
func Tidy(path string) { TidyFolder(filepath.Dir(Resolve(path))) }

// TidyFolder removes what writers that were killed have left in a folder.
func TidyFolder(dir string) {
	unlock, noWriters := claimFolder(dir)
	defer unlock()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !isLeftover(entry) {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		age := time.Since(info.ModTime())
		leftover := filepath.Join(dir, entry.Name())
		inUse := !noWriters && age < staleStage
		if inUse || age < keepOldText && mayBeHalfWritten(filepath.Join(leftover, stageName)) {
			continue
		}
		_ = os.RemoveAll(leftover)
	}
}

// isLeftover recognises a stage, and the temporary file of an older release: ".ds-" and 64 random bits in base 36.
func isLeftover(entry fs.DirEntry) bool {
	if number, ok := strings.CutPrefix(entry.Name(), stagePrefix); ok {
		_, err := strconv.ParseUint(number, 10, 64)
		return err == nil && entry.IsDir()
	}
	random, ok := strings.CutPrefix(entry.Name(), ".ds-")
	const digits = "0123456789"
	isWord := !strings.ContainsAny(strings.TrimRight(random, digits), digits) // such as a user's .ds-backup202401
	if !ok || len(random) < 12 || isWord {
		return false
	}
	number, err := strconv.ParseUint(random, 36, 64)
	return err == nil && strconv.FormatUint(number, 36) == random && entry.Type().IsRegular()
}

// mayBeHalfWritten reports whether a stage was used to overwrite a file that now has neither its old nor its new text.
func mayBeHalfWritten(stage string) bool {
	const limit = 64 << 20
	target, _ := smallfile.Read(filepath.Join(stage, targetName), limit)
	now, err := smallfile.Read(string(target), limit)
	if err != nil {
		return !smallfile.Missing(err)
	}
	before, _ := smallfile.Read(filepath.Join(stage, oldText), limit)
	after, _ := smallfile.Read(filepath.Join(stage, newText), limit)
	return !bytes.Equal(now, before) && !bytes.Equal(now, after)
}
