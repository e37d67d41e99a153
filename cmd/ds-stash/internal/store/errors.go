package store

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrEmpty says that there is no store to read.
var ErrEmpty = errors.New("nothing is stored")

var (
	errInUse   = errors.New("it is in use")
	errTooBig  = errors.New("the text is larger than the store's cap")
	errDamaged = errors.New("an entry does not match its checksum")
	errNewer   = errors.New("a newer ds-stash wrote it")
)

// UnknownError is a handle that was never given out, or was purged.
type UnknownError struct{ Handle string }

func (e UnknownError) Error() string {
	return fmt.Sprintf("unknown handle %.40q: it was mistyped or purged; 'ds-stash list' shows what is stored", e.Handle)
}

// ExpiredError is a handle whose entry went unused for too long, or made room for others.
type ExpiredError struct {
	Handle, Source string
	At             time.Time
}

func (e ExpiredError) Error() string {
	text := e.Handle + " expired on " + e.At.Format(time.DateOnly)
	if e.Source == "" {
		return text + "; it came from stdin"
	}
	return text + "; if it is safe to repeat, run this again: " + e.Source
}

const (
	causeLocked   = "locked"
	causeFull     = "full"
	causeReadOnly = "read-only"
	causeCorrupt  = "corrupt"
	causeNewer    = "newer"
	causeOther    = "other"
)

// Cause classifies an error for the log: "locked", "full", "read-only", "corrupt", "newer" or "other".
func Cause(err error) string {
	switch {
	case errors.Is(err, errInUse):
		return causeLocked
	case errors.Is(err, errTooBig), errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return causeFull
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return causeReadOnly
	case errors.Is(err, errDamaged):
		return causeCorrupt
	case errors.Is(err, errNewer):
		return causeNewer
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return causeOther
	}
	switch failure.Code() {
	case codes.SQLITE_IOERR_SHMSIZE, codes.SQLITE_IOERR_WRITE: // there is no room for the log's index, or a quota is used up
		return causeFull
	case codes.SQLITE_READONLY_RECOVERY: // a writer is about to rebuild the log's index
		return causeLocked
	}
	switch failure.Code() & 0xff { // the primary code, without its extension
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		return causeLocked
	case codes.SQLITE_FULL:
		return causeFull
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return causeReadOnly
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return causeCorrupt
	}
	return causeOther
}

// explain adds to an error where it happened and how to fix it.
func explain(err error) error {
	var state, fix string
	switch Cause(err) {
	case causeLocked:
		state, fix = "is locked", "try again"
	case causeFull:
		state, fix = "is full", "free the disk, run 'ds-stash purge', or raise stash.max_mb in config.json"
	case causeReadOnly:
		state, fix = "cannot be written", "check its owner and mode, or set DOWNSHIFT_STATE_DIR"
	case causeCorrupt:
		state, fix = "is corrupt", "run 'ds-stash purge' to start an empty one"
	case causeNewer:
		state, fix = "cannot be used", "update ds-stash"
	default:
		return err
	}
	path, _ := Path()
	return fmt.Errorf("the store %s %s: %w; %s", path, state, err, fix)
}
