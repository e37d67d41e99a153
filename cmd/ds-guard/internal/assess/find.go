package assess

import (
	"downshift/cmd/ds-guard/internal/assess/find"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// find assesses find's own -delete. What it starts with -exec is assessed as a command of its own.
func (a *assessor) find(c *script.Command) {
	if find.Parse(c.Args).Deletes {
		a.removeFound(a.found(c, false), false)
	}
}

// found returns the files that find would act on. Directories count only when they are removed with their content.
func (a *assessor) found(c *script.Command, recursive bool) []string {
	s := find.Parse(c.Args)
	if s.OnlyEmpty() || !recursive && s.OnlyDirsOrLinks() {
		return nil
	}
	takesEverything := !s.Narrow && (recursive || s.MaxDepth > 1)
	onlyCaches := s.OnlyNamed(paths.IsCache)
	picksByName := s.OnlyNamed(func(pattern string) bool { return pattern != "*" })
	var files []string
	for _, root := range s.Roots {
		if takesEverything {
			// With a slash, a root that is a link stands for the directory that it leads to.
			if root.Pattern == "" {
				root.Text += "/"
			}
			files = append(files, a.removed(c, root, true)...)
			continue
		}
		dirs, known := a.finder.Expand(c, root)
		if !known && !onlyCaches && c.Place != script.Throwaway {
			a.removeUnseen(c, root, false)
		}
		for _, dir := range dirs {
			dir = paths.Physical(dir)
			m := a.finder.Landmarks()
			clearsCaches := onlyCaches && !paths.IsSystemDir(dir)
			clearsTempFiles := m.IsDisposable(dir) || m.IsTempDir(dir) && picksByName
			if clearsCaches || clearsTempFiles {
				continue
			}
			if paths.Within(dir, m.Project) {
				files = append(files, s.Files(dir, root.Text, recursive, a.report)...)
			} else {
				a.outside("removes files in", dir)
			}
		}
	}
	return files
}
