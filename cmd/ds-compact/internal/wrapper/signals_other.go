//go:build !linux

package wrapper

import (
	"os/signal"
	"slices"
	"syscall"
)

// makeFatal prepares for a signal to end this process with no stack trace, and reports whether it will. Go allows that
// only for a few.
func makeFatal(sig syscall.Signal) bool {
	if !slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}, sig) {
		return false
	}
	signal.Reset(sig)
	return true
}

// ignoreAsInherited can add nothing to SIGHUP and SIGINT, which Go keeps ignored by itself.
func ignoreAsInherited() {}
