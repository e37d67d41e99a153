//go:build unix

package lines

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestEachDoesNotWaitForAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Skip(err)
	}
	if Each(path, 9, func([]byte) {}) == nil {
		t.Error("a pipe was read")
	}
}
