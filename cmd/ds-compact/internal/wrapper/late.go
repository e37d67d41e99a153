package wrapper

import (
	"io"
	"io/fs"
	"os"
	"os/signal"
)

// A command may leave a process running that still holds its output: a server, or the reader in "exec > >(tee log)".
// The wrapper does not wait for it. A copy of this program takes over the pipe, so that the process is not killed by
// its next write. Its further output goes on, unshortened, to a file, a terminal or a "| tail". Most other pipes are
// closed, and a last line says so.

const (
	// RelayFlag makes ds-compact call Relay.
	RelayFlag  = "--relay-stdin"
	lateNotice = footerOpening + "the command left a process running, whose further output is not shown]\n"
)

// Relay copies stdin to stdout. It ignores signals, because the process that writes may outlive them.
func Relay() {
	signal.Ignore(caught...)
	_, _ = io.Copy(os.Stdout, os.Stdin)
}

// handOver passes on what is still to come in the streams, or says once that it is lost.
func handOver(streams []*stream) {
	noticed := false
	for _, s := range streams {
		if !s.unfinished {
			continue
		}
		if s.tally == nil {
			s.tally = newTally(s.out)
		}
		var out *os.File // Without a file, the relay's output goes nowhere.
		if !s.prefersNotice() {
			out = s.out
		}
		shown := startRelay(s.ourEnd, out) && out != nil
		if shown || noticed {
			continue
		}
		if s.midLine {
			_, _ = s.Write([]byte("\n"))
		}
		_, _ = s.Write([]byte(lateNotice))
		noticed = true
	}
}

// prefersNotice reports whether a notice serves the stream's reader better than the late output. The reader of a pipe
// would have to wait for as long as the process runs. But a notice must not push a line out of a "| tail -N".
func (s *stream) prefersNotice() bool {
	info, err := s.out.Stat()
	readerWaits := err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	return readerWaits && !s.tally.trimmed && s.tally.roomForFooter()
}

// startRelay reports whether a relay has started, and closes our end of the pipe.
func startRelay(pipe, out *os.File) bool {
	defer pipe.Close()
	self, err := os.Executable()
	if err != nil {
		return false
	}
	if _, err := pipe.Stat(); err != nil {
		return false // On Windows the pipe is closed by now.
	}
	_, err = os.StartProcess(self, []string{self, RelayFlag}, &os.ProcAttr{Dir: "/", Files: []*os.File{pipe, out, nil}})
	return err == nil
}
