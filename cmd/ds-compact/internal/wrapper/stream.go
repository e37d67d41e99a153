package wrapper

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"time"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/sieve"
)

const (
	// silence is how long output may pause before the sieve gives up the lines that it holds.
	silence = 300 * time.Millisecond
	// grace is how long a pipe is read after the child has ended. A process that it left running may keep it open.
	grace = 200 * time.Millisecond
	// pipeCapacity is the most that the child can have left in a pipe.
	pipeCapacity = 1 << 20
)

// A stream carries the child's stdout, its stderr, or both.
type stream struct {
	childEnd, ourEnd *os.File
	out              *os.File

	mu       sync.Mutex // guards the rest, between the pump and a release
	sieve    *sieve.Sieve
	closed   bool
	writeErr error  // the first failed write
	tally    *tally // nil until there is output
	midLine  bool   // what was written last has no line break at its end
	// unfinished is set when the pump has stopped, though some process may still write to the pipe.
	unfinished bool
}

// openStreams gives the child one pipe if our stdout and stderr are the same file, which keeps their order.
func openStreams(f *family.Family) ([]*stream, error) {
	outs := []*os.File{os.Stdout, os.Stderr}
	stdout, outErr := os.Stdout.Stat()
	stderr, errErr := os.Stderr.Stat()
	if err := errors.Join(outErr, errErr); err != nil {
		return nil, err
	}
	if os.SameFile(stdout, stderr) {
		outs = outs[:1]
	}
	var streams []*stream
	for _, out := range outs {
		ours, childs, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		s := &stream{childEnd: childs, ourEnd: ours, out: out}
		s.sieve = sieve.New(f, s, MinSaving)
		streams = append(streams, s)
	}
	return streams, nil
}

// Write takes what the sieve lets through.
func (s *stream) Write(p []byte) (int, error) {
	s.tally.after.add(p)
	if len(p) > 0 {
		s.midLine = p[len(p)-1] != '\n'
	}
	n, err := s.out.Write(p)
	s.writeErr = cmp.Or(s.writeErr, err)
	return n, err
}

// pump copies until the pipe ends or our reader leaves. Closing the pipe then tells the child, as it would have
// been told without us.
func (s *stream) pump() {
	defer s.close()
	timer := time.AfterFunc(time.Hour, s.release)
	defer timer.Stop()
	buffer := make([]byte, 64<<10)
	for {
		n, err := s.ourEnd.Read(buffer)
		holding, takeErr := s.take(buffer[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			s.unfinished = s.drain(buffer)
		} else if errors.Is(err, os.ErrClosed) {
			s.unfinished = true
		}
		if err != nil || takeErr != nil {
			return
		}
		if holding {
			timer.Reset(silence)
		}
	}
}

func (s *stream) take(p []byte) (holding bool, err error) {
	if len(p) == 0 {
		return false, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tally == nil {
		s.tally = newTally(s.out) // This waits for the first output, because until then the shell may still be starting our reader.
	}
	s.tally.before.add(p)
	_, err = s.sieve.Write(p)
	return s.sieve.Holding(), err
}

// drain takes what the child left in the pipe, however slowly our reader has been taking the rest. It reports whether
// more may come.
func (s *stream) drain(buffer []byte) bool {
	for left := pipeCapacity; ; {
		n, open := readWaiting(s.ourEnd, buffer)
		if _, err := s.take(buffer[:n]); !open || err != nil {
			return false
		}
		left -= n
		if n == 0 || left <= 0 {
			return true
		}
	}
}

// childEnded gives the pump a last moment to read. A Windows pipe takes no deadline, so there it is closed a little later.
func (s *stream) childEnded() {
	if s.ourEnd.SetReadDeadline(time.Now().Add(grace)) != nil {
		time.AfterFunc(10*grace, func() { _ = s.ourEnd.Close() })
	}
}

// release shows the held lines that someone may be waiting for.
func (s *stream) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed && s.sieve.Holding() {
		_ = s.sieve.Release() // The sieve returns the same error to the pump.
	}
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	_ = s.sieve.Close()
	if !s.unfinished {
		_ = s.ourEnd.Close()
	}
}
