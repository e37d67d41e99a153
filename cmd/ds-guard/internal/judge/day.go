package judge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/smallfile"
)

// A day is the directory of one UTC day's verdicts and count of calls. It holds hashes and no text.
type day string

// today returns the current day, and removes the earlier ones.
func today() (day, error) {
	state, err := configfile.StateDir()
	if err == nil {
		err = configfile.MakeStateDir(state)
	}
	if err == nil {
		state, err = filepath.Abs(state)
	}
	if err != nil {
		return "", err
	}
	root := filepath.Join(state, "judge")
	name := time.Now().UTC().Format(time.DateOnly)
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if entry.Name() < name {
			_ = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
	return day(filepath.Join(root, name)), os.MkdirAll(filepath.Join(root, name), 0o700)
}

func (d day) path(key string) string {
	return filepath.Join(string(d), fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
}

// recall returns the verdict that is stored for a key, and whether there is one.
func (d day) recall(key string) (safe, ok bool) {
	verdict, _ := smallfile.Read(d.path(key), 8)
	return string(verdict) == "SAFE", string(verdict) == "SAFE" || string(verdict) == "UNSAFE"
}

func (d day) remember(key string, safe bool) {
	verdict := "UNSAFE"
	if safe {
		verdict = "SAFE"
	}
	_ = os.WriteFile(d.path(key), []byte(verdict), 0o600) // If this fails, the judge is only asked again.
}

// count counts one call, and returns [ErrCapped] if it is over the limit. Each call appends a byte to a file and reads
// its own offset, so hooks that run in parallel need no lock.
func (d day) count(limit int) error {
	f, err := os.OpenFile(filepath.Join(string(d), "calls"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteString(".")
	number, seekErr := f.Seek(0, io.SeekCurrent)
	err = errors.Join(err, seekErr)
	if err == nil && number > int64(limit) {
		return ErrCapped
	}
	return err
}
