// Package memo carries a fact from one event to a later one, for a client whose events share no id.
package memo

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/smallfile"
)

// Life is how long a memo is kept after its last change.
const Life = 24 * time.Hour

const sizeLimit = 4 << 10

// Memo is a file in the state directory, named by a hash. Like the log, it may hold only metadata. The zero Memo
// stands for one that cannot exist, because there is no state directory.
type Memo string

// Of returns the memo that the keys name. The first should be the client's name, and the second the session.
func Of(keys ...string) Memo {
	dir, err := configfile.StateDir()
	if err != nil {
		return ""
	}
	return Memo(filepath.Join(dir, "memos", Digest(keys...)))
}

// Digest tells texts apart without keeping them. crypto/sha256 would add its start-up time to every hook.
func Digest(texts ...string) string {
	sum := fnv.New128a()
	fmt.Fprintf(sum, "%q", texts)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// Read returns the memo's text. It is false when there is no such memo.
func (m Memo) Read() (text string, ok bool) {
	data, err := smallfile.Read(string(m), sizeLimit)
	return string(data), err == nil
}

// Writable reports whether a write is likely to succeed. It changes nothing.
func (m Memo) Writable() bool {
	for dir := filepath.Dir(string(m)); m != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			return info.IsDir() && smallfile.Writable(dir)
		}
	}
	return false
}

// Write replaces the memo in one step.
func (m Memo) Write(text string) error {
	if err := m.prepare(); err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", m, os.Getpid())
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, string(m))
}

// Append adds a line in one write, so that hooks which run at once lose none.
func (m Memo) Append(line string) error {
	if err := m.prepare(); err != nil {
		return err
	}
	file, err := os.OpenFile(string(m), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}

// prepare makes the folder of all memos, and removes those that have expired.
func (m Memo) prepare() error {
	if m == "" {
		return os.ErrNotExist
	}
	dir := filepath.Dir(string(m))
	RemoveOld(dir, Life)
	return os.MkdirAll(dir, 0o700)
}

// RemoveOld removes the files in a folder that have not changed for the given time.
func RemoveOld(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
