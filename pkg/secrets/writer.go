package secrets

import (
	"bytes"
	"io"
)

// NewWriter returns a writer that copies to out, with replace's answer in place
// of each value. The values are those that [Find] finds in the whole text, however
// it is divided among writes.
//
// A finished line is written at once, unless it is bare base64: such lines wait for
// the line that says whether they end a private key. A line of more than 1 MiB is
// read in pieces, by Find too. Close writes what is left; it does not close out.
func NewWriter(out io.Writer, o *Options, replace func(Kind, string) string) io.WriteCloser {
	return &writer{out: out, replace: replace, scanner: scanner{o: o}}
}

// maxChunk is how much of one write is taken in at a time.
const maxChunk = 64 << 10

type writer struct {
	out     io.Writer
	replace func(Kind, string) string
	scanner scanner
	pending []byte // what the scanner has not finished with
	fresh   int    // how much of it the scanner has not seen
	result  []byte
	err     error
}

func (w *writer) Write(p []byte) (int, error) {
	n := 0
	for n < len(p) && w.err == nil {
		chunk := p[n:min(len(p), n+maxChunk)]
		w.pending = append(w.pending, chunk...)
		w.fresh += len(chunk)
		n += len(chunk)
		if w.fresh >= maxLine || bytes.IndexByte(chunk, '\n') >= 0 {
			w.flush(false)
		}
	}
	return n, w.err
}

func (w *writer) Close() error {
	if w.err == nil {
		w.flush(true)
	}
	return w.err
}

func (w *writer) flush(final bool) {
	text := string(w.pending)
	w.scanner.found = w.scanner.found[:0]
	done := w.scanner.scan(text, final)
	w.result = w.result[:0]
	at := 0
	for _, m := range w.scanner.found {
		w.result = append(w.result, text[at:m.Start]...)
		w.result = append(w.result, w.replace(m.Kind, text[m.Start:m.End])...)
		at = m.End
	}
	w.result = append(w.result, text[at:done]...)
	w.pending = append(w.pending[:0], text[done:]...)
	w.fresh = 0
	if len(w.result) > 0 {
		_, w.err = w.out.Write(w.result)
	}
}
