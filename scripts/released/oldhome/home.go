// Package oldhome keeps home directories that released binaries made, so that tests can use them with today's.
//
// A test calls [Load] for each of [Releases]. The program ../recordhome makes a new home and saves it.
package oldhome

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Home is a throwaway home directory.
type Home struct {
	// Dir is the home's absolute path. It has no symbolic link, and no character that a shell or JSON would quote.
	Dir string
}

// Path returns the absolute path of a slash-separated name in the home.
func (h Home) Path(name string) string { return filepath.Join(h.Dir, filepath.FromSlash(name)) }

// Install copies the binaries in a folder to the home's bin/, where the hooks look for them.
func (h Home) Install(folder string) error {
	binaries, _ := filepath.Glob(filepath.Join(folder, "ds-*"))
	if len(binaries) == 0 {
		return fmt.Errorf("there is no ds-* binary in %s", folder)
	}
	if err := os.MkdirAll(h.Path("bin"), 0o700); err != nil {
		return err
	}
	// Another process copies them, because a file cannot be run while a fork of this process has it open for writing.
	if out, err := exec.Command("cp", append(binaries, h.Path("bin"))...).CombinedOutput(); err != nil {
		return fmt.Errorf("cp: %w: %s", err, out)
	}
	return nil
}

// A Result is what a command did.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run gives a line to the shell, as a client runs a hook. It runs in the home's project/, with none of the caller's variables.
func (h Home) Run(line, stdin string) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir = h.Path("project")
	cmd.Env = []string{"HOME=" + h.Dir, "PATH=" + h.Path("bin") + ":/usr/bin:/bin", "XDG_RUNTIME_DIR=" + h.Path("run")}
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second
	err := cmd.Run()
	if cmd.ProcessState == nil { // it did not start
		return Result{}, err
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}, nil
}

// Output runs a line that must succeed, and returns its standard output.
func (h Home) Output(line, stdin string) (string, error) {
	result, err := h.Run(line, stdin)
	if err == nil && result.Exit != 0 {
		err = fmt.Errorf("%s exited %d:\n%s%s", line, result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout, err
}

// Log returns the whole event log.
func (h Home) Log() string {
	var log []byte
	months, _ := filepath.Glob(h.Path(".downshift/events-*.jsonl"))
	for _, month := range months {
		text, _ := os.ReadFile(month)
		log = append(log, text...)
	}
	return string(log)
}
