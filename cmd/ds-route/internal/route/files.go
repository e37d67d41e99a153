package route

import (
	"os"
	"path/filepath"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/hook"
)

// File is one that a subagent is about to change.
type File struct {
	// Name is its path from the root of its project. The folders above that say nothing of the change.
	Name  string
	Floor catalog.Tier
}

// fileAt describes the file at a path. If the path has a symbolic link, it describes the file that this leads to as well.
func fileAt(path string, e hook.Event, settings routing.Settings) []File {
	files := []File{describeFile(path, e, settings)}
	if target := withoutLinks(path); target != path {
		files = append(files, describeFile(target, e, settings))
	}
	return files
}

func describeFile(path string, e hook.Event, settings routing.Settings) File {
	f := File{Name: filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))}
	floors, err := routing.FindFloors(e.Dir, e.Project, filepath.Dir(path))
	f.Floor = max(floors.ByPath.For(path), settings.MinTierByPath.For(path))
	if err != nil {
		f.Floor = catalog.Frontier // a policy that cannot be read may hide any floor
	}
	for i, root := range rootsOf(path, e.Project) {
		name, _ := filepath.Rel(root, path)
		if i == 0 {
			f.Name = name
		}
		f.Floor = max(f.Floor, floors.ByPath.For(name), settings.MinTierByPath.For(name))
	}
	return f
}

// rootsOf lists the folders above a file from which a pattern may start, the nearest first: the project, and each that
// has a policy or is a git checkout. So a pattern also holds in a subagent's own worktree.
func rootsOf(path, project string) (roots []string) {
	has := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	realProject := withoutLinks(project)
	for dir := path; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		if dir == project || dir == realProject || has(dir, ".git") || has(dir, ".downshift/policy.json") {
			roots = append(roots, dir)
		}
	}
	return roots
}

// withoutLinks resolves the symbolic links in as much of a path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(withoutLinks(dir), filepath.Base(path))
	}
	return path
}
