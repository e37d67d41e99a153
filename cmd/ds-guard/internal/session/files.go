package session

import (
	"crypto/sha1"
	"fmt"
	"os"
	"slices"
	"time"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/worktree"
	"downshift/pkg/hook"
	"downshift/pkg/smallfile"
)

// A version is the digest of a path and its content. Each write of the agent's leaves a note that leads from the new
// version to the one before it. A file is the agent's own when those notes lead back to nothing, or to what git has
// committed. A change by anyone else makes a version that has no note, and so breaks the trail.

const (
	// maxFileBytes is the size of the largest file that is followed.
	maxFileBytes = 4 << 20
	// writeWindow is how soon a command must write a file whose content was not known beforehand. The longer a command
	// waits or runs, the likelier it is that the user has saved the file meanwhile.
	writeWindow = 15 * time.Second
)

// blobID returns git's id for the content, so that a version can be compared with a commit. It is "" for no content.
func blobID(content string) string {
	if content == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func (m *Memory) version(path, blob string) digest { return m.digest("version", path, blob) }

// read returns a file's content, which is "" if there is no file, and whether it can be known.
func read(path string) (string, bool) {
	content, err := smallfile.Read(path, maxFileBytes)
	return string(content), err == nil || smallfile.Missing(err)
}

// NoteChanges notes what an edit or a patch is about to make of its files.
func (m *Memory) NoteChanges(changes []hook.FileChange) {
	var writes []write
	for _, change := range changes {
		path := paths.Physical(change.Path)
		before, _ := read(path)
		if after, err := change.Apply(before); err == nil {
			writes = append(writes, write{path: path, contents: []string{after}})
		}
	}
	m.noteWrites(writes)
}

// A write is what a call is about to do to one file.
type write struct {
	path string
	// contents are the texts that the file may have afterwards.
	contents []string
	// open is set when the command may also leave a text that could not be worked out.
	open bool
}

func (m *Memory) noteWrites(writes []write) {
	var notes []note
	for _, w := range writes {
		before, ok := read(w.path)
		if !ok {
			continue
		}
		from := m.version(w.path, blobID(before))
		if before != "" {
			m.settle(w.path, from)
		}
		written := note{About: m.digest("written", w.path)}
		if w.open {
			written = note{About: written.About, From: from, Agent: m.event.Agent, Call: m.event.Call}
		}
		notes = append(notes, written)
		for _, content := range w.contents {
			notes = append(notes, note{About: m.version(w.path, blobID(content)), From: from})
		}
	}
	m.add(notes...)
}

// settle credits a file's current version to the last command that wrote to it, if the file was last changed while that
// command ran.
func (m *Memory) settle(path string, current digest) {
	writes := m.recall(m.digest("written", path))
	if len(writes) == 0 || len(m.recall(current)) > 0 {
		return
	}
	last := writes[len(writes)-1]
	info, err := os.Lstat(path)
	if err != nil || last.Call == "" {
		return
	}
	changed := info.ModTime().Truncate(time.Millisecond)
	if delay := changed.Sub(time.UnixMilli(last.At)); delay < 0 || delay > writeWindow {
		return
	}
	if ending := m.ending(last); ending.Ran && !changed.After(ending.At) {
		m.add(note{About: current, From: last.From})
	}
}

// Owns reports whether all that is unsaved in a file is the agent's own work. The function gives the file's blobs, and
// is nil for a file that git does not track. Any other file is taken to be at stake in this call.
func (m *Memory) Owns(path string, tracked func() (worktree.Blobs, bool)) bool {
	own := !m.movesOthersWork && m.owns(path, tracked)
	if !own {
		m.atStake = append(m.atStake, path)
	}
	return own
}

func (m *Memory) owns(path string, tracked func() (worktree.Blobs, bool)) bool {
	if len(m.recall(m.digest("written", path))) == 0 {
		return false
	}
	content, ok := read(path)
	if !ok {
		return false
	}
	var blobs worktree.Blobs
	if tracked != nil {
		blobs, ok = tracked()
		if !ok {
			return false
		}
	}
	current := m.version(path, blobID(content))
	m.settle(path, current)
	saved := []digest{m.version(path, ""), m.version(path, blobs.Committed)}
	return m.leadsBack(current, saved) && m.leadsBack(m.version(path, blobs.Staged), saved)
}

// leadsBack reports whether the agent's writes alone made a version out of one of the saved ones.
func (m *Memory) leadsBack(version digest, saved []digest) bool {
	seen := map[digest]bool{version: true}
	for queue := []digest{version}; len(queue) > 0; queue = queue[1:] {
		if slices.Contains(saved, queue[0]) {
			return true
		}
		for _, n := range m.recall(queue[0]) {
			if !seen[n.From] {
				seen[n.From] = true
				queue = append(queue, n.From)
			}
		}
	}
	return false
}

// Stakes identifies the present content of the files that [Memory.Owns] has found to be at stake. It is "" if there
// are none.
func (m *Memory) Stakes() string {
	if len(m.atStake) == 0 {
		return ""
	}
	budget := int64(8 * maxFileBytes)
	slices.Sort(m.atStake)
	var states []string
	for _, path := range slices.Compact(m.atStake) {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		state := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		budget -= max(info.Size(), 32<<10) // Opening a file costs something too.
		if budget > 0 {
			if content, ok := read(path); ok {
				state = blobID(content)
			}
		}
		states = append(states, path, state)
	}
	return string(m.digest(states...))
}
