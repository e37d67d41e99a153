package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// Finder finds the files that the words of one line name, within the line's limit on looking at the disk.
type Finder struct {
	dir, home string
	report    *report.Builder
	landmarks *Landmarks
}

// NewFinder returns a finder for a line that starts in dir. It charges its work to the report.
func NewFinder(dir, home string, r *report.Builder) *Finder {
	return &Finder{dir: dir, home: home, report: r}
}

// Landmarks returns the line's landmarks. They are looked up at first use, because most lines never need them.
func (f *Finder) Landmarks() *Landmarks {
	if f.landmarks == nil {
		f.landmarks = findLandmarks(f.dir, f.home)
	}
	return f.landmarks
}

// Absolute returns the absolute path or pattern that a word gives, or "" when its start cannot be known.
func Absolute(c *script.Command, w script.Word) string {
	if w.Pattern == "" {
		return c.Path(w)
	}
	if w.UnknownStart {
		return ""
	}
	return c.Path(script.Word{Text: w.Pattern})
}

// EverythingIn returns the directory whose whole content a pattern such as "dir/*" names, and whether it is such a
// pattern.
func EverythingIn(pattern string) (string, bool) {
	dir := pattern
	for slices.Contains([]string{"*", "**", "*.*"}, filepath.Base(dir)) {
		dir = filepath.Dir(dir)
	}
	return dir, dir != pattern && !strings.ContainsAny(dir, "*?[")
}

// glob returns the existing files that an absolute pattern matches, as a shell would: "*" skips hidden names.
func (f *Finder) glob(pattern string) []string {
	first := strings.IndexAny(pattern, "*?[")
	if first < 0 || len(pattern) > maxPath {
		return []string{pattern}
	}
	base := filepath.Dir(pattern[:first+1])
	matches := []string{base}
	for element := range strings.SplitSeq(filepath.ToSlash(Relative(pattern, base)), "/") {
		var next []string
		for _, dir := range matches {
			next = append(next, f.entries(dir, element, 0)...)
		}
		matches = next
	}
	return matches
}

// Visible returns the files in dir whose names do not start with a dot.
func (f *Finder) Visible(dir string) []string { return f.entries(dir, "*", 0) }

// entries returns what one element of a pattern matches in dir. "**" matches dir and every directory below it.
func (f *Finder) entries(dir, element string, depth int) []string {
	if !strings.ContainsAny(element, `*?[\`) {
		if file := filepath.Join(dir, element); f.report.MayLook(1) && Exists(file) {
			return []string{file}
		}
		return nil
	}
	list := List(dir, f.report)
	var found []string
	if element == "**" {
		found = append(found, dir)
	}
	for _, entry := range list {
		name := entry.Name()
		if name[0] == '.' && !strings.HasPrefix(element, ".") {
			continue
		}
		if element == "**" {
			if entry.IsDir() && !IsCache(name) && depth < 32 {
				found = append(found, f.entries(filepath.Join(dir, name), element, depth+1)...)
			}
		} else if ok, _ := filepath.Match(strings.ReplaceAll(element, "[!", "[^"), name); ok {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// namesPerLook is how many names of a directory are read in the time that one look at a file takes.
const namesPerLook = 8

// List returns what a directory holds, or nothing if it cannot be read. It charges the work to r.
func List(dir string, r *report.Builder) []os.DirEntry {
	if !r.MayLook(2) {
		return nil
	}
	list, _ := os.ReadDir(dir)
	r.MayLook(len(list) / namesPerLook)
	return list
}

// Expand returns the files that a word names, and whether they can be known.
func (f *Finder) Expand(c *script.Command, w script.Word) ([]string, bool) {
	path := Absolute(c, w)
	switch {
	case path == "":
		return nil, false
	case w.Pattern == "":
		return []string{path}, true
	}
	// A directory's own name, such as "app/[id]", is not part of the pattern.
	if rest, ok := strings.CutPrefix(path, c.Dir); ok && strings.ContainsAny(c.Dir, "*?[") {
		path = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(c.Dir) + rest
	}
	matches := f.glob(path)
	// A shell passes on a pattern that matches nothing.
	if literal := c.Path(script.Word{Text: w.Text}); len(matches) == 0 && Exists(literal) {
		matches = []string{literal}
	}
	return matches, true
}

// PhysicalParent resolves the links that lead to a file, but not the file itself: removing a link spares its target.
func PhysicalParent(file string) string {
	return filepath.Join(Physical(filepath.Dir(file)), filepath.Base(file))
}

// PhysicalParents applies [PhysicalParent] to each of the files, in place. Neighbours in one directory share the work.
func PhysicalParents(files []string) {
	var dir, resolved string
	for i, file := range files {
		if parent := filepath.Dir(file); parent != dir {
			dir = parent
			resolved = Physical(dir)
		}
		if resolved != dir {
			files[i] = filepath.Join(resolved, filepath.Base(file))
		}
	}
}

// Exists reports whether there is a file, a directory or a link at the path.
func Exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// IsDir reports whether the path is, or links to, a directory.
func IsDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}
