// Package logfile is the part of the event log that ds-route links: the files, the writing of a record, the hashed ids
// and ds-route's own kinds of record. The package eventlog adds the other tools' kinds and the reader.
//
// Call [Kinds.Append] on [RouteKinds] to write a record.
// Records hold metadata only. Build their fields with [Hash] and [ModelName], and never from a prompt, a command,
// a path or a tool's output.
package logfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"downshift/pkg/config/configfile"
)

// Version is the "v" of every record.
const Version = 1

// LineLimit is far above any record's length.
const LineLimit = 64 << 10

// Header starts every record, after the keys "v" and "kind".
type Header struct {
	Time    string `json:"time,omitempty"`    // RFC 3339 in UTC; Append fills it in
	Harness string `json:"harness,omitempty"` // the client, such as "claude-code"
	Session string `json:"session,omitempty"` // the Hash of the session's id
}

// HeaderOf returns the header for a record of an agent session.
func HeaderOf(harness, session string) Header {
	return Header{Harness: harness, Session: Hash(session)}
}

func (h *Header) header() *Header { return h }

// At returns the record's time, or the zero time.
func (h *Header) At() time.Time {
	t, _ := time.Parse(time.RFC3339, h.Time)
	return t
}

// Record is a pointer to one of the log's record types.
type Record interface {
	At() time.Time
	header() *Header
}

// fileName names the file of the month that has the time t.
func fileName(t time.Time) string { return "events-" + t.UTC().Format("2006-01") + ".jsonl" }

// Files returns the paths of the log's files in a state directory, from the month that has the given time on.
func Files(dir string, since time.Time) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, "events-") && strings.HasSuffix(name, ".jsonl") && name >= fileName(since) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

// Append adds a record to this month's file. One write in append mode keeps parallel hooks' lines apart.
// There is no fsync, so a crash of the machine may lose the last records.
func (kinds Kinds) Append(r Record) error {
	dir, err := configfile.StateDir()
	if err != nil {
		return err
	}
	now := time.Now()
	r.header().Time = now.UTC().Format(time.RFC3339)
	line := kinds.Encode(r)
	if line == nil {
		return fmt.Errorf("%T is not a kind of record", r)
	}
	path := filepath.Join(dir, fileName(now))
	// O_NONBLOCK keeps a hook from waiting for ever if the path is a named pipe.
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	f, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && configfile.MakeStateDir(dir) == nil {
		f, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(line)
	return errors.Join(err, f.Close())
}

// Later returns a function that appends the record, for a hook.Reply. A failure to log changes nothing else.
func (kinds Kinds) Later(r Record) func() {
	return func() { _ = kinds.Append(r) }
}
