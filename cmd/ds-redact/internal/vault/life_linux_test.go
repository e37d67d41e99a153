package vault

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAVaultOfAnotherContainerLastsAsLongAsItsWatcher(t *testing.T) {
	isolate(t)
	for _, pid := range []string{"1", "99999999"} { // here, one is alive and one is not
		v := open(t, "s")
		check(t, v.create())
		check(t, os.WriteFile(filepath.Join(v.dir, "owner"), []byte(pid), 0o600))
		check(t, os.WriteFile(filepath.Join(v.dir, "namespace"), []byte("pid:[1]"), 0o600))
		watcher, err := os.Open(v.dir)
		check(t, err)
		markWatched(watcher)
		open(t, "other").Sweep()
		stayed := exists(v.dir)
		check(t, watcher.Close())
		open(t, "other").Sweep()
		if !stayed || exists(v.dir) {
			t.Errorf("owner %s: there with a watcher: %v, and without: %v", pid, stayed, exists(v.dir))
		}
	}
}

func TestWhatASessionLeftElsewhereEndsWithItsVault(t *testing.T) {
	isolate(t)
	project := t.TempDir()
	t.Setenv("XDG_RUNTIME_DIR", "")
	t.Setenv("TMPDIR", t.TempDir())
	v, value := open(t, "s"), Value{Text: "a value"}
	check(t, v.Add([]Value{value}))
	path, err := v.File(v.Placeholder(value))
	if text, _ := os.ReadFile(path); err != nil || string(text) != value.Text || strings.HasPrefix(path, sharedMemory) {
		t.Errorf("%s has %q, %v", path, text, err)
	}
	leftover := filepath.Join(project, ".ds-stage-1")
	v.MarkWrite(filepath.Join(project, ".env"))
	check(t, os.Mkdir(leftover, 0o700))
	check(t, v.Delete())
	if exists(path) || exists(leftover) {
		t.Errorf("the value is there: %v; the leftover: %v", exists(path), exists(leftover))
	}
}

func TestParallelHooksGetOneKeyWithoutHardLinks(t *testing.T) {
	isolate(t)
	link = func(string, string) error { return syscall.EPERM }
	defer func() { link = os.Link }()
	var hooks sync.WaitGroup
	keys := make([]Key, 8)
	for i := range keys {
		hooks.Go(func() { keys[i], _ = LoadKey() })
	}
	hooks.Wait()
	for _, key := range keys {
		if key == nil || string(key) != string(keys[0]) {
			t.Fatal("a hook got no key, or another one")
		}
	}
}

func TestRootLeavesTheKeyToTheOwnerOfTheHome(t *testing.T) {
	const user = 4242
	home := t.TempDir()
	if err := os.Chown(home, user, user); err != nil {
		t.Skip("only root can give a file away")
	}
	t.Setenv("HOME", home)
	t.Setenv("DOWNSHIFT_STATE_DIR", "")
	_, err := LoadKey()
	check(t, err)
	for _, name := range []string{".downshift", ".downshift/redact.key"} {
		var stat syscall.Stat_t
		check(t, syscall.Stat(filepath.Join(home, name), &stat))
		if stat.Uid != user {
			t.Errorf("%s belongs to %d", name, stat.Uid)
		}
	}
}

func TestAnUnreadableKeyIsNamedWithAFix(t *testing.T) {
	isolate(t)
	path := filepath.Join(os.Getenv("DOWNSHIFT_STATE_DIR"), "redact.key")
	check(t, os.WriteFile(path, NewKey(), 0))
	if os.Geteuid() == 0 { // root could read it
		check(t, syscall.Seteuid(4242))
		defer func() { check(t, syscall.Seteuid(0)) }()
	}
	if _, err := LoadKey(); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), "sudo chown") {
		t.Errorf("got %v", err)
	}
}
