//go:build !linux

package wrapper

import (
	"os"
	"syscall"
)

func childAttributes() *syscall.SysProcAttr { return nil }

func pipeReader(os.FileInfo) (argv []string, searched bool) { return nil, false }

// divertedFromShell reports whether out is another file than stderr. An agent's shell sends both streams to one place,
// and "> log" moves only stdout.
func divertedFromShell(out os.FileInfo) bool {
	stderr, err := os.Stderr.Stat()
	return err == nil && !os.SameFile(stderr, out)
}
