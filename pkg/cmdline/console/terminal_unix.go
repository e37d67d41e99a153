//go:build unix

package console

import (
	"os"
	"syscall"
	"unsafe"
)

// IsTerminal reports whether f is a terminal. It is written out because ds-route links no library for it.
func IsTerminal(f *os.File) bool {
	conn, err := f.SyscallConn() // Fd would put the file into blocking mode
	if err != nil {
		return false
	}
	var size [4]uint16
	errno := syscall.EBADF
	_ = conn.Control(func(fd uintptr) {
		_, _, errno = syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TIOCGWINSZ, uintptr(unsafe.Pointer(&size)))
	})
	return errno == 0
}
