package paths

import (
	"path/filepath"

	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// These are patterns for the names of directories and files that may be git's own or hold an agent's settings.
var (
	specialDirs  = []string{".*", "hooks", "claude*", "codex*", "opencode*", "gemini*"}
	specialFiles = []string{
		".*", "hooks", "*settings*.json", "*config.json", "*config.toml", "*hooks.json", "claude*.json", "opencode.json*",
		"requirements.toml", "*.rules",
	}
)

// Sorter picks the ordinary files out of a long list. It looks at the disk once for each directory, where the full
// assessment of a file looks dozens of times.
type Sorter struct {
	project  string
	withDirs bool
	dirs     map[string]sortedDir
}

type sortedDir struct {
	tree     worktree.Tree
	ordinary bool
}

// NewSorter returns a sorter for the files of a project. WithDirs says that the list may hold directories.
func NewSorter(project string, withDirs bool) *Sorter {
	return &Sorter{project: project, withDirs: withDirs, dirs: map[string]sortedDir{}}
}

// Ordinary reports whether a file lies in the project and is not a repository, a part of git's records, a cache or named
// like settings. It returns the file's repository, which has no root if there is none.
func (s *Sorter) Ordinary(file string) (worktree.Tree, bool) {
	if file == s.project || !Within(file, s.project) {
		return worktree.Tree{}, false
	}
	parent, name := filepath.Split(file)
	dir := s.sortDir(parent[:len(parent)-1])
	if !dir.ordinary || MatchesAny(specialFiles, name) || MatchesAny(cacheNames, name) {
		return dir.tree, false
	}
	if s.withDirs {
		_, isRepository := worktree.At(file)
		return dir.tree, !isRepository
	}
	return dir.tree, true
}

func (s *Sorter) sortDir(path string) sortedDir {
	dir, known := s.dirs[path]
	if known {
		return dir
	}
	if len(path) <= len(s.project) {
		dir.tree, _ = worktree.Find(path)
		// A project may be a client's own folder, such as ~/.claude, or lie directly in it.
		dir.ordinary = !Named(path, ".*") && !Named(filepath.Dir(path), ".*")
	} else {
		dir = s.sortDir(filepath.Dir(path))
		dir.ordinary = dir.ordinary && !Named(path, specialDirs...) && !IsCache(path)
		if tree, ok := worktree.At(path); ok {
			dir.tree = tree
		}
	}
	s.dirs[path] = dir
	return dir
}
