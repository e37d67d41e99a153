package smallfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadRefusesWhatHeadCuts(t *testing.T) {
	const limit = 1 << 10
	for _, size := range []int{0, limit - 1, limit, limit + 1, 3 * limit} {
		text := strings.Repeat("a", size)
		path := write(t, text)
		if got, err := Head(path, limit); string(got) != text[:min(size, limit)] || err != nil {
			t.Errorf("Head of %d bytes: got %d and %v", size, len(got), err)
		}
		got, err := Read(path, limit)
		if size > limit {
			if got != nil || err == nil || !strings.Contains(err.Error(), path+": larger than the limit of 1 KiB") {
				t.Errorf("Read of %d bytes: got %d and %v", size, len(got), err)
			}
		} else if got == nil || string(got) != text || err != nil { // callers take nil for a missing file
			t.Errorf("Read of %d bytes: got %q and %v", size, got, err)
		}
	}
}

func TestMissing(t *testing.T) {
	file := write(t, "abc")
	for path, want := range map[string]bool{
		file + "-gone":               true,
		filepath.Join(file, "under"): true,
		filepath.Dir(file):           false,
		file:                         false, // it is too large
	} {
		if _, err := Read(path, 1); err == nil || Missing(err) != want {
			t.Errorf("%s: got %v, want an error for which Missing is %v", path, err, want)
		}
	}
}

func TestWritable(t *testing.T) {
	file := write(t, "")
	for path, want := range map[string]bool{file: true, filepath.Dir(file): true, file + "-gone": false} {
		if Writable(path) != want {
			t.Errorf("%s: got %v", path, !want)
		}
	}
}
