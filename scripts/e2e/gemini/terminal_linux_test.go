//go:build e2e

package gemini

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"downshift/scripts/e2e/world"

	"golang.org/x/sys/unix"
)

// A terminal is the client's interface, on a pseudo-terminal.
type terminal struct {
	t      *testing.T
	pty    *os.File
	screen []byte
}

func (w *World) runInTerminal(api *modelAPI, args ...string) *terminal {
	w.T.Helper()
	check := func(err error) {
		w.T.Helper()
		if err != nil {
			w.T.Fatal(err)
		}
	}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(err)
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 60, Col: 200}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	defer tty.Close()

	server := httptest.NewServer(api)
	argv, env := w.commandLine(server.URL, args...)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = w.Project
	cmd.Env = slices.Concat(w.Env, env, []string{"TERM=xterm-256color"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(cmd.Start())
	term := &terminal{t: w.T, pty: os.NewFile(uintptr(fd), "pty")}
	w.T.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group that it leads
		_ = cmd.Wait()
		term.pty.Close()
		server.Close()
	})
	return term
}

// await reads until the screen has shown a text. Meanwhile it presses the keys every second.
func (term *terminal) await(text, keys string) {
	term.t.Helper()
	escapes := regexp.MustCompile(`\x1b\[[0-9;?>]*[a-zA-Z]`)
	chunk := make([]byte, 1<<16)
	shown := ""
	for start, pressed := time.Now(), time.Now(); !strings.Contains(shown, text); {
		if time.Since(pressed) > time.Second {
			_, _ = term.pty.WriteString(keys)
			pressed = time.Now()
		}
		_ = term.pty.SetReadDeadline(time.Now().Add(time.Second))
		n, err := term.pty.Read(chunk)
		broken := err != nil && !os.IsTimeout(err)
		if broken || time.Since(start) > 2*time.Minute {
			term.t.Fatalf("no %q (%v) in:\n%s", text, err, shown[max(0, len(shown)-6000):])
		}
		term.screen = append(term.screen, chunk[:n]...)
		shown = escapes.ReplaceAllString(string(term.screen), "")
	}
}

func TestGeminiInATerminal(t *testing.T) {
	// On a busy machine the client loses the end of a command's output when it runs that on a terminal too.
	w := newWorld(t, `, "tools": {"shell": {"enableInteractiveShell": false}}`)
	w.Write("~/bin/npm", "#!/bin/sh\necho npm has run\n")
	w.Write("~/bin/cargo", "#!/bin/sh\necho cargo has run\n")
	w.Write("app.log", world.ServerLog("FATAL the disk is full"))
	w.Write("~/.gemini/policies/mine.toml", rule("run_shell_command", "cargo publish", "deny")+
		rule("run_shell_command", "npm", "allow")+"modes = [\"default\"]\n")
	w.register("--with stash,guard")
	api := &modelAPI{script: script{"": {shell("cat app.log"), getStored, shell("cargo publish"), shell("npm publish")}}}
	term := w.runInTerminal(api, "-i", "go")
	// No key is pressed before this, so the calls up to it have asked nothing.
	term.await("Allow once", "")
	term.await("ds-guard asks first", "")
	term.await("all done", "\r")

	api.mu.Lock()
	defer api.mu.Unlock()
	r := session{t: t, requests: api.requests}.results("", 4)
	world.Want(t, "a summary", r[0].Output, "ds-stash get")
	world.Want(t, "a retrieval, by our rule", r[1].Output, "/items/300 ")
	world.Want(t, "a doubtful command that a rule denies, which a question would let run", r[2].Error, "cannot ask")
	world.Want(t, "a doubtful command that the user has approved", r[3].Output, "npm has run")
}
