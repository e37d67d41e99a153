package assess

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// work is the files, as they are shown to the user, that neither git nor a build would bring back.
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
		phrase := counted(len(files), kind.noun) + kind.state + " (" + names + ")"
		a.note("Would be lost: %s.", phrase)
		phrases = append(phrases, phrase)
	}
	return strings.Join(phrases, " and ")
}

// maxPathspecs is where asking about the whole repository becomes cheaper than naming each path.
const maxPathspecs = 200

// status lists what is not committed at or below the paths, less what the line has already saved.
func (a *assessor) status(tree worktree.Tree, others bool, paths ...string) []worktree.Entry {
	if !a.mayQuery() {
		return nil
	}
	asked := paths
	if len(paths) > maxPathspecs {
		asked = []string{tree.Root}
	}
	all, err := tree.Status(a.ctx, others, asked...)
	a.fail(err)
	byPath, wanted := map[string]worktree.Entry{}, map[string]bool{}
	for _, path := range paths {
		wanted[path] = true
	}
	var entries []worktree.Entry
	for _, entry := range all {
		if entry.Untracked && a.earlier.untrackedSaved == tree.Root ||
			(entry.Edited || entry.Staged) && a.earlier.editsSaved == tree.Root {
			continue
		}
		byPath[entry.Path] = entry
		if _, ok := nearest(wanted, entry.Path); ok {
			entries = append(entries, entry)
		}
	}
	// Git names an untracked or ignored directory, not the path inside it that was asked about.
	for _, path := range paths {
		if entry, ok := nearest(byPath, filepath.Dir(path)); ok && exists(path) {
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
		if ok || path == filepath.Dir(path) {
			return value, ok
		}
		path = filepath.Dir(path)
	}
}

// unsaved sorts out the entries that matter.
func (a *assessor) unsaved(tree worktree.Tree, entries []worktree.Entry) work {
	var w work
	for _, entry := range entries {
		name := relative(entry.Path, tree.Root)
		switch {
		case a.earlier.copied[entry.Path]:
		case entry.Edited || entry.Staged:
			w.edited = append(w.edited, a.marks().show(entry.Path))
		case entry.Untracked && withinAny(name, sourceDirs...) &&
			!below(name, cacheNames...) && (isDir(entry.Path) || !named(name, outputNames...)):
			// Among sources, a directory called "build" or "logs" is more source.
			w.untracked = append(w.untracked, a.filesIn(entry.Path, func(string) bool { return true })...)
		case generated(name) && !named(name, ".env", ".env.*"):
		case entry.Untracked:
			w.untracked = append(w.untracked, a.filesIn(entry.Path, func(string) bool { return true })...)
		default:
			w.ignored = append(w.ignored, a.filesIn(entry.Path, func(file string) bool {
				return below(relative(file, tree.Root), preciousNames...) && !below(name, fetchedNames...)
			})...)
		}
	}
	return w
}

// maxListed bounds the walk of one directory: by then its kind is clear.
const maxListed = 1000

// filesIn lists the files at or below root that have content, are not generated and pass the test.
func (a *assessor) filesIn(root string, counts func(file string) bool) []string {
	var files []string
	visited := 0
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case visited > maxListed || !a.mayLook(1):
			return filepath.SkipAll
		case err != nil:
			if !os.IsNotExist(err) {
				files = append(files, a.marks().show(file))
			}
		case file != root && generated(entry.Name()):
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case entry.Type().IsRegular() && counts(file):
			if info, err := entry.Info(); err != nil || info.Size() > 0 {
				files = append(files, a.marks().show(file))
			}
		}
		return nil
	})
	return files
}
