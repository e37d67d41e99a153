package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"downshift/pkg/secrets"
)

const (
	// chunkSize bounds the copies that SQLite makes of a value.
	chunkSize   = 256 << 10
	sourceLimit = 300
	// searchedSource is how much of a source is searched for secrets, and tells two runs apart.
	searchedSource = 8 << 10
)

// Origin says where a text came from.
type Origin struct {
	Session, Project string
	// Source is the command or tool call. Its beginning is kept, as one line and without its secrets.
	Source string
}

// Entry describes a stored text.
type Entry struct {
	// Handle is random, and never names another text.
	Handle       string
	Source       string
	Bytes, Lines int64
	Stored       time.Time
	// Supersedes is the handle of an earlier run of the same Source in this project, or "".
	Supersedes string
}

// ProjectOf returns the nearest directory at or above dir that has a .git, or dir itself.
func ProjectOf(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil { // a client and a shell may spell it differently
		dir = resolved
	}
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// Put stores data, which is committed when it returns. It keeps the cap by evicting the least recently used
// entries, and refuses what would not fit in an empty store.
func (s *Store) Put(ctx context.Context, o Origin, data []byte, l Limits) (Entry, error) {
	o.Source = secrets.Mask(o.Source[:min(len(o.Source), searchedSource)], "[secret]")
	e := Entry{Handle: newHandle(), Source: oneLine(o.Source), Bytes: int64(len(data)), Lines: countLines(data), Stored: s.now()}
	room := footprint(e.Bytes)
	if room+emptySize > l.MaxBytes {
		return Entry{}, explain(errTooBig)
	}
	crc := crc32.ChecksumIEEE(data)
	// An eviction is its own transaction, so that a Put that runs out of time leaves less for the next one to do.
	for stored := false; !stored; {
		err := s.write(ctx, func() error {
			if evicted, err := s.evict(l.MaxBytes - room); err != nil || evicted {
				return err
			}
			stored = true
			return s.insert(ctx, &e, o, data, crc)
		})
		if err != nil {
			return Entry{}, explain(err)
		}
	}
	return e, nil
}

func (s *Store) insert(ctx context.Context, e *Entry, o Origin, data []byte, crc uint32) error {
	sum := sha256.Sum256([]byte(o.Source)) // two long commands may differ only past what is kept of them
	if o.Source != "" {
		const lastRun = "SELECT handle FROM entries WHERE project = ? AND source_sum = ? ORDER BY id DESC LIMIT 1"
		err := s.row(lastRun, o.Project, sum[:]).Scan(&e.Supersedes)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	now := e.Stored.UnixNano()
	var id int64
	err := s.row(`INSERT INTO entries (handle, session, project, source, source_sum, supersedes, bytes, lines, crc, stored, used)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		e.Handle, o.Session, o.Project, e.Source, sum[:], e.Supersedes, e.Bytes, e.Lines, crc, now, now).Scan(&id)
	if err != nil {
		return err
	}
	seq := 0
	for chunk := range slices.Chunk(data, chunkSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.exec("INSERT INTO chunks (entry, seq, data) VALUES (?, ?, ?)", id, seq, chunk); err != nil {
			return err
		}
		seq++
	}
	return nil
}

// newHandle returns a handle of 50 random bits. That costs a model few tokens, and is enough never to repeat in one store.
func newHandle() string { return "ds_" + strings.ToLower(rand.Text()[:10]) }

func countLines(data []byte) int64 {
	n := int64(bytes.Count(data, []byte{'\n'}))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		n++
	}
	return n
}

// oneLine makes a source short and safe to print.
func oneLine(source string) string {
	if len(source) > sourceLimit {
		source = source[:sourceLimit] + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(source, ""))
}
