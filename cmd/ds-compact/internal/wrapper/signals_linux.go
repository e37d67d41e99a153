package wrapper

import (
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// makeFatal prepares for a signal to end this process with no stack trace and no core file, and reports whether it will.
func makeFatal(sig syscall.Signal) bool {
	if sig == syscall.SIGKILL {
		return true
	}
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_DUMPABLE, 0, 0); errno != 0 {
		return false
	}
	// signal.Reset would leave Go's own handler in place. A sigaction of all zeros is the system's default.
	var action [4]uint64
	const maskSize = 8
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(sig), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	return errno == 0
}

// ignoreAsInherited ignores the signals that were ignored when we were started, so that the command inherits that. Go
// keeps it only for SIGHUP and SIGINT, and overwrites the rest before main. So they are read from the calling script.
func ignoreAsInherited() {
	parent := "/proc/" + strconv.Itoa(os.Getppid())
	if !runsScript(parent) {
		return
	}
	status, _ := os.ReadFile(parent + "/status")
	_, rest, _ := strings.Cut(string(status), "\nSigIgn:\t")
	digits, _, _ := strings.Cut(rest, "\n")
	mask, err := strconv.ParseUint(digits, 16, 64)
	if err != nil {
		return
	}
	shellIgnores := func(sig os.Signal) bool { return mask>>(sig.(syscall.Signal)-1)&1 != 0 }
	for _, sig := range caught {
		switch sig {
		case syscall.SIGHUP, syscall.SIGINT:
			continue
		case syscall.SIGQUIT:
			// bash and zsh always ignore SIGQUIT for themselves. They pass that on, with SIGINT, to a command that ends in "&".
			if signal.Ignored(syscall.SIGINT) && !shellIgnores(syscall.SIGINT) {
				signal.Ignore(sig)
			}
		default:
			if shellIgnores(sig) {
				signal.Ignore(sig)
			}
		}
	}
}

// runsScript reports whether a process, given by its folder in /proc, is a shell that runs a file or a "-c" line. An
// interactive shell, Python and Node.js ignore signals that they do not pass on.
func runsScript(process string) bool {
	program, _ := os.Readlink(process + "/exe")
	if !slices.Contains([]string{"sh", "bash", "dash", "zsh"}, filepath.Base(program)) {
		return false
	}
	words, _ := os.ReadFile(process + "/cmdline")
	_, arguments, _ := strings.Cut(string(words), "\x00")
	first, _, _ := strings.Cut(arguments, "\x00")
	isFile := first != "" && first[0] != '-' && first[0] != '+'
	return isFile || first == "-c" || first == "-lc"
}
