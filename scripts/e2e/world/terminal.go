//go:build e2e && unix

package world

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// The screen is wide, so that a client breaks few of the lines that tests look for.
const screenColumns, screenRows = 200, 60

// Enter is the key that sends a prompt, or accepts a choice.
const Enter = "\r"

// Escape is the key that interrupts a turn.
const Escape = "\x1b"

// A Terminal is a program on a pseudo-terminal, and the screen that it draws.
type Terminal struct {
	t   *testing.T
	cmd *exec.Cmd
	pty *os.File
	// exited is closed when the program has exited, and gone when all its output is drawn too.
	exited, gone chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
}

// StartInTerminal starts a program as Exec does, but on a terminal. It is killed if it still runs when the test ends.
func (w *World) StartInTerminal(env []string, program string, args ...string) *Terminal {
	w.T.Helper()
	cmd := w.Command(w.T.Context(), append([]string{"TERM=xterm-256color"}, env...), program, args...)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // the group that it leads
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: screenColumns, Rows: screenRows})
	if err != nil {
		w.T.Fatal(err)
	}
	term := &Terminal{t: w.T, cmd: cmd, pty: file, emulator: vt.NewEmulator(screenColumns, screenRows)}
	term.exited = make(chan struct{})
	term.gone = make(chan struct{})
	go term.answerQueries()
	go func() {
		_ = cmd.Wait()
		close(term.exited)
	}()
	go func() {
		term.draw()
		<-term.exited
		close(term.gone)
	}()
	w.T.Cleanup(func() {
		<-term.exited
		file.Close()
	})
	return term
}

// draw passes the program's output to the emulator until the terminal closes.
func (term *Terminal) draw() {
	var titles titleFilter
	chunk := make([]byte, 1<<16)
	for {
		n, err := term.pty.Read(chunk)
		term.mu.Lock()
		_, _ = term.emulator.Write(titles.clean(chunk[:n]))
		term.mu.Unlock()
		if err != nil {
			break
		}
	}
	// This ends answerQueries. The emulator's own Close would race with its Read.
	if pipe, ok := term.emulator.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
}

// A titleFilter keeps only ASCII in the commands that start with "ESC ]", such as the one for the window's title. The
// emulator takes the byte 0x9C, which "✳" has in UTF-8, for the end of the command, and would draw the rest.
type titleFilter struct {
	last   byte
	inside bool
}

func (f *titleFilter) clean(output []byte) []byte {
	const escape, bell = 0x1b, 0x07
	for i, b := range output {
		switch {
		case f.last == escape:
			f.inside = b == ']'
		case b == bell:
			f.inside = false
		case f.inside && b > unicode.MaxASCII:
			output[i] = '?'
		}
		f.last = b
	}
	return output
}

// answerQueries sends the emulator's answers, such as the cursor's position, to the program. The emulator blocks until
// an answer is read, so the reading goes on even when the program has gone.
func (term *Terminal) answerQueries() {
	_, _ = io.Copy(term.pty, term.emulator)
	_, _ = io.Copy(io.Discard, term.emulator)
}

// Screen returns the text that the user sees now, after the lines that have scrolled off the top.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	var text strings.Builder
	for _, line := range term.emulator.Scrollback().Lines() {
		text.WriteString(line.String() + "\n")
	}
	text.WriteString(term.emulator.String())
	// Clients draw some spaces as no-break spaces.
	return strings.TrimRight(strings.ReplaceAll(text.String(), "\u00a0", " "), " \n")
}

// Shows reports whether the screen has a text, wherever its lines are broken.
func (term *Terminal) Shows(text string) bool {
	return strings.Contains(oneLine(term.Screen()), oneLine(text))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Type presses keys.
func (term *Terminal) Type(keys string) {
	term.t.Helper()
	if _, err := term.pty.WriteString(keys); err != nil {
		term.t.Fatalf("cannot type %q: %v. The screen:\n%s", keys, err, term.Screen())
	}
}

// Await waits until the screen shows a text.
func (term *Terminal) Await(text string) {
	term.t.Helper()
	term.Until(JSON(text), func() bool { return term.Shows(text) })
}

// Until waits for a condition. The test fails, with the screen, if the program exits first or the wait is too long.
func (term *Terminal) Until(what string, done func() bool) {
	term.t.Helper()
	if !Eventually(done, term.gone) {
		term.t.Fatalf("waited in vain for %s. The screen:\n%s", what, term.Screen())
	}
}

// PressUntil presses keys every second until a condition holds. A client drops keys that come while it opens a dialog.
func (term *Terminal) PressUntil(keys, what string, done func() bool) {
	term.t.Helper()
	var pressed time.Time
	term.Until(what, func() bool {
		if done() {
			return true
		}
		if time.Since(pressed) > time.Second {
			_, _ = term.pty.WriteString(keys) // Until reports a program that has gone.
			pressed = time.Now()
		}
		return false
	})
}

// AwaitExit waits until the program has exited, and returns its exit code.
func (term *Terminal) AwaitExit() int {
	term.t.Helper()
	term.Until("the program's exit", term.hasExited)
	return term.cmd.ProcessState.ExitCode()
}

func (term *Terminal) hasExited() bool {
	select {
	case <-term.exited:
		return true
	default:
		return false
	}
}
