// Package sieve passes a stream of test or build output on, less the lines that its family knows as noise.
//
// Make one [Sieve] for each stream with [New], write the output to it, and close it. What comes out is whole lines
// of the input, byte for byte and in order; the sieve adds nothing. It holds a bounded amount of text.
package sieve

import (
	"bytes"
	"io"
	"strings"
	"unsafe"

	"downshift/cmd/ds-compact/internal/family"
)

const (
	// maxLine is the length beyond which a line is passed on unread.
	maxLine = 64 << 10
	// maxStep is how much input is judged between writes, which bounds the output buffer.
	maxStep = 256 << 10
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
	broken   bool   // the unfinished line is the one that a gap cut into
	endsLine bool

	diagnostics diagnostics
}

// New returns a sieve that writes to out. It drops nothing unless it drops at least minSaving bytes in all, so a
// caller who adds a note of that size never makes the output longer. A nil family drops nothing.
func New(f *family.Family, out io.Writer, minSaving int) *Sieve {
	s := &Sieve{family: f, out: out, endsLine: true, queue: queue{base: 1, minSaving: int64(minSaving)}}
	if f != nil {
		s.reader = keepingPicks(f, f.NewReader())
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

// Gap says that output is missing at this point. From here on only unmistakable lines are dropped.
func (s *Sieve) Gap() {
	if s.reader == nil {
		return
	}
	s.showPartial()
	s.partial = s.partial[:0]
	s.unread, s.broken = true, true
	s.queue.Select(0)
	s.reader = keepingPicks(s.family, s.family.NewReaderAfterGap())
	_ = s.flush() // The next call returns the error.
}

// Close writes all that is left to show. It does not close the underlying writer.
func (s *Sieve) Close() error {
	// A last line without its newline may have been cut short, so it is never dropped. The reader still sees it, as
	// it may need held lines as its context. Harnesses trim the last newline from every result.
	if len(s.partial) > 0 && !s.shown {
		s.reader.Read(s.colourless(s.partial), &s.queue)
		s.queue.add(s.partial, family.Keep)
		s.partial = s.partial[:0]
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

// Omitted counts the lines that were left out.
type Omitted struct {
	Lines   int64
	Repeats int64 // those of Lines that repeat a line that was shown
}

// Omitted returns the counts for the note at the end of the output.
func (s *Sieve) Omitted() Omitted {
	if !s.queue.saving() {
		return Omitted{}
	}
	return Omitted{Lines: s.queue.droppedLines, Repeats: s.queue.repeats}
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
			s.judge(p[:end], asString(p[:end-1]))
		default:
			s.judge(p[:end], s.colourless(p[:end]))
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
	text := family.Unreadable
	if !s.unread {
		text = s.colourless(s.partial)
	}
	switch {
	case !s.shown:
		s.judge(s.partial, text)
	case !s.broken: // A reader that starts after a gap knows already that it has missed something.
		s.reader.Read(text, &s.queue)
		s.queue.skipMark()
		s.diagnostics = nil
	}
	s.partial = s.partial[:0]
	s.shown, s.unread, s.broken = false, false, false
}

// showPartial shows everything held, up to the end of the unfinished line.
func (s *Sieve) showPartial() {
	if !s.shown {
		s.queue.show(len(s.queue.lines))
		s.queue.ready = append(s.queue.ready, s.partial...)
		s.shown = true
	}
}

// judge queues a whole line with the reader's verdict on its text.
func (s *Sieve) judge(line []byte, text string) {
	v := s.reader.Read(text, &s.queue)
	mayMatter := len(s.diagnostics) > 0 || strings.HasSuffix(text, "]")
	// Behind a task's prefix, a line's indent and the names of tests are hidden, so repeats stay there.
	shownPlain := v == family.Keep && s.queue.lane == 0
	if mayMatter && shownPlain && s.diagnostics.repeats(text, !s.reader.Idle()) {
		s.queue.addRepeat(line)
		return
	}
	s.queue.add(line, v)
}

// colourless returns the text of a line that may have colour codes and carriage returns.
func (s *Sieve) colourless(line []byte) string {
	s.plain = appendColourless(s.plain[:0], bytes.TrimSuffix(line, []byte("\n")))
	text := bytes.TrimRight(s.plain, "\r")
	if bytes.IndexByte(text, '\r') >= 0 {
		return family.Unreadable
	}
	return asString(text)
}

// asString saves a copy of each line, which is safe because readers promise not to retain it.
func asString(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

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
