package transcript

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"time"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/rawjson"
)

const (
	// EndSize is how much of a running session's log a hook reads before it answers.
	EndSize = 4 << 20
	// Only so many logs count as recent, and none that is older.
	mostRecent = 20
	oldest     = 30 * 24 * time.Hour
)

// Sessions is the client's folder session-state, which has a folder for each session.
type Sessions string

// Path returns the path of a session's log, or "".
func (s Sessions) Path(session string) string {
	if !filepath.IsLocal(session) {
		return ""
	}
	return paths.Under(string(s), session, "events.jsonl")
}

// Has reports whether an id is that of a session. Its folder is there before its log is.
func (s Sessions) Has(id string) bool {
	path := s.Path(id)
	_, err := os.Stat(filepath.Dir(path))
	return path != "" && err == nil
}

// Recent returns the sessions whose logs were written last, the latest first.
func (s Sessions) Recent() (sessions []string) {
	entries, _ := os.ReadDir(string(s))
	written := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := os.Stat(s.Path(entry.Name())); err == nil && time.Since(info.ModTime()) < oldest {
			sessions = append(sessions, entry.Name())
			written[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(sessions, func(a, b string) int { return written[b].Compare(written[a]) })
	return sessions[:min(len(sessions), mostRecent)]
}

// Of returns the session in which a subagent runs, or "".
func (s Sessions) Of(agent string) string {
	mark := append([]byte(`"agentId":`), rawjson.String(agent)...)
	for _, session := range s.Recent() {
		if bytes.Contains(tail(s.Path(session), EndSize), mark) {
			return session
		}
	}
	return ""
}

// Await calls read each time that a log has grown, until read returns true or the deadline has passed. The client writes
// its log only after 100 ms in which nothing has happened, so a hook starts before the cause of its event is there.
func Await(path string, deadline time.Time, read func(written time.Time) bool) {
	for size := int64(-1); ; time.Sleep(10 * time.Millisecond) {
		late := time.Now().After(deadline)
		if info, err := os.Stat(path); err == nil && info.Size() != size {
			size = info.Size()
			if read(info.ModTime()) {
				return
			}
		}
		if late {
			return
		}
	}
}
