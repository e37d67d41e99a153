//go:build unix

package smallfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAPipeOrADeviceIsRefusedWithoutWaiting(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pipe, os.DevNull} {
		if _, err := Read(path, 10); err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestOnlyRootCanWriteAReadOnlyFile(t *testing.T) {
	file := write(t, "")
	if err := os.Chmod(file, 0o400); err != nil {
		t.Fatal(err)
	}
	if got := Writable(file); got != (os.Getuid() == 0) {
		t.Errorf("got %v for user %d", got, os.Getuid())
	}
}
