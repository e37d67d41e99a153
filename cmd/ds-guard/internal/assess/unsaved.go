package assess

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// work lists the files that neither git nor a build would bring back, as they are shown to the user.
type work struct{ edited, untracked, ignored []string }

func (w work) empty() bool { return len(w.edited)+len(w.untracked)+len(w.ignored) == 0 }

// describe returns the work as a phrase, and notes each kind as a fact.
func (a *assessor) describe(w work) string {
	var phrases []string
	for _, kind := range []struct {
		files       []string
		noun, state string
	}{
		{w.edited, "file", " with uncommitted changes"},
		{w.untracked, "untracked file", ""},
		{w.ignored, "ignored file", " that no build makes"},
	} {
		if len(kind.files) == 0 {
			continue
		}
		slices.Sort(kind.files)
		files := slices.Compact(kind.files)
		names := strings.Join(files[:min(3, len(files))], ", ")
		if len(files) > 3 {
			names += ", …"
		}
		phrase := report.Counted(len(files), kind.noun) + kind.state + " (" + names + ")"
		a.report.Note("Would be lost: %s.", phrase)
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, " and ")
}

// maxPathspecs is where asking about a common directory becomes cheaper than naming each path, because git compares
// every file with every name.
const maxPathspecs = 16

// status lists what is not committed at or below the targets, less what the line has already saved. With others, it
// also lists untracked and ignored files.
func (a *assessor) status(tree worktree.Tree, others bool, targets ...string) []worktree.Entry {
	if !a.report.MayQuery() {
		return nil
	}
	asked := targets
	if len(targets) > maxPathspecs {
		asked = []string{paths.CommonDir(targets)}
	}
	all, err := tree.Status(a.ctx, others, asked...)
	a.report.Fail(err)
	if len(all) == 0 {
		return nil
	}
	wanted := make(map[string]bool, len(targets))
	for _, path := range targets {
		wanted[path] = true
	}
	var entries []worktree.Entry
	byPath := map[string]worktree.Entry{}
	for _, entry := range all {
		untrackedSaved := entry.Untracked && a.earlier.Committed(tree.Root, true, a.current.past)
		editSaved := (entry.Edited || entry.Staged) && a.earlier.Committed(tree.Root, false, a.current.past)
		if untrackedSaved || editSaved {
			continue
		}
		byPath[entry.Path] = entry
		if _, ok := nearest(wanted, entry.Path); ok {
			entries = append(entries, entry)
		}
	}
	// Git names an untracked or ignored directory, not the path inside it that was asked about.
	for _, path := range targets {
		if entry, ok := nearest(byPath, filepath.Dir(path)); ok && paths.Exists(path) {
			entry.Path = path
			entries = append(entries, entry)
		}
	}
	return entries
}

// nearest returns the value for path or the closest directory above it.
func nearest[V any](values map[string]V, path string) (V, bool) {
	for {
		value, ok := values[path]
		end := strings.LastIndexByte(path, filepath.Separator)
		if ok || end < 0 {
			return value, ok
		}
		path = path[:end]
	}
}

// unsaved returns the work that would be lost with the entries. It leaves out what a build makes again, and the
// agent's own work.
func (a *assessor) unsaved(tree worktree.Tree, entries []worktree.Entry) work {
	var w work
	blobs := sync.OnceValue(func() map[string]worktree.Blobs {
		all, _ := tree.Blobs(a.ctx) // Without an answer, no tracked file counts as the agent's own.
		return all
	})
	for _, entry := range entries {
		if a.earlier.Copied(entry.Path, a.current.past) {
			continue
		}
		if entry.Edited || entry.Staged {
			tracked := func() (worktree.Blobs, bool) {
				found, ok := blobs()[entry.Path]
				return found, ok
			}
			if a.setting.Own == nil || !a.setting.Own(entry.Path, tracked) {
				w.edited = append(w.edited, a.finder.Landmarks().Show(entry.Path))
			}
			continue
		}
		name := paths.Relative(entry.Path, tree.Root)
		if isRebuilt(entry, name) {
			continue
		}
		if entry.Untracked {
			w.untracked = append(w.untracked, a.filesIn(entry.Path, anyFile)...)
			continue
		}
		isPrecious := func(file string) bool {
			return paths.IsPrecious(paths.Relative(file, tree.Root)) && !paths.IsFetched(name)
		}
		w.ignored = append(w.ignored, a.filesIn(entry.Path, isPrecious)...)
	}
	return w
}

// isRebuilt reports whether tools would make an untracked or ignored entry again, going by its name in the repository.
func isRebuilt(entry worktree.Entry, name string) bool {
	// Among sources, a directory called "build" or "logs" is more source.
	if entry.Untracked && paths.InSourceDir(name) && !paths.InCache(name) && (paths.IsDir(entry.Path) || !paths.IsOutput(name)) {
		return false
	}
	return paths.IsGenerated(name) && !paths.Named(name, ".env", ".env.*")
}

func anyFile(string) bool { return true }

// maxListed bounds the walk of one directory: by then its kind is clear.
const maxListed = 1000

// filesIn lists the files at or below root that have content, are not generated, are not the agent's own and pass
// the test.
func (a *assessor) filesIn(root string, counts func(file string) bool) []string {
	var files []string
	visited, own := 0, 0
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case visited > maxListed || !a.report.MayLook(1):
			// The agent's own files say nothing of those that were not reached.
			if own > 0 && len(files) == 0 {
				files = append(files, a.finder.Landmarks().Show(root))
			}
			return filepath.SkipAll
		case err != nil:
			if !os.IsNotExist(err) {
				files = append(files, a.finder.Landmarks().Show(file))
			}
		case file != root && paths.IsGenerated(entry.Name()):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case entry.Type().IsRegular() && counts(file):
			if a.isOwn(file) {
				own++
			} else if info, err := entry.Info(); err != nil || info.Size() > 0 {
				files = append(files, a.finder.Landmarks().Show(file))
			}
		}
		return nil
	})
	return files
}

// isOwn reports whether the agent made a file that git does not track, and nobody else has changed it.
func (a *assessor) isOwn(file string) bool { return a.setting.Own != nil && a.setting.Own(file, nil) }

// onlyOwn reports whether root is a file of the agent's own, or a directory that has some and no others.
func (a *assessor) onlyOwn(root string) bool {
	own, others, visited := 0, 0, 0
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		visited++
		if err != nil || visited > maxListed {
			others++
			return filepath.SkipAll
		}
		if entry.Type().IsRegular() && a.isOwn(file) {
			own++
		} else if !entry.IsDir() {
			others++
		}
		return nil
	})
	return own > 0 && others == 0
}
