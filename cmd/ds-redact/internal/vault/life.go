package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/smallfile"
)

// keepWithoutOwner is how long a vault is kept after its last change when its client's process is not known.
const keepWithoutOwner = 24 * time.Hour

// findRoot returns the directory of this user's vaults: in memory where the system has a place for that.
func findRoot() (string, error) {
	for _, parent := range []string{os.Getenv("XDG_RUNTIME_DIR"), "/dev/shm"} {
		root := filepath.Join(parent, "downshift-"+strconv.Itoa(os.Getuid()))
		if filepath.IsAbs(root) && makePrivate(root) == nil {
			return root, nil
		}
	}
	dir, err := configfile.StateDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(dir, "vaults")
	return root, makePrivate(root)
}

// makePrivate creates a directory, or checks that the one which is there is ours alone: anyone can write to /dev/shm.
func makePrivate(dir string) error {
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !private(info) {
		return fmt.Errorf("%s is not a private directory of yours; remove it", dir)
	}
	return nil
}

func (v *Vault) create() error {
	if err := os.Mkdir(v.dir, 0o700); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	v.Adopt()
	return nil
}

// Adopt makes the client that has opened an existing vault its owner, as after a resume, and starts a watcher that
// deletes the vault when that client has ended.
func (v *Vault) Adopt() {
	if v.owner <= 1 || ownerOf(v.dir) == v.owner {
		return
	}
	if err := os.WriteFile(filepath.Join(v.dir, "owner"), []byte(strconv.Itoa(v.owner)), 0o600); err == nil {
		startWatcher(v.dir)
	}
}

func ownerOf(dir string) int {
	text, _ := smallfile.Read(filepath.Join(dir, "owner"), 32)
	pid, _ := strconv.Atoi(string(text))
	return pid
}

// Sweep deletes the vaults of sessions that are over. It catches what a watcher could not, as after a power cut.
func (v *Vault) Sweep() {
	root := filepath.Dir(v.dir)
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if dir := filepath.Join(root, entry.Name()); abandoned(dir) {
			_ = os.RemoveAll(dir)
		}
	}
}

// abandoned reports whether a vault's owner has ended, or whether it has none and has not changed for a long time.
func abandoned(dir string) bool {
	if owner := ownerOf(dir); owner != 0 {
		return owner > 0 && !alive(owner)
	}
	var changed time.Time
	for _, path := range []string{dir, filepath.Join(dir, "values")} {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
	}
	return time.Since(changed) > keepWithoutOwner
}

// WatchFlag makes ds-redact call Watch.
const WatchFlag = "--watch-vault"

// Watch deletes a vault once its owner has died. It returns as soon as the vault is gone or has another owner.
func Watch(dir string) {
	if root, err := findRoot(); err != nil || filepath.Dir(dir) != root {
		return
	}
	owner := ownerOf(dir)
	for owner > 0 && ownerOf(dir) == owner {
		if !alive(owner) {
			_ = os.RemoveAll(dir)
		}
		time.Sleep(time.Second)
	}
}

// startWatcher runs [Watch] in a process of its own, which has no standard input or output.
func startWatcher(dir string) {
	self, err := os.Executable()
	if err != nil {
		return
	}
	attributes := &os.ProcAttr{Dir: filepath.Dir(dir), Files: make([]*os.File, 3), Sys: detached()}
	_, _ = os.StartProcess(self, []string{self, WatchFlag, dir}, attributes)
}
