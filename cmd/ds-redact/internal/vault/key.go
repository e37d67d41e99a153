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
		if err = configfile.MakeStateDir(dir); err == nil {
			err = createOnce(path, NewKey())
		}
		if err != nil {
			return nil, fmt.Errorf("%w; make that directory writable, or set DOWNSHIFT_STATE_DIR", err)
		}
		key, err = smallfile.Read(path, 1<<10)
	}
	if err == nil && len(key) != config.RedactKeySize {
		err = fmt.Errorf("%s is damaged; delete it", path)
	}
	return key, err
}

// createOnce gives a file its whole content in one step, unless it exists. Of parallel hooks, the first wins.
func createOnce(path string, content []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(content)
	err = errors.Join(err, f.Close())
	if err == nil {
		err = os.Link(f.Name(), path)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// Digest returns a value's keyed hash as 64 hex digits. The value's placeholder shows the first few of them.
func (k Key) Digest(value string) string {
	mac := hmac.New(sha256.New, k)
	_, _ = io.WriteString(mac, value)
	return hex.EncodeToString(mac.Sum(nil))
}
