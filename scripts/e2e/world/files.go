package world

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Path resolves a relative name in the project, or with "~/" in the home. Every method that takes a file's name does so.
func (w *World) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(w.Home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.Project, name)
}

// Write creates a file, which is executable if it starts with "#!".
func (w *World) Write(name, text string) {
	w.T.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := os.MkdirAll(filepath.Dir(w.Path(name)), 0o755); err != nil {
		w.T.Fatal(err)
	}
	if err := os.WriteFile(w.Path(name), []byte(text), mode); err != nil {
		w.T.Fatal(err)
	}
}

// Read returns a file's text, or "" if there is none.
func (w *World) Read(name string) string {
	text, _ := os.ReadFile(w.Path(name))
	return string(text)
}

// Exists reports whether there is a file or directory of that name.
func (w *World) Exists(name string) bool {
	_, err := os.Stat(w.Path(name))
	return err == nil
}

// Replace changes the first occurrence of a text in a file, which must have one.
func (w *World) Replace(name, old, with string) {
	w.T.Helper()
	if !strings.Contains(w.Read(name), old) {
		w.T.Fatalf("%s has no %q", name, old)
	}
	w.Write(name, strings.Replace(w.Read(name), old, with, 1))
}

// Files returns the text of every file under a directory, by its path.
func (w *World) Files(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(w.Path(dir), func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(path)
		files[path] = string(text)
		return nil
	})
	return files
}
