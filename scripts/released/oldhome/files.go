package oldhome

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files has the content of some files, by their slash-separated paths.
type Files map[string]string

// ReadFiles reads every file in a file system, apart from those in the named top-level folders.
func ReadFiles(from fs.FS, skipped ...string) (Files, error) {
	files := Files{}
	err := fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains(skipped, path) {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(from, path)
		files[path] = string(content)
		return err
	})
	return files, err
}

// Write writes the files into a folder, for their owner alone. A file that starts with "#!" is executable.
func (f Files) Write(folder string) error {
	for name, content := range f {
		path := filepath.Join(folder, filepath.FromSlash(name))
		mode := fs.FileMode(0o600)
		if strings.HasPrefix(content, "#!") {
			mode = 0o700
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			return err
		}
	}
	return nil
}

// Under returns the files in one folder, with their paths unchanged.
func (f Files) Under(folder string) Files {
	files := maps.Clone(f)
	maps.DeleteFunc(files, func(path, _ string) bool { return !strings.HasPrefix(path, folder+"/") })
	return files
}

// renamed returns the files with each path changed by a function.
func (f Files) renamed(change func(path string) string) Files {
	files := Files{}
	for path, content := range f {
		files[change(path)] = content
	}
	return files
}

// moved returns the files as they would be if their home had another path. ds-setup's journal has the sha256 of each
// file that it wrote, so the sum of a file that names the home changes too.
func (f Files) moved(from, to string) Files {
	changes := []string{from, to}
	for _, content := range f {
		if strings.Contains(content, from) {
			changes = append(changes, sum(content), sum(strings.ReplaceAll(content, from, to)))
		}
	}
	replacer := strings.NewReplacer(changes...)
	files := Files{}
	for path, content := range f {
		files[path] = replacer.Replace(content)
	}
	return files
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
