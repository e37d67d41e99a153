// Package starter finds the process that has started a hook, for what a client's events do not say: whether it has a
// terminal, and which rules are on its command line. It finds nothing where there is no /proc.
package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Find returns the process's id and command line, or 0. It looks past the shell and the earlier links of a chain.
func Find() (pid int, args []string) {
	pid = os.Getppid()
	for range 4 {
		line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if err != nil {
			break
		}
		args = strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
		if program := filepath.Base(args[0]); program != "bash" && !strings.HasPrefix(program, "ds-") {
			return pid, args
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, parent, _ := strings.Cut(string(status), "\nPPid:\t")
		parent, _, _ = strings.Cut(parent, "\n")
		pid, _ = strconv.Atoi(parent)
	}
	return 0, nil
}

// OnTerminal reports whether a process's input and output are both a terminal.
func OnTerminal(pid int) bool {
	for fd := range 2 {
		target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, fd))
		if !strings.HasPrefix(target, "/dev/pts/") && !strings.HasPrefix(target, "/dev/tty") {
			return false
		}
	}
	return true
}
