package assess

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// anchored returns the absolute path or pattern that a word gives, or "" when its start cannot be known.
func anchored(c *script.Command, w script.Word) string {
	if w.Pattern == "" {
		return c.Path(w)
	}
	if w.UnknownStart {
		return ""
	}
	return c.Path(script.Word{Text: w.Pattern})
}

// everythingIn returns the directory whose whole content a pattern such as "dir/*" names.
func everythingIn(pattern string) (string, bool) {
	dir := pattern
	for slices.Contains([]string{"*", "**", "*.*"}, filepath.Base(dir)) {
		dir = filepath.Dir(dir)
	}
	return dir, dir != pattern && !strings.ContainsAny(dir, "*?[")
}

// glob returns the existing files that an absolute pattern matches, as a shell would: "*" skips hidden names.
func (a *assessor) glob(pattern string) []string {
	first := strings.IndexAny(pattern, "*?[")
	if first < 0 || len(pattern) > maxPath {
		return []string{pattern}
	}
	base := filepath.Dir(pattern[:first+1])
	matches := []string{base}
	for element := range strings.SplitSeq(filepath.ToSlash(relative(pattern, base)), "/") {
		var next []string
		for _, dir := range matches {
			next = append(next, a.entries(dir, element, 0)...)
		}
		matches = next
	}
	return matches
}

// entries returns what one element of a pattern matches in dir. "**" matches dir and every directory below it.
func (a *assessor) entries(dir, element string, depth int) []string {
	if !a.mayLook(4) {
		return nil
	}
	list, _ := os.ReadDir(dir)
	a.mayLook(len(list))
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
			if entry.IsDir() && !named(name, cacheNames...) && depth < 32 {
				found = append(found, a.entries(filepath.Join(dir, name), element, depth+1)...)
			}
		} else if ok, _ := filepath.Match(strings.ReplaceAll(element, "[!", "[^"), name); ok {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// expand returns the files that a word names, and whether they can be known.
func (a *assessor) expand(c *script.Command, w script.Word) ([]string, bool) {
	path := anchored(c, w)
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
	matches := a.glob(path)
	// A shell passes on a pattern that matches nothing.
	if literal := c.Path(script.Word{Text: w.Text}); len(matches) == 0 && exists(literal) {
		matches = []string{literal}
	}
	return matches, true
}

// entryOf resolves the links that lead to a file, but not the file itself: removing a link spares its target.
func entryOf(file string) string {
	return filepath.Join(physical(filepath.Dir(file)), filepath.Base(file))
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func isDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir()
}
