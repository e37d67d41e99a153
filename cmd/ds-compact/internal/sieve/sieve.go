// Package sieve passes a stream of test or build output on, less the lines that its family knows as noise.
//
// Make one [Sieve] for each stream with [New], write the output to it, and close it. What comes out is whole lines
// of the input, byte for byte and in order; the sieve adds nothing. It holds a bounded amount of text.
package sieve

import (
	"bytes"
	"io"
	"unsafe"

	"downshift/cmd/ds-compact/internal/family"
)

const (
	// maxLine is the length beyond which a line is passed on unread.
	maxLine = 64 << 10
	// maxStep is how much input is judged between writes, which bounds the output buffer.
	maxStep = 256 << 10
	// unreadable stands in for a line that is too long or overwrites itself. No family knows it.
	unreadable = "\x00"
)

// A Sieve filters one stream. It is not safe for concurrent use.
type Sieve struct {
	family *family.Family
	reader family.Reader
	queue  queue
	out    io.Writer
	err    error

	partial  []byte // the unfinished line, unless it is unread
	shown    bool   // the unfinished line has been written so far, so the rest of it must be too
	unread   bool   // the unfinished line is too long, or its start is missing
	plain    []byte // room for a line without its colour codes
	endsLine bool
}

// New returns a sieve that writes to out. It drops nothing unless it drops at least minSaving bytes in all, so a
// caller who adds a note of that size never makes the output longer. A nil family drops nothing.
func New(f *family.Family, out io.Writer, minSaving int) *Sieve {
	s := &Sieve{family: f, out: out, endsLine: true, queue: queue{base: 1, minSaving: int64(minSaving)}}
	if f != nil {
		s.reader = f.NewReader()
	}
	return s
}

// Write takes output in pieces of any size, and writes what is decided before it returns. After an error from the
// underlying writer, every method returns that error.
func (s *Sieve) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		step := p[done:min(done+maxStep, len(p))]
		if s.reader == nil {
			s.queue.ready = append(s.queue.ready, step...)
		} else {
			s.split(step)
		}
		if err := s.flush(); err != nil {
			return done, err
		}
		done += len(step)
	}
	return len(p), s.err
}

// Holding reports whether the sieve holds text that someone may be waiting for: an unfinished line, the name of a
// running test, or kept lines behind undecided ones.
func (s *Sieve) Holding() bool {
	return len(s.partial) > 0 && !s.shown || s.queue.awaited() > 0
}

// Release writes the text that Holding reports, with whatever is undecided before it. The stream may then go on.
func (s *Sieve) Release() error {
	if len(s.partial) > 0 {
		s.showPartial()
	} else {
		s.queue.show(s.queue.awaited())
	}
	return s.flush()
}

// Gap says that output is missing at this point. Nothing more is dropped until the family is sure where it is.
func (s *Sieve) Gap() {
	if s.reader == nil {
		return
	}
	s.showPartial()
	s.partial = s.partial[:0]
	s.unread = true
	s.reader = s.family.NewReaderAfterGap()
	_ = s.flush() // The next call returns the error.
}

// Close writes all that is left to show. It does not close the underlying writer.
func (s *Sieve) Close() error {
	// A last line without its newline may have been cut short, so it is never judged.
	if len(s.partial) > 0 {
		s.showPartial()
	}
	s.queue.finish()
	return s.flush()
}

// Dropped returns how much has been left out so far.
func (s *Sieve) Dropped() (lines, bytes int64) {
	if !s.queue.saving() {
		return 0, 0
	}
	return s.queue.droppedLines, s.queue.droppedBytes
}

// EndsLine reports whether what was written so far is empty or ends in a newline.
func (s *Sieve) EndsLine() bool { return s.endsLine }

// split judges each whole line of p, and adds the rest to the unfinished line.
func (s *Sieve) split(p []byte) {
	simple := bytes.IndexByte(p, escape) < 0 && bytes.IndexByte(p, '\r') < 0
	for len(p) > 0 {
		end := bytes.IndexByte(p, '\n') + 1
		switch {
		case end == 0:
			s.extend(p)
			return
		case len(s.partial) > 0 || s.shown || end > maxLine:
			s.extend(p[:end])
			s.endPartial()
		case simple:
			s.queue.add(p[:end], s.read(p[:end-1]))
		default:
			s.queue.add(p[:end], s.readColoured(p[:end]))
		}
		p = p[end:]
	}
}

// extend adds p to the unfinished line.
func (s *Sieve) extend(p []byte) {
	if !s.unread && len(s.partial)+len(p) > maxLine {
		s.showPartial()
		s.partial = s.partial[:0]
		s.unread = true
	}
	if s.shown {
		s.queue.ready = append(s.queue.ready, p...)
	}
	if !s.unread {
		s.partial = append(s.partial, p...)
	}
}

// endPartial judges the line that extend has completed. The reader sees even a line that is already shown, to
// follow the runner's state.
func (s *Sieve) endPartial() {
	var v family.Verdict
	if s.unread {
		v = s.reader.Read(unreadable, &s.queue)
	} else {
		v = s.readColoured(s.partial)
	}
	if s.shown {
		s.queue.skipMark()
	} else {
		s.queue.add(s.partial, v)
	}
	s.partial = s.partial[:0]
	s.shown, s.unread = false, false
}

// showPartial shows everything held, up to the end of the unfinished line.
func (s *Sieve) showPartial() {
	if !s.shown {
		s.queue.show(len(s.queue.lines))
		s.queue.ready = append(s.queue.ready, s.partial...)
		s.shown = true
	}
}

// readColoured judges a whole line that may have colour codes and carriage returns.
func (s *Sieve) readColoured(line []byte) family.Verdict {
	s.plain = appendColourless(s.plain[:0], line[:len(line)-1])
	text := bytes.TrimRight(s.plain, "\r")
	if bytes.IndexByte(text, '\r') >= 0 {
		return s.reader.Read(unreadable, &s.queue)
	}
	return s.read(text)
}

func (s *Sieve) read(text []byte) family.Verdict {
	// Readers promise not to retain the line, which saves a copy of each.
	return s.reader.Read(unsafe.String(unsafe.SliceData(text), len(text)), &s.queue)
}

func (s *Sieve) flush() error {
	ready := s.queue.ready
	s.queue.ready = ready[:0]
	if len(ready) == 0 || s.err != nil {
		return s.err
	}
	n, err := s.out.Write(ready)
	if n > 0 {
		s.endsLine = ready[n-1] == '\n'
	}
	if err == nil && n < len(ready) {
		err = io.ErrShortWrite
	}
	s.err = err
	return err
}
