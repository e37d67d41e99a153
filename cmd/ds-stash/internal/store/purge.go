package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Delete removes every trace of some entries, expired ones included. If one is unknown it removes none.
func (s *Store) Delete(ctx context.Context, handles ...string) error {
	defer s.emptyLog()
	return explain(s.write(ctx, func() error {
		for _, handle := range handles {
			var known bool
			if err := s.row("SELECT ?1 IN (SELECT handle FROM entries UNION ALL SELECT handle FROM expired)", handle).Scan(&known); err != nil {
				return err
			}
			if !known {
				return UnknownError{handle}
			}
		}
		for _, handle := range handles {
			if err := s.exec("DELETE FROM expired WHERE handle = ?", handle); err != nil {
				return err
			}
			if err := s.remove(handle); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (s *Store) remove(handle string) error {
	if err := s.exec("DELETE FROM chunks WHERE entry = (SELECT id FROM entries WHERE handle = ?)", handle); err != nil {
		return err
	}
	return s.exec("DELETE FROM entries WHERE handle = ?", handle)
}

// emptyLog rids the write-ahead log of deleted text. If another process is in the way, the last writer to close does.
func (s *Store) emptyLog() { _ = s.exec("PRAGMA wal_checkpoint(TRUNCATE)") }

// Reset removes the store once no process has it open. It needs neither a sound file nor room on the disk, but
// refuses the store of a newer release.
func Reset() error { return reset(longWait) }

func reset(lockWait time.Duration) error {
	path, err := Path()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return explain(retry(context.Background(), lockWait, func() error {
		release, err := lockDir(filepath.Dir(path), true)
		if err != nil {
			return err
		}
		defer release()
		if err := probe(path); Cause(err) == causeLocked || Cause(err) == causeNewer {
			return err
		}
		// The database goes first: SQLite discards a log that it finds beside a new one.
		for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
			if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	}))
}

// probe reads the schema's version under SQLite's exclusive lock. That fails while the file is open in a program that
// does not lock the directory, such as the sqlite3 shell.
func probe(path string) error {
	var s Store
	defer func() { _ = s.disconnect() }()
	if err := s.connect(path, "mode=rw"); err != nil {
		return err
	}
	if err := s.exec("PRAGMA locking_mode = EXCLUSIVE"); err != nil {
		return err
	}
	_, err := s.hasSchema()
	return err
}
