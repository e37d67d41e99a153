// Package session remembers, for one session and its subagents, what ds-guard has refused, what the user has approved
// and which files hold only the agent's own work. Start with [Open].
//
// It needs no hook after a call. Before a call it notes what the call would do, and when that matters it looks at the
// disk or at the client's transcript to see whether it was done. Whatever cannot be read or written counts as not
// remembered, so a fault only leads to a review.
//
// The notes are hashes, in one file for each session under judge/sessions in the state directory. A file is the agent's
// own if it was new or committed before the agent wrote it, and nobody else has changed it since. Edits, redirections,
// tee, cp and mv are followed, but scripts and formatters are not. "sed -i" and a program's redirected output count only
// in Claude Code, whose transcript says when the call ran.
//
// If both the user and a project have set ds-guard up, both check each call. That counts as one try, and is judged and
// logged once.
package session

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/claude/toolcall"
	"downshift/pkg/hook"
	"downshift/pkg/lines"
)

const (
	// maxBytes is the size at which a session's memory starts afresh. It holds several thousand edits.
	maxBytes = 1 << 20
	// keptFor is how long the memory of an idle session is kept.
	keptFor = 7 * 24 * time.Hour
)

// Memory is one session's file of notes. Notes are only appended, each call's in one write, so hooks that run in
// parallel need no lock.
type Memory struct {
	event hook.Event
	// file is "" when the session cannot be remembered.
	file string
	// notes is nil until the file has been read.
	notes map[digest][]note
	// waited is set once this hook has waited for the transcript.
	waited bool
	// second is set when another ds-guard has taken up the same call first.
	second bool
	// movesOthersWork is set when this call moves a file that may be the user's, perhaps in among the agent's own.
	movesOthersWork bool
	// atStake lists the files that were found not to be the agent's own.
	atStake []string
}

// A digest is a hash that is salted with the session's id. Paths, commands and content are stored only as digests.
type digest string

// A note is one line of the file.
type note struct {
	// About is what the note is looked up by.
	About digest `json:"about"`
	// From and To are versions of a file, before and after a call.
	From digest `json:"from,omitempty"`
	To   digest `json:"to,omitempty"`
	// Agent and Call are the client's ids, by which the call is found in its transcript.
	Agent string `json:"agent,omitempty"`
	Call  string `json:"call,omitempty"`
	// At is in Unix milliseconds.
	At int64 `json:"at"`
}

// Open returns the memory of the event's session. It does not touch the disk.
func Open(e hook.Event) *Memory {
	m := &Memory{event: e}
	if state, err := configfile.StateDir(); err == nil && e.Session != "" {
		// ds-guard reviews an agent's writes anywhere in the judge's folder.
		m.file = filepath.Join(state, "judge", "sessions", string(m.digest("session")))
	}
	return m
}

func (m *Memory) digest(parts ...string) digest {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", m.event.Session, parts))
	return digest(fmt.Sprintf("%x", sum[:16]))
}

// recall returns the notes about something, the oldest first.
func (m *Memory) recall(about digest) []note {
	if m.notes == nil {
		m.notes = map[digest][]note{}
		_ = lines.Each(m.file, 1<<10, func(line []byte) {
			var n note
			if json.Unmarshal(line, &n) == nil {
				m.notes[n.About] = append(m.notes[n.About], n)
			}
		})
	}
	return m.notes[about]
}

// add stores notes, and reports whether it could.
func (m *Memory) add(notes ...note) bool {
	if m.file == "" || len(notes) == 0 || !m.makeRoom() {
		return false
	}
	var text []byte
	for _, n := range notes {
		n.At = time.Now().UnixMilli()
		line, _ := json.Marshal(n) // Encoding strings and numbers cannot fail.
		text = append(append(text, line...), '\n')
		if m.notes != nil {
			m.notes[n.About] = append(m.notes[n.About], n)
		}
	}
	f, err := os.OpenFile(m.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.Write(text)
	return err == nil
}

// makeRoom reports whether the file can take more notes. A session's first note clears away the idle sessions.
func (m *Memory) makeRoom() bool {
	if info, err := os.Lstat(m.file); err == nil {
		usable := info.Mode().IsRegular() && info.Size() < maxBytes
		return usable || os.Remove(m.file) == nil
	}
	folder := filepath.Dir(m.file)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	state, _ := configfile.StateDir()
	return configfile.MakeStateDir(state) == nil && os.MkdirAll(folder, 0o700) == nil
}

// ending returns how the call of a note ended. The client writes its transcript a moment late, so the hook waits
// briefly, once, for an ending that is not there.
func (m *Memory) ending(n note) toolcall.Ending {
	const tries, pause = 5, 100 * time.Millisecond
	for try := 0; ; try++ {
		ending, err := toolcall.EndingOf(m.event, n.Agent, n.Call)
		if err != nil || ending.Known() || m.waited {
			return ending
		}
		m.waited = try == tries
		time.Sleep(pause)
	}
}
