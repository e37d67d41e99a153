// Package wrapper runs one command and passes its output through a sieve. Call [Run].
//
// The command should behave as it does without the wrapper:
//
//   - An unknown command replaces the wrapper's process. A known one writes to pipes, and so sees no terminal.
//   - Output streams. Stdout and stderr stay apart unless the caller has merged them.
//   - Signals are forwarded. When one kills the command, the wrapper writes its output and its record, and dies of the same
//     signal with no core file, so that Ctrl-C stops a script or a loop. Outside Linux that holds only for HUP, INT, TERM and
//     KILL. On Linux the command also dies when the wrapper is killed outright.
//   - An ignored HUP or INT stays ignored. On Linux other ignored signals are read from the calling script, so they are lost
//     after "exec", as for the last command of "bash -c".
//   - The footer is left out where it would push a line out of a "| tail -N", and in an agent's shell where the output goes
//     to a file or an unknown program.
package wrapper

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/cmd/ds-compact/internal/sieve"
	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/harness"
)

const (
	footerOpening = "[ds-compact: "
	footerClosing = "; " + config.ExecVariable + "=0 shows them]\n"
	// MinSaving is the least that is worth dropping: what the footer takes, with a line break in front.
	MinSaving = len("\n" + footerOpening + "99 routine lines omitted" + footerClosing)
)

// HasFooter reports whether some part of an output has been shortened.
func HasFooter(output string) bool {
	return strings.HasPrefix(output, footerOpening) || strings.Contains(output, "\n"+footerOpening)
}

// Omission says how many lines were left out, and how many of those were repeats.
func Omission(omitted sieve.Omitted) string {
	text := strconv.FormatInt(omitted.Lines, 10) + " routine lines omitted"
	if omitted.Lines == 1 {
		text = "1 routine line omitted"
	}
	if omitted.Repeats > 0 {
		text += " (" + strconv.FormatInt(omitted.Repeats, 10) + " repeated)"
	}
	return text
}

// Footer returns the last line of a shortened output, or "" when nothing was dropped.
func Footer(omitted sieve.Omitted, atLineStart bool) string {
	if omitted.Lines == 0 {
		return ""
	}
	footer := footerOpening + Omission(omitted) + footerClosing
	if omitted.Lines == 1 {
		footer = strings.Replace(footer, "them", "it", 1)
	}
	if !atLineStart {
		return "\n" + footer
	}
	return footer
}

// Run runs a command once, with this process's stdin, environment and directory, and returns its exit code, or as in
// a shell 127 or 126 when it cannot be found or started. When signal n kills the command, this process dies of it too.
// Where that is impossible, Run returns 128+n.
func Run(words []string) int {
	ignoreAsInherited()
	variables, argv := line.Split(words)
	if len(argv) == 0 {
		variables, argv = nil, words
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // line.Split has checked the name.
	}
	path, err := exec.LookPath(argv[0])
	if err != nil && !errors.Is(err, exec.ErrDot) { // A shell accepts a relative directory in PATH, so we do too.
		return cannotRun(argv[0], err)
	}

	f, _ := recognise.Custom(config.CompactCommands()).Recognise(argv)
	if f != nil {
		if offBy, _ := config.Compaction("."); offBy != "" {
			f = nil
		}
	}
	var streams []*stream
	if f != nil {
		streams, _ = openStreams(f) // If no pipe can be opened, the output passes through.
	}
	if streams == nil {
		return passThrough(path, argv)
	}
	host := harness.FindHost()
	code, killedBy := supervise(path, argv, streams)
	writeFooter(streams)
	handOver(streams)
	for _, s := range streams {
		// The command would have met this error itself. A reader who has left is no error.
		if s.writeErr != nil && !errors.Is(s.writeErr, syscall.EPIPE) {
			fmt.Fprintf(os.Stderr, "ds-compact: %v\n", s.writeErr)
			code = max(code, 1)
		}
	}
	// A failure to log changes neither output nor exit code.
	if record := account(f, code, host, streams); eventlog.Append(record) != nil && host.Session != "" {
		park(host.Session, record)
	}
	if killedBy != 0 {
		dieOf(killedBy)
	}
	return code
}

func cannotRun(program string, err error) int {
	code, cause := 126, err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		code, cause = 127, errors.New("command not found")
	}
	fmt.Fprintf(os.Stderr, "ds-compact: %s: %v\n", program, cause)
	return code
}

// writeFooter writes the footer after the first stream that was shortened.
func writeFooter(streams []*stream) {
	var total sieve.Omitted
	var first *stream
	for _, s := range streams {
		omitted := s.sieve.Omitted()
		total.Lines += omitted.Lines
		total.Repeats += omitted.Repeats
		if omitted.Lines > 0 && first == nil {
			first = s
		}
	}
	if first != nil && first.tally.roomForFooter() {
		_, _ = first.Write([]byte(Footer(total, first.sieve.EndsLine())))
	}
}
