package wrapper

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// supervise runs the child with the streams as its output, or with ours if there are none, and returns once they are
// drained. The signal is the one that killed the child, or 0.
func supervise(path string, argv []string, streams []*stream) (code int, killedBy syscall.Signal) {
	files := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	if streams != nil {
		files[1], files[2] = streams[0].childEnd, streams[len(streams)-1].childEnd
	}
	signals := make(chan os.Signal, 16)
	for _, sig := range caught {
		if !signal.Ignored(sig) { // A signal that we ignore, as under nohup, must stay ignored for the child.
			signal.Notify(signals, sig)
		}
	}
	// The child shares our process group, so that it can read the terminal and dies with the group.
	runtime.LockOSThread() // Linux sends the signal of childAttributes when the thread that started the child ends.
	attributes := &os.ProcAttr{Files: files, Sys: childAttributes()}
	child, err := os.StartProcess(path, argv, attributes)
	if errors.Is(err, syscall.ENOEXEC) {
		child, err = os.StartProcess(fallbackShell, asScript(path, argv), attributes)
	}
	if err != nil {
		return cannotRun(argv[0], err), 0
	}

	var pumps sync.WaitGroup
	for _, s := range streams {
		_ = s.childEnd.Close()
		pumps.Go(s.pump)
	}
	go func() {
		for sig := range signals {
			if shouldForward(sig) {
				_ = child.Signal(sig) // The child may have just ended.
			}
			for _, s := range streams {
				go s.release() // A release can block on a slow reader, which must not delay the next signal.
			}
		}
	}()
	state, err := child.Wait()
	for _, s := range streams {
		s.childEnded()
	}
	pumps.Wait()
	if err != nil {
		return cannotRun(argv[0], err), 0
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), status.Signal()
	}
	return state.ExitCode(), 0
}

// dieOf ends this process by a signal, and returns if it cannot. A shell stops its script after Ctrl-C only when the
// command has died of the signal, and not when it has exited with 130.
func dieOf(sig syscall.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil && makeFatal(sig) && self.Signal(sig) == nil {
		time.Sleep(time.Second) // Another thread may take the signal. The first process of a container never gets it.
	}
}

// A shell runs an executable file without a "#!" line as a script.
const fallbackShell = "/bin/sh"

func asScript(path string, argv []string) []string {
	return append([]string{fallbackShell, path}, argv[1:]...)
}
