package vault

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/smallfile"
)

// Key is the installation's secret. Without it, an address could be found from its placeholder by trying candidates.
type Key []byte

// NewKey returns a random key.
func NewKey() Key {
	key := make(Key, config.RedactKeySize)
	_, _ = rand.Read(key) // never fails
	return key
}

// LoadKey reads the installation's key, and makes it at first use.
func LoadKey() (Key, error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "redact.key")
	key, err := smallfile.Read(path, 1<<10)
	if smallfile.Missing(err) {
		if err := createKey(path); err != nil {
			return nil, fmt.Errorf("%w; make that directory writable, or set DOWNSHIFT_STATE_DIR", err)
		}
		key, err = smallfile.Read(path, 1<<10)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%w; %s", err, takeBack(dir))
	case err != nil:
		return nil, fmt.Errorf("%w; delete it, and a new key is made", err)
	case len(key) != config.RedactKeySize:
		return nil, fmt.Errorf("%s is damaged; delete it", path)
	}
	return key, nil
}

// createKey makes the key, and its directory if need be. A session under sudo can have the user's home, so both go to
// the owner of the directory that they are made in.
func createKey(path string) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); err != nil {
		if err := configfile.MakeStateDir(dir); err != nil {
			return err
		}
		inheritOwner(dir)
	}
	if err := createOnce(path, NewKey()); err != nil {
		return err
	}
	inheritOwner(path)
	return nil
}

// link is a variable so that a test can stand in for a file system without hard links.
var link = os.Link

// createOnce gives a file its whole content in one step, unless it exists. Of parallel hooks, the first wins.
func createOnce(path string, content []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(content)
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	if err := link(f.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	// Some file systems have no hard links. A rename would replace the file of a faster hook, so it needs a lock.
	unlock, err := atomicfile.Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	return os.Rename(f.Name(), path)
}

// Digest returns a value's keyed hash as 64 hex digits. The value's placeholder shows the first few of them.
func (k Key) Digest(value string) string {
	mac := hmac.New(sha256.New, k)
	_, _ = io.WriteString(mac, value)
	return hex.EncodeToString(mac.Sum(nil))
}
