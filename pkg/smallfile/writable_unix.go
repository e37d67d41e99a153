//go:build unix

package smallfile

import "syscall"

// Writable reports whether this process may write to a file or a folder. It changes nothing.
func Writable(path string) bool {
	const write = 2
	return syscall.Access(path, write) == nil
}
