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
	for _, parent := range []string{os.Getenv("XDG_RUNTIME_DIR"), sharedMemory} {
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
	if makePrivate(root) == nil {
		return root, nil
	}
	root += "-" + strconv.Itoa(os.Getuid()) // a session under sudo may have taken the first name
	return root, makePrivate(root)
}

// makePrivate creates a directory, or checks that the one which is there is ours alone: anyone can write to /dev/shm.
func makePrivate(dir string) error {
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	if !isPrivateDir(dir) {
		return fmt.Errorf("%s is not a private directory of yours; remove it", dir)
	}
	return nil
}

func isPrivateDir(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && private(info)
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
	client := owner{v.owner, pidNamespace()}
	if client.pid <= 1 {
		return
	}
	if ownerOf(v.dir) == client && !unwatched(v.dir) {
		return
	}
	lock, err := os.Open(v.dir)
	if err != nil {
		return
	}
	defer lock.Close()
	markWatched(lock)
	err = errors.Join(
		os.WriteFile(filepath.Join(v.dir, "namespace"), []byte(client.namespace), 0o600),
		os.WriteFile(filepath.Join(v.dir, "owner"), []byte(strconv.Itoa(client.pid)), 0o600),
	)
	if err == nil {
		startWatcher(lock)
	}
}

// An owner is the process of a vault's client. Its id means something only in its own namespace: in another container,
// the same id is another process or none.
type owner struct {
	pid       int
	namespace string // "" if it is not known
}

func ownerOf(dir string) owner {
	text, _ := smallfile.Read(filepath.Join(dir, "owner"), 32)
	pid, _ := strconv.Atoi(string(text))
	namespace, _ := smallfile.Read(filepath.Join(dir, "namespace"), 64)
	return owner{pid, string(namespace)}
}

// pidNamespace names this process's namespace of process ids. It is "" on a system that has none.
func pidNamespace() string {
	name, _ := os.Readlink("/proc/self/ns/pid")
	return name
}

// Sweep deletes the vaults of sessions that are over. It catches what a watcher could not, as after a power cut.
func (v *Vault) Sweep() {
	root := filepath.Dir(v.dir)
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if dir := filepath.Join(root, entry.Name()); abandoned(dir) {
			_ = remove(dir)
		}
	}
	sweepOutsideDirs(root)
}

// abandoned reports whether a vault's owner has ended, or whether it has none and has not changed for a long time.
// An owner in another container cannot be seen, but its watcher can, and that ends with the container.
func abandoned(dir string) bool {
	client := ownerOf(dir)
	switch {
	case client.pid == 0:
		return time.Since(lastChange(dir, filepath.Join(dir, "values"))) > keepWithoutOwner
	case client.namespace != "" && client.namespace != pidNamespace():
		return unwatched(dir)
	default:
		return client.pid > 0 && !alive(client.pid)
	}
}

func lastChange(paths ...string) (changed time.Time) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
	}
	return changed
}

// remove deletes a vault, and all that its session may have left of its values in other places.
func remove(dir string) error {
	tidyAfterWrites(dir)
	return errors.Join(removeOutsideDir(dir), os.RemoveAll(dir))
}

// WatchFlag makes ds-redact call Watch.
const WatchFlag = "--watch-vault"

// Watch deletes a vault once its owner has died. It returns as soon as the vault is gone or has another owner.
func Watch(dir string) {
	if root, err := findRoot(); err != nil || filepath.Dir(dir) != root {
		return
	}
	client := ownerOf(dir)
	for client.pid > 0 && ownerOf(dir) == client {
		if !alive(client.pid) {
			_ = remove(dir)
		}
		time.Sleep(time.Second)
	}
}

// startWatcher runs [Watch] in a process of its own, which has no standard input or output. That process
// inherits the vault's open directory, and so holds the lock on it for as long as it lives.
func startWatcher(lock *os.File) {
	dir := lock.Name()
	self, err := os.Executable()
	if err != nil {
		return
	}
	attributes := &os.ProcAttr{Dir: filepath.Dir(dir), Files: watcherFiles(lock), Sys: detached()}
	_, _ = os.StartProcess(self, []string{self, WatchFlag, dir}, attributes)
}
