package lines

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEach(t *testing.T) {
	const tooLong = "(nil)"
	const buffer = 64 << 10
	x := func(n int) string { return strings.Repeat("x", n) }
	for name, c := range map[string]struct {
		text  string
		limit int
		want  []string
	}{
		"empty":                    {"", 9, nil},
		"endings and blank lines":  {"a\r\n\n \t\n b c \nd", 9, []string{"a", "b c", "d"}},
		"at and over the limit":    {"abc\nabcd\nabcd", 4, []string{"abc", tooLong, "abcd"}},
		"longer than the buffer":   {x(3*buffer) + "\na\n" + x(buffer+1), 4 * buffer, []string{x(3 * buffer), "a", x(buffer + 1)}},
		"far over the limit":       {x(3*buffer) + "\na\n" + x(3*buffer), buffer, []string{tooLong, "a", tooLong}},
		"ending on a full buffer":  {x(buffer), buffer, []string{x(buffer)}},
		"a byte past a full limit": {x(buffer) + "\na", buffer, []string{tooLong, "a"}},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		var got []string
		err := Each(path, c.limit, func(line []byte) {
			if line == nil {
				line = []byte(tooLong)
			}
			got = append(got, string(line))
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %.20q, %v", name, got, err)
		}
	}
}

func TestEachReadsOnlyRegularFiles(t *testing.T) {
	dir := t.TempDir()
	visit := func(line []byte) { t.Errorf("visited %q", line) }
	if err := Each(filepath.Join(dir, "missing"), 9, visit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if err := Each(dir, 9, visit); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a directory gave %v", err)
	}
}
