// Package store keeps tool results in one SQLite file in the state directory. Call [Open] to write, and
// [OpenReadOnly] to read, which also works where that directory cannot be written.
//
// An entry never changes once [Store.Put] has returned it. Every later release reads a version 1 file, which schema.go specifies.
//
// The file is stash/stash.db, with stash.db-wal and stash.db-shm beside it. The directory is 0700 and the files are 0600.
// The text is not encrypted. SQLite's write-ahead log does not work on a network file system.
//
// An entry is one transaction, so a killed process leaves all of it or none. Nothing is synced to disk, so a power cut can
// lose entries or corrupt the store. A damaged entry gives an error, and never wrong text. Deleted text is overwritten in
// the file, and the log is emptied at once or when the last writer closes.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"

	"downshift/pkg/config/configfile"
)

const (
	// shortWait is how long a writer without a deadline of its own waits for a lock.
	shortWait = time.Second
	// longWait is how long a reader or a purge waits. They have no hook's deadline to meet.
	longWait = 5 * time.Second
)

// A Store is one connection to the file. It is not for concurrent use.
type Store struct {
	db       *sql.DB
	conn     *sql.Conn
	release  func() // unlocks the directory, after which Reset may remove the file
	lockWait time.Duration
	now      func() time.Time
}

// Path returns where the file is, or would be.
func Path() (string, error) {
	dir, err := configfile.StateDir()
	return filepath.Join(dir, "stash", "stash.db"), err
}

// Exists reports whether there is a store, without opening it.
func Exists() bool {
	path, err := Path()
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

// Open opens the store for writing, and creates it if there is none. It waits only briefly for a lock.
func Open() (*Store, error) { return open(shortWait) }

func open(lockWait time.Duration) (*Store, error) {
	path, err := Path()
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(path)
	if err := configfile.MakeStateDir(filepath.Dir(dir)); err != nil {
		return nil, explain(err)
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, explain(err)
	}
	return start(dir, lockWait, func(s *Store) error {
		// SQLite would make the file readable by all, and gives its journals the file's mode.
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			err = f.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := s.connect(path, "mode=rw"); err != nil {
			return err
		}
		return s.prepare()
	})
}

// OpenReadOnly opens the store for reading. The error is [ErrEmpty] if nothing was ever stored.
func OpenReadOnly() (*Store, error) {
	path, err := Path()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, ErrEmpty
	}
	return start(filepath.Dir(path), longWait, func(s *Store) error {
		err := s.connectToRead(path, "mode=ro")
		if Cause(err) == causeReadOnly && logIsEmpty(path) {
			// A backup or another SQLite program has left no log files, and this process may not create them.
			// With no log, the database file has all the data and can be read alone.
			_ = s.disconnect()
			return s.connectToRead(path, "mode=ro&immutable=1")
		}
		return err
	})
}

func logIsEmpty(path string) bool {
	log, err := os.Stat(path + "-wal")
	return err != nil || log.Size() == 0
}

// start locks the directory and calls connect, and tries again while the store is locked.
func start(dir string, lockWait time.Duration, connect func(*Store) error) (*Store, error) {
	s := &Store{lockWait: lockWait, now: time.Now, release: func() {}}
	err := retry(context.Background(), lockWait, func() error {
		release, err := lockDir(dir, false)
		if err != nil {
			return err
		}
		s.release = release
		if err = connect(s); err != nil {
			_ = s.Close()
		}
		return err
	})
	if err != nil {
		return nil, explain(err)
	}
	return s, nil
}

func (s *Store) connectToRead(path, options string) error {
	if err := s.connect(path, options); err != nil {
		return err
	}
	made, err := s.hasSchema()
	if err == nil && !made {
		return ErrEmpty
	}
	return err
}

func (s *Store) connect(path, options string) (err error) {
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	if s.db, err = sql.Open("sqlite", name.String()); err != nil {
		return err
	}
	if s.conn, err = s.db.Conn(context.Background()); err != nil {
		return err
	}
	// A reader that may not write needs the log and its index to be there. With them it can recover, in its own
	// memory, from a writer that was killed; a rollback journal would lock it out until the next writer came.
	return s.conn.Raw(func(driver any) error {
		control, ok := driver.(sqlite.FileControl)
		if !ok {
			return fmt.Errorf("the driver %T has no file control", driver)
		}
		_, err := control.FileControlPersistWAL("main", 1)
		return err
	})
}

func (s *Store) disconnect() (err error) {
	if s.conn != nil {
		err = s.conn.Close()
	}
	if s.db != nil {
		err = errors.Join(err, s.db.Close())
	}
	s.conn, s.db = nil, nil
	return err
}

// Close closes the store. The last writer to close empties the log.
func (s *Store) Close() error {
	err := s.disconnect()
	s.release()
	s.release = func() {}
	return explain(err)
}
