package store

import (
	"context"
	"fmt"
)

// version is the schema's, kept in SQLite's user_version.
const version = 1

// schema makes the tables. It is a released format: every later release reads a version 1 file, such as
// testdata/version1.db. A store of a later version is refused and left as it is, by Reset too. All times are in Unix
// nanoseconds.
//
// A row of entries describes one stored text:
//
//	handle        "ds_" and ten random characters
//	session       the client's id of the session, or "" for a text from stdin
//	project       the directory that ProjectOf returned
//	source        the command or call with its secrets masked, as one line; "…" follows a cut at 300 bytes
//	source_sum    the SHA-256 of the source's first 8 KiB, also masked
//	supersedes    the handle of the project's previous entry with that source_sum, or ""
//	bytes, lines  the text's size; a last line without a newline counts
//	crc           the text's CRC-32 (IEEE)
//	stored        when it was stored
//	used          when it was last stored, searched or read; 0 marks an entry that is being deleted
//	checkpointed  1 if it was there when the client compacted its session's conversation
//
// A row of chunks holds up to 256 KiB of a text, unchanged. Its entry is the id in entries, and seq counts from 0.
//
// A row of expired holds the handle, session and source of an entry that has expired, and when it did. An error can then
// name the original command. A purged entry has no such row.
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
