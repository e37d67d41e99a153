package store

import (
	"context"
	"fmt"
)

// version is the schema's, kept in SQLite's user_version.
const version = 1

// schema makes the tables. All times are in Unix nanoseconds.
const schema = `
CREATE TABLE entries (
	id           INTEGER PRIMARY KEY,
	handle       TEXT NOT NULL UNIQUE,
	session      TEXT NOT NULL,
	project      TEXT NOT NULL,
	source       TEXT NOT NULL,
	source_sum   BLOB NOT NULL,
	supersedes   TEXT NOT NULL,
	bytes        INTEGER NOT NULL,
	lines        INTEGER NOT NULL,
	crc          INTEGER NOT NULL,
	stored       INTEGER NOT NULL,
	used         INTEGER NOT NULL,
	checkpointed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE chunks (
	entry INTEGER NOT NULL,
	seq   INTEGER NOT NULL,
	data  BLOB NOT NULL,
	PRIMARY KEY (entry, seq)
);
CREATE TABLE expired (
	handle  TEXT PRIMARY KEY,
	session TEXT NOT NULL,
	source  TEXT NOT NULL,
	at      INTEGER NOT NULL
) WITHOUT ROWID;
PRAGMA user_version = 1;
`

// hasSchema reports whether the tables are there, and refuses those of a later release.
func (s *Store) hasSchema() (bool, error) {
	var found int
	if err := s.row("PRAGMA user_version").Scan(&found); err != nil {
		return false, err
	}
	if found > version {
		return false, fmt.Errorf("%w (schema %d, and this one reads %d)", errNewer, found, version)
	}
	return found != 0, nil
}

// prepare readies a connection for writing, and makes the tables in a new file.
func (s *Store) prepare() error {
	made, err := s.hasSchema()
	if err != nil {
		return err
	}
	// What a killed process has written is with the kernel, so only a power cut would need an fsync.
	const settings = "PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 0; PRAGMA temp_store = MEMORY"
	if err := s.exec(settings); err != nil || made {
		return err
	}
	if err := s.exec("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.write(context.Background(), func() error {
		if made, err := s.hasSchema(); err != nil || made {
			return err
		}
		return s.exec(schema)
	})
}
