// Package patch reads the input of the apply_patch tool, which OpenAI's models use for every file change.
package patch

import (
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
)

// unknowable is an old text that no file has. A change with it cannot be applied, so its result counts as unknown.
const unknowable = "\x00"

// Read returns a patch's changes. A deleted file is one whose whole text becomes empty. Relative paths are in dir.
func Read(patch, dir string) []hook.FileChange {
	var r reader
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		path := func() string { return paths.InDir(dir, strings.TrimSpace(name)) }
		switch {
		case strings.HasPrefix(line, "+"):
			r.added.WriteString(line[1:] + "\n")
			r.after.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			r.before.WriteString(line[1:] + "\n")
		case header == "*** Add File" || header == "*** Delete File" || header == "*** Update File":
			r.endFile()
			r.changes = append(r.changes, hook.FileChange{Path: path(), Whole: header != "*** Update File"})
		case header == "*** Move to" && len(r.changes) > 0: // the old file goes, and the hunks land in the new one
			r.last().Whole = true
			r.changes = append(r.changes, hook.FileChange{Path: path(), Old: unknowable})
		case strings.HasPrefix(line, "@@"):
			r.endHunk()
			r.heading = strings.TrimSpace(line[2:])
		case !strings.HasPrefix(header, "*** "):
			r.before.WriteString(strings.TrimPrefix(line, " ") + "\n")
			r.after.WriteString(strings.TrimPrefix(line, " ") + "\n")
		}
	}
	r.endFile()
	return r.changes
}

// A reader holds the changes so far, and the lines of the file and the hunk that are being read.
type reader struct {
	changes       []hook.FileChange
	added         strings.Builder
	heading       string
	before, after strings.Builder
}

func (r *reader) last() *hook.FileChange { return &r.changes[len(r.changes)-1] }

func (r *reader) endHunk() {
	if len(r.changes) > 0 && !r.last().Whole && r.before.Len()+r.after.Len() > 0 {
		r.last().Hunks = append(r.last().Hunks, hook.Hunk{Under: r.heading, Old: r.before.String(), New: r.after.String()})
	}
	r.before.Reset()
	r.after.Reset()
}

func (r *reader) endFile() {
	r.endHunk()
	if len(r.changes) > 0 && r.added.Len() > 0 {
		r.last().New = r.added.String()
	}
	r.heading = ""
	r.added.Reset()
}
