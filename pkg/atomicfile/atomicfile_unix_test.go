//go:build unix

package atomicfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	for name, c := range map[string]struct{ old, asked, want fs.FileMode }{
		"a new file follows the umask":    {want: 0o640},
		"a new file gets the mode asked":  {asked: 0o755, want: 0o755},
		"a private file stays private":    {old: 0o600, asked: 0o644, want: 0o600},
		"an old mode wins over the umask": {old: 0o666, want: 0o666},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if c.old != 0 {
			check(t, os.WriteFile(path, nil, 0o600))
			check(t, os.Chmod(path, c.old))
		}
		check(t, Write(path, []byte("text"), c.asked))
		info, err := os.Stat(path)
		check(t, err)
		if info.Mode() != c.want {
			t.Errorf("%s: got %v", name, info.Mode())
		}
	}
}

func TestTheOwnerStays(t *testing.T) {
	const other = 12345
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, nil, 0o600))
	if err := os.Chown(path, other, other); err != nil {
		t.Skip("only root can give a file away")
	}
	check(t, Write(path, []byte("text"), 0))
	var stat syscall.Stat_t
	check(t, syscall.Stat(path, &stat))
	if stat.Uid != other || stat.Gid != other {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}
}

func TestAnOpenReaderKeepsTheOldText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, Write(path, []byte("old"), 0))
	reader, err := os.Open(path)
	check(t, err)
	defer reader.Close()
	check(t, Write(path, []byte("new"), 0))
	if got, _ := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("the reader got %q", got)
	}
}

func TestWritesGoThroughLinks(t *testing.T) {
	for name, c := range map[string]struct {
		links      map[string]string // in a directory that has real/sub
		path, file string
	}{
		"a link":                        {map[string]string{"link": "real/file"}, "link", "real/file"},
		"a chain":                       {map[string]string{"link": "real/next", "real/next": "file"}, "link", "real/file"},
		"into a missing directory":      {map[string]string{"link": "new/file"}, "link", "new/file"},
		"a link in a linked directory":  {map[string]string{"dir": "real/sub", "real/sub/link": "../file"}, "dir/link", "real/file"},
		"a target through a linked one": {map[string]string{"dir": "real/sub", "link": "dir/../file"}, "link", "real/file"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(t, os.MkdirAll("real/sub", 0o700))
			for link, target := range c.links {
				check(t, os.Symlink(target, link))
			}
			for _, text := range []string{"created", "replaced"} {
				check(t, Write(c.path, []byte(text), 0))
				wantText(t, c.file, text)
				wantText(t, c.path, text)
			}
			for link, target := range c.links {
				if got, err := os.Readlink(link); got != target {
					t.Errorf("%s leads to %q, %v", link, got, err)
				}
			}
		})
	}
}

func TestResolveEndsInALoop(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loop")
	check(t, os.Symlink("loop", path))
	if got := Resolve(path); filepath.Base(got) != "loop" {
		t.Errorf("got %s", got)
	}
}

func TestAHardLinkSeesTheText(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	check(t, os.Link(path, link))
	for _, text := range []string{"a longer text", "short", ""} {
		check(t, Write(path, []byte(text), 0))
		wantText(t, link, text)
		wantOneEntry(t, filepath.Dir(path))
	}
}

func TestTidyRemovesOnlyLeftovers(t *testing.T) {
	dir := t.TempDir()
	mine, older := filepath.Join(dir, ".ds-experimental"), filepath.Join(dir, ".ds-1x7kq0b3zm9ta")
	check(t, os.WriteFile(mine, []byte("mine"), 0o600))
	stage, remove, err := makeStage(dir)
	check(t, err)
	Tidy(mine)
	check(t, os.WriteFile(filepath.Join(stage, newText), nil, 0o600)) // a stage that is in use is still there
	remove()
	check(t, os.WriteFile(older, nil, 0o600))
	Tidy(mine)
	wantOneEntry(t, dir)
	wantText(t, mine, "mine")
}

func TestTidySparesAUsersFileWithANumberInItsName(t *testing.T) {
	mine := filepath.Join(t.TempDir(), ".ds-backup202401")
	if err := os.WriteFile(mine, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	Tidy(mine)
	if _, err := os.Stat(mine); err != nil {
		t.Error(err)
	}
}
