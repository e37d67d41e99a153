// Package transcript reads the files that Claude Code keeps of each session. It is the only reader of them: the log's
// usage records, every replay and the bill all come from here.
package transcript

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/history"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// lineLimit is the length of the longest line that is read.
const lineLimit = 64 << 20

// Source implements [history.Source]. Its sessions have requests and spawns. Package content adds their texts.
type Source struct {
	// Home is the client's folder of settings.
	Home string
	// Watch, if set, is called once for a session. Its result is given each of the model's "tool_use" blocks, and each
	// line of the types "user" and "attachment".
	Watch func() func(agent *history.Agent, kind string, line rawjson.Object)
}

// Dir implements [history.Source].
func (s Source) Dir() string { return paths.Under(s.Home, "projects") }

// Find implements [history.Source]. A session is SESSION.jsonl, with its subagents under SESSION/subagents.
func (Source) Find(dir string, since time.Time) (sessions []string, skipped history.Skipped) {
	dir, _ = filepath.Abs(dir) // the paths below "." would not start with it
	changed := map[string]time.Time{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			skipped.Files++
			return nil //nolint:nilerr // the error is counted, and the walk goes on
		}
		if info, err := os.Stat(path); err == nil && !entry.IsDir() && filepath.Ext(path) == ".jsonl" && info.ModTime().After(since) {
			if folder, _, isChild := strings.Cut(filepath.ToSlash(path[len(dir):]), "/"+childFolder+"/"); isChild {
				path = dir + filepath.FromSlash(folder) + ".jsonl"
			}
			if earliest, found := changed[path]; !found || info.ModTime().Before(earliest) {
				changed[path] = info.ModTime()
			}
		}
		return nil
	})
	// A fork's first line is not older than its parent's. Where it is a copy of that line, the fork has changed later
	// than the parent or, if the parent was resumed, than its earlier subagents.
	started := map[string]string{}
	for path := range changed {
		head, _ := smallfile.Head(path, 16<<10)
		_, after, _ := bytes.Cut(head, []byte(`"timestamp":"`))
		started[path] = string(after[:min(len(after), len("2006-01-02T15:04:05.000"))])
		if bytes.Contains(head, []byte(`"forkedFrom":`)) { // /branch leaves out the first lines, and its next ones can be older
			started[path] = "after all others " + started[path]
		}
	}
	return slices.SortedFunc(maps.Keys(changed), func(a, b string) int {
		return cmp.Or(cmp.Compare(started[a], started[b]), changed[a].Compare(changed[b]), cmp.Compare(a, b))
	}), skipped
}

const childFolder = "subagents"

// Read implements [history.Source].
func (s Source) Read(path string) *history.Session {
	r := newReader(path)
	r.sidechains = true
	if s.Watch != nil {
		r.watch = s.Watch()
	}
	r.readChildren(path) // first, so that the parent's progress lines only fill gaps
	r.readFile(path, r.session.Main)
	return r.session
}

func (r *reader) readChildren(session string) {
	folder := filepath.Join(strings.TrimSuffix(session, ".jsonl"), childFolder)
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		// A Workflow keeps a journal of its run beside its agents' transcripts.
		if err == nil && filepath.Ext(path) == ".jsonl" && filepath.Base(path) != "journal.jsonl" {
			r.readChild(path)
		}
		return nil
	})
}

// readChild reads a subagent's transcript, agent-ID.jsonl, and the .meta.json beside it.
func (r *reader) readChild(path string) *history.Agent {
	base := strings.TrimSuffix(path, ".jsonl")
	child := r.child(strings.TrimPrefix(filepath.Base(base), "agent-"))
	meta := jsonfile.Read(base + ".meta.json")
	child.Call, child.Type = cmp.Or(meta.Get("toolUseId").Text(), child.Call), meta.Get("agentType").Text()
	child.Description = meta.Get("description").Text()
	r.readFile(path, child)
	child.Partial = false
	return child
}
