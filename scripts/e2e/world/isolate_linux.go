//go:build e2e

package world

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// isolatedVariable tells the copy of the test process that it is the one in the namespace. Its value is binDir.
const isolatedVariable = "DOWNSHIFT_E2E_ISOLATED"

// noLoopback is the copy's exit code on a system that gives a user namespace no rights.
const noLoopback = 125

// runIsolated runs the tests in a copy of this process, in a network namespace where a client can reach only our API.
func runIsolated(m *testing.M) (code int) {
	again := exec.Command("/proc/self/exe", os.Args[1:]...)
	again.Env = append(os.Environ(), isolatedVariable+"="+binDir)
	again.Stdout, again.Stderr = os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	err := again.Run()
	if again.ProcessState == nil || again.ProcessState.ExitCode() == noLoopback {
		fmt.Fprintf(os.Stderr, "no network namespace (%v): the clients are only pointed at loopback\n", err)
		return m.Run()
	}
	return again.ProcessState.ExitCode()
}

// runIfIsolated runs the tests and exits if this process is the copy that runIsolated started.
func runIfIsolated(m *testing.M) {
	binDir = os.Getenv(isolatedVariable)
	if binDir == "" {
		return
	}
	_ = os.Unsetenv(isolatedVariable) // A "go test" that a test starts must build its own binaries.
	if err := loopbackUp(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot bring loopback up:", err)
		os.Exit(noLoopback)
	}
	os.Exit(m.Run())
}

func loopbackUp() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
