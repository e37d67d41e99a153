//go:build unix

package wrapper

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"
)

// caught are the signals that would end the command. Left alone, Go drops some and prints a stack trace for others.
// SIGPIPE is caught so that a reader who has left shows as a failed write, and does not kill us before the child.
var caught = []os.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGPIPE,
	syscall.SIGALRM, syscall.SIGVTALRM, syscall.SIGXCPU, syscall.SIGXFSZ, syscall.SIGIO,
	syscall.SIGABRT, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGTRAP, syscall.SIGSYS,
}

func shouldForward(sig os.Signal) bool {
	if sig == syscall.SIGINT || sig == syscall.SIGQUIT {
		// A terminal sends these to the whole group, and a second Ctrl-C makes many runners skip their report.
		return !inForeground()
	}
	return sig != syscall.SIGPIPE
}

// inForeground reports whether this process group has the keyboard. A command that an agent runs in a terminal
// session has none of its streams on the terminal, and a signal to it came from elsewhere.
func inForeground() bool {
	for fd := range uintptr(3) {
		var group int32
		if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, fd, syscall.TIOCGPGRP, uintptr(unsafe.Pointer(&group))); errno == 0 {
			return int(group) == syscall.Getpgrp()
		}
	}
	return false
}

// passThrough replaces this process with the command, so that nothing at all differs from running it directly.
func passThrough(path string, argv []string) int {
	err := syscall.Exec(path, argv, os.Environ())
	if errors.Is(err, syscall.ENOEXEC) {
		err = syscall.Exec(fallbackShell, asScript(path, argv), os.Environ())
	}
	return cannotRun(argv[0], err)
}

// readWaiting reads what is in a pipe now, without waiting for more. It reports whether the pipe is still open.
func readWaiting(pipe *os.File, buffer []byte) (n int, open bool) {
	conn, err := pipe.SyscallConn()
	if err != nil || pipe.SetReadDeadline(time.Time{}) != nil {
		return 0, false
	}
	_ = conn.Read(func(fd uintptr) bool {
		n, err = syscall.Read(int(fd), buffer)
		return true
	})
	return max(n, 0), n != 0 || err != nil
}
