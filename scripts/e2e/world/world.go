// Package world gives an integration test a throwaway home, and our binaries as today's source builds them.
//
// A package that uses it calls Main from its TestMain. Each test then starts with New.
package world

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// A World is a throwaway home with a project in it. Both have a space in their paths.
type World struct {
	T             *testing.T
	Home, Project string
	// Env is the whole environment of the programs that run here.
	Env []string

	launcher []string // the start of every command line, once the world has its own /etc
}

// New makes a world, which is removed when the test ends. Its home has an empty .claude, so ds-setup finds a client.
func New(t *testing.T) *World {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("a world needs a POSIX shell")
	}
	WatchRepo()
	// Claude Code puts sockets under TMPDIR, and the test's name in t.TempDir can make their paths too long.
	root, err := os.MkdirTemp("", "e2e")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	w := &World{T: t, Home: filepath.Join(root, "my home")}
	w.Project = filepath.Join(w.Home, "my project")
	for _, dir := range []string{w.Project, filepath.Join(w.Home, ".claude"), filepath.Join(root, "tmp")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	w.Env = []string{
		"HOME=" + w.Home, "TMPDIR=" + filepath.Join(root, "tmp"), "SHELL=/bin/bash", "LANG=C.UTF-8",
		"PATH=" + filepath.Join(w.Home, "bin") + ":/usr/bin:/bin", "DOWNSHIFT_CONTROL_SHARE=0",
	}
	return w
}

// Setenv adds variables, each as NAME=VALUE, to the world's environment.
func (w *World) Setenv(variables ...string) { w.Env = append(w.Env, variables...) }

// patience is how long a test waits for anything. Only a test that fails waits so long.
const patience = 2 * time.Minute

// Eventually waits for a condition, and reports whether it came about. It gives up early when stop is closed.
func Eventually(done func() bool, stop <-chan struct{}) bool {
	timeout := time.After(patience)
	for !done() {
		select {
		case <-stop:
			return done()
		case <-timeout:
			return false
		case <-time.After(20 * time.Millisecond):
		}
	}
	return true
}

// Command prepares a program to run in the project. It gets the world's environment and env, and no other variable.
func (w *World) Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	argv := slices.Concat(w.launcher, []string{program}, args)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = w.Project
	cmd.Env = slices.Concat(w.Env, env)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Exec runs a program as Command prepares it, and waits for its end.
func (w *World) Exec(stdin string, env []string, program string, args ...string) (stdout, stderr string, code int) {
	w.T.Helper()
	ctx, cancel := context.WithTimeout(w.T.Context(), patience)
	defer cancel()
	var out, errs bytes.Buffer
	cmd := w.Command(ctx, env, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	err := cmd.Run()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		w.T.Fatalf("%s: %v\n%s%s", program, err, &out, &errs)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

// Sh runs a line of shell, which must succeed.
func (w *World) Sh(line string) {
	w.T.Helper()
	if stdout, stderr, code := w.Exec("", nil, "/bin/sh", "-c", line); code != 0 {
		w.T.Fatalf("%s: %s%s", line, stdout, stderr)
	}
}

// Output runs one of our binaries, which must succeed, and returns its output.
func (w *World) Output(stdin, name string, args ...string) string {
	w.T.Helper()
	stdout, stderr, code := w.Exec(stdin, nil, w.Built(name), args...)
	if code != 0 {
		w.T.Fatalf("%s exited %d:\n%s%s", name, code, stdout, stderr)
	}
	return stdout
}

// SetUp runs ds-setup, which finds all our other binaries beside itself.
func (w *World) SetUp(args ...string) {
	w.T.Helper()
	w.Output("", "ds-setup", args...)
}

// Install copies some of our binaries into a directory.
func (w *World) Install(dir string, names ...string) {
	w.T.Helper()
	w.Write(dir+"/.keep", "")
	for _, name := range names {
		_ = os.Remove(w.Path(dir + "/" + name))
		// Another process makes the copy. If this one had it open for writing while a parallel test forks, the copy
		// could not be run ("text file busy").
		if _, stderr, code := w.Exec("", nil, "/bin/cp", w.Built(name), w.Path(dir)); code != 0 {
			w.T.Fatal(stderr)
		}
	}
}
