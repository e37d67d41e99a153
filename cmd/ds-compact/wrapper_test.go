//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A rig has a stand-in for go, which can print 200 passing tests with "cat pass".
type rig struct {
	*testing.T
	dir string
	env []string
}

func newRig(t *testing.T, script string) *rig {
	r := &rig{T: t, dir: t.TempDir()}
	r.env = []string{"HOME=" + r.dir, "PATH=" + filepath.Join(r.dir, "bin") + ":" + os.Getenv("PATH")}
	r.write("bin/go", "#!/bin/sh\n"+script+"\n")
	r.write("pass", passing(200))
	return r
}

func (r *rig) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(r.Context(), "/bin/sh", "-c", line)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// want runs a line and compares its merged output and exit code.
func (r *rig) want(line, output string, code int) {
	r.Helper()
	cmd := r.command(line)
	out, _ := cmd.CombinedOutput()
	if string(out) != output || cmd.ProcessState.ExitCode() != code {
		r.Errorf("%s\nexited %d with %.300q\nwant   %d with %.300q", line, cmd.ProcessState.ExitCode(), out, code, output)
	}
}

// start runs the wrapper, and returns once its output has reached the given text.
func (r *rig) start(until string) (*exec.Cmd, io.Reader) {
	r.Helper()
	cmd := r.command("exec ds-compact -- go test -v")
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		r.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	for seen := ""; !strings.HasSuffix(seen, until); {
		b, err := out.ReadByte()
		if err != nil {
			r.Fatalf("the output ended without %q: %q", until, seen)
		}
		seen += string(b)
	}
	return cmd, out
}

// await waits for a process that the stand-in left behind to do something.
func (r *rig) await(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("gave up waiting for", what)
		}
	}
}

const (
	footer     = "[ds-compact: 400 routine lines omitted; DOWNSHIFT_EXEC=0 shows them]\n"
	lateNotice = "[ds-compact: the command left a process running, whose further output is not shown]\n"
)

func TestStreams(t *testing.T) {
	r := newRig(t, "cat pass; echo one; echo two >&2; printf three")
	r.want("ds-compact go test -v", "one\ntwo\nthree\n"+footer, 0)
	r.want("ds-compact go test -v 2>/dev/null", "one\nthree\n"+footer, 0)
	r.want("ds-compact go test -v >/dev/null", "two\n", 0)
	r.want("DOWNSHIFT_EXEC=0 ds-compact go test -v", passing(200)+"one\ntwo\nthree", 0)
	r.want("ds-compact -- cat pass", passing(200), 0)
}

func TestPitfall10ExitCode(t *testing.T) {
	for script, code := range map[string]int{"exit 2": 2, "exit 255": 255, "kill -KILL $$": 137, "kill -SEGV $$": 139} {
		// The shell's own line, such as "Killed", is compared in direct_linux_test.go.
		newRig(t, script).want("exec 3>&2 2>/dev/null; (ds-compact -- go test 2>&3); exit $?", "", code)
	}
	r := newRig(t, "")
	r.want("ds-compact -- ./nowhere/pytest", "ds-compact: ./nowhere/pytest: command not found\n", 127)
	r.want("chmod -x bin/go; ds-compact -- bin/go test", "ds-compact: bin/go: permission denied\n", 126)
}

func TestPitfall11ADifferentCommand(t *testing.T) {
	r := newRig(t, `printf '<%s>' "$@" "$A" "${PWD##*/}" "$(cat)"`)
	r.want(`cd bin; echo in | A=1 ds-compact go test -run '' 'a b' -- -v`, "<test><-run><><a b><--><-v><1><bin><in>", 0)
	r.want(`cd bin; ds-compact -- A=2 go test --help </dev/null`, "<test><--help><2><bin><>", 0)
	r.write(".venv/go", "echo the other one") // with no #! line
	r.want("ds-compact -- .venv/go test", "the other one\n", 0)
	r.want("PATH=.venv:$PATH ds-compact -- go test", "the other one\n", 0)
	r.write("bin/go", "#!/bin/sh\nenv | grep -v '^_=' | sort")
	r.want(`[ "$(go test)" = "$(ds-compact -- go test)" ]`, "", 0)
}

func TestPitfall12RunningTwice(t *testing.T) {
	// A reader who leaves is the wrapper's own failure after the start.
	r := newRig(t, "echo ran >>runs; while echo more; do :; done")
	r.want("ds-compact -- go test | head -1; cat runs", "more\nran\n", 0)
}

func TestPitfall13HoldingOutputUntilExit(t *testing.T) {
	// The stand-in goes on only after its last, unfinished line has been seen.
	r := newRig(t, "cat pass; echo '=== RUN   TestHangs'; printf ready; until [ -e seen ]; do sleep 0.05; done")
	cmd, _ := r.start("=== RUN   TestHangs\nready")
	r.write("seen", "")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestPitfall14ALingeringGrandchild(t *testing.T) {
	// The grandchild holds the pipe until the wrapper has returned, and must then survive a write.
	r := newRig(t, "(until [ -e returned ]; do sleep 0.05; done; echo late && touch survived) & cat pass; echo last")
	r.want("ds-compact -- go test -v", "last\n"+footer+lateNotice, 0)
	r.write("returned", "")
	r.await("the grandchild", func() bool { _, err := os.Stat(filepath.Join(r.dir, "survived")); return err == nil })
}

func TestTheFooterPushesNoLineOutOfATail(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the reader of a pipe is found only on Linux")
	}
	r := newRig(t, "sleep 0.2; cat pass; echo why; echo FAIL")
	r.want("ds-compact go test -v | tail -1", "FAIL\n", 0)
	r.want("ds-compact go test -v | tail -3", "why\nFAIL\n"+footer, 0)
	r = newRig(t, "echo why") // a second write could meet the closed pipe first, and the command would end with SIGPIPE
	r.want("ds-compact go test -v >/dev/full", "ds-compact: write /dev/stdout: no space left on device\n", 1)
}

func TestASlowReaderLosesNothing(t *testing.T) {
	r := newRig(t, "seq 25000")
	r.want("ds-compact -- go test | (sleep 1; tail -1)", "25000\n", 0)
}

func TestPitfall15Orphans(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGTERM, syscall.SIGUSR1} {
		r := newRig(t, fmt.Sprintf("trap 'echo stopping; exit 7' %d; echo ready; while :; do sleep 0.05; done", sig))
		cmd, out := r.start("ready\n")
		_ = cmd.Process.Signal(sig)
		rest, _ := io.ReadAll(out)
		_ = cmd.Wait()
		if string(rest) != "stopping\n" || cmd.ProcessState.ExitCode() != 7 {
			t.Errorf("after %v: %q, %v", sig, rest, cmd.ProcessState)
		}
	}
	if runtime.GOOS != "linux" {
		return
	}
	r := newRig(t, "echo $$ >pid; echo ready; exec sleep 600")
	cmd, _ := r.start("ready\n")
	_, _ = cmd.Process.Kill(), cmd.Wait()
	pid, _ := os.ReadFile(filepath.Join(r.dir, "pid"))
	r.await("the child to die", func() bool {
		command, _ := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/cmdline")
		return len(command) == 0
	})
}

func TestPitfall16BookkeepingInTheWay(t *testing.T) {
	r := newRig(t, "cat pass; exit 3")
	for _, variables := range []string{"HOME=/proc/self", "HOME=", "DOWNSHIFT_STATE_DIR=pass"} {
		r.want(variables+" ds-compact -- go test -v", footer, 3)
	}
	r.write(".downshift/config.json", "{")
	r.want("ds-compact -- go test -v", passing(200), 3)
}

func TestPitfall22InflatedSavings(t *testing.T) {
	const agent = "export CLAUDECODE=1; "
	cases := map[string]string{
		"ds-compact go test -v 1 0 MARKER":  `"how":"wrapped","before":10804,"after":73}`,
		agent + "ds-compact go test -v 1 1": `"exit":1,"before":10040,"after":73}`,
		agent + "ds-compact go test -v 9 0": `"before":2250,"after":74}`,
	}
	if runtime.GOOS == "linux" {
		// The last two lines were "--- PASS..." and "end", and are now "end" and the footer: a loss.
		cases["ds-compact go test -v 1 0 2>&1 | tail -2"] = `"before":35,"after":73}`
		cases["ds-compact go test -v 1 0 | head -n 3"] = `"before":77,"after":73}`
		cases[agent+"ds-compact go test -v 1 0 >/dev/null"] = `"how":"wrapped","unmeasured":true}`
		cases[agent+"x=$(ds-compact go test -v 1 0); :"] = `"how":"wrapped","unmeasured":true}`
		cases["ds-compact go test -v 1 0 | wc -l"] = `"how":"wrapped","unmeasured":true}`
	}
	for line, want := range cases {
		r := newRig(t, `sleep 0.2; for i in $(seq $3); do cat pass; done; echo end; exit $4`)
		_, _ = r.command(line).CombinedOutput()
		if log := readLog(r.dir); !strings.HasSuffix(log, want+"\n") || strings.Contains(log, "MARKER") || strings.Count(log, "\n") != 1 {
			t.Errorf("%s\nlogged %swant   %s", line, log, want)
		}
	}
}
