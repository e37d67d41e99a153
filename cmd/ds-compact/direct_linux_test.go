package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// These tests compare the wrapper with a direct run. In their lines, "@" stands for the command.
const direct, wrapped = "go test -v", "ds-compact -- go test -v"

func (r *rig) bash(line, command string) *exec.Cmd {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "bash", "-c", strings.ReplaceAll(line, "@", command))
	cmd.Dir, cmd.Env = r.dir, r.env
	if cmd.Err != nil {
		r.Skip("these tests need bash")
	}
	return cmd
}

// wantAsDirect checks that a line has the same output and end in both forms, and that the output has a text.
func (r *rig) wantAsDirect(line, text string) {
	r.Helper()
	// bash's report of a death has the process id and the command.
	report := regexp.MustCompile(`(?m)^bash: line \d+: +\d+ (.*?) +(ds-compact -- )?go test -v$`)
	run := func(command string) string {
		cmd := r.bash(line, command)
		out, _ := cmd.CombinedOutput()
		return report.ReplaceAllString(string(out), "$1") + cmd.ProcessState.String()
	}
	want, got := run(direct), run(wrapped)
	if got != want || !strings.Contains(got, text) {
		r.Errorf("%s\nwrapped: %q\ndirect:  %q\nboth should have %q", line, got, want, text)
	}
}

func TestCtrlCStopsAScriptAsInADirectRun(t *testing.T) {
	const waits = "echo ready; while :; do sleep 0.05; done"
	for _, c := range []struct {
		script, line string
		goesOn       bool
	}{
		{waits, "@; echo NEXT", false},
		{waits, "for i in 1 2; do @; echo NEXT; break; done", false},
		{"trap 'exit 130' INT; " + waits, "@; echo NEXT", true}, // A command that handles the signal has not died of it.
	} {
		r := newRig(t, c.script)
		for _, command := range []string{direct, wrapped} {
			cmd := r.bash(c.line, command)
			terminal, err := pty.Start(cmd)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := io.ReadFull(terminal, make([]byte, len("ready\r\n"))); err != nil {
				t.Fatal(err)
			}
			_, _ = terminal.WriteString("\x03")
			rest, _ := io.ReadAll(terminal)
			_ = cmd.Wait()
			_ = terminal.Close()
			if strings.Contains(string(rest), "NEXT") != c.goesOn || cmd.ProcessState.Success() != c.goesOn {
				t.Errorf("%s, as %s: %q, %v", c.line, command, rest, cmd.ProcessState)
			}
		}
	}
}

var fatalSignals = []syscall.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2,
	syscall.SIGALRM, syscall.SIGVTALRM, syscall.SIGXCPU, syscall.SIGXFSZ, syscall.SIGIO,
	syscall.SIGABRT, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGILL, syscall.SIGTRAP, syscall.SIGSYS,
}

func TestTheShellReportsADeathAsInADirectRun(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGPIPE} {
		r := newRig(t, fmt.Sprintf("echo last; kill -%d $$", sig))
		r.wantAsDirect("ulimit -c 0; @; echo $?", fmt.Sprintln(128+int(sig)))
	}
}

func TestASignalToTheWrapperEndsItAsInADirectRun(t *testing.T) {
	for _, sig := range fatalSignals {
		r := newRig(t, "echo ready; exec sleep 600")
		for _, command := range []string{direct, wrapped} {
			cmd := r.bash("ulimit -c 0; exec @ 2>&1", command)
			out, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			_, _ = io.ReadFull(out, make([]byte, len("ready\n")))
			_ = cmd.Process.Signal(sig)
			rest, _ := io.ReadAll(out)
			_ = cmd.Wait()
			if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != sig || len(rest) > 0 {
				t.Errorf("%s, after %v: %.200q, %v", command, sig, rest, cmd.ProcessState)
			}
		}
	}
}

func TestADeathLeavesOutputAndARecordButNoCoreFile(t *testing.T) {
	r := newRig(t, "ulimit -c 0; cat pass; echo '=== RUN   TestCrash'; kill -SEGV $$")
	cmd := r.bash(`ulimit -c "$(ulimit -Hc)"; exec @`, wrapped)
	out, _ := cmd.CombinedOutput()
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if string(out) != "=== RUN   TestCrash\n"+footer || status.Signal() != syscall.SIGSEGV || status.CoreDump() {
		t.Errorf("%.300q, %v", out, cmd.ProcessState)
	}
	if log := readLog(r.dir); !strings.Contains(log, `"exit":139`) {
		t.Errorf("logged %s", log)
	}
}

func TestSignalsAreIgnoredAsInADirectRun(t *testing.T) {
	r := newRig(t, "exec grep SigIgn /proc/self/status")
	r.wantAsDirect("@; :", "SigIgn")
	r.wantAsDirect(`trap "" PIPE TERM; @; :`, "500")
	r.wantAsDirect(`trap "" PIPE TERM; DOWNSHIFT_EXEC=0 @; :`, "500")
	r.wantAsDirect(`trap "" USR1 ALRM; @ | cat`, "220")
	r.wantAsDirect(`trap "" HUP INT; exec @`, "SigIgn")
	r.wantAsDirect("@ & wait", "SigIgn")
	// An interactive shell ignores SIGTERM only for itself.
	r.wantAsDirect("setsid -w bash --norc -ic '@; :' 2>/dev/null", "SigIgn")
}

func TestLateOutputIsShownOrMarked(t *testing.T) {
	const failure = "--- FAIL: TestLate\n"
	r := newRig(t, "printf 'first '; (until [ -e returned ]; do sleep 0.05; done; rm returned; echo '--- FAIL: TestLate') & exit 1")
	r.want("ds-compact -- go test -v", "first \n"+lateNotice, 1)
	r.write("returned", "")
	r.await("the process to end", func() bool { _, err := os.Stat(filepath.Join(r.dir, "returned")); return err != nil })

	r.wantAsDirect("@ >log 2>&1; touch returned; timeout 30 sh -c 'until grep FAIL log; do sleep 0.05; done'", "first "+failure)

	// A notice would push the failure out of this tail.
	r = newRig(t, "sleep 0.2; echo first; (sleep 1; echo '--- FAIL: TestLate') & exit 1")
	r.wantAsDirect("@ 2>&1 | tail -1", failure)
}
