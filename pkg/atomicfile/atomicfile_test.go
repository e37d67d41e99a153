package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s has %q, %v; want %q", path, got, err, want)
	}
}

func wantOneEntry(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("%s has %v, %v", dir, entries, err)
	}
}

func TestWriteCreatesReplacesAndRemoves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "dir", "file")
	for _, text := range []string{"the first text", "shorter", ""} {
		check(t, Write(path, []byte(text), 0))
		wantText(t, path, text)
		wantOneEntry(t, filepath.Dir(path))
	}
	check(t, Write(path, nil, 0))
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after nil text: %v", err)
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	kept := filepath.Join(dir, "a directory", "file")
	check(t, Write(kept, []byte("kept"), 0))
	for _, path := range []string{filepath.Dir(kept), filepath.Join(kept, "below a file")} {
		if err := Write(path, []byte("text"), 0); err == nil || !strings.Contains(err.Error(), "a directory") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	wantOneEntry(t, dir)
	wantText(t, kept, "kept")
}
