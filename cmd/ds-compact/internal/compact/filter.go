package compact

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"

	"downshift/cmd/ds-compact/internal/sieve"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/hook"
)

const (
	// overflowLimit is the largest overflow file that is read. A harness moves a big result into such a file.
	overflowLimit = 64 << 20
	// overflowShown is the most bytes that may replace the harness's short preview of such a file.
	overflowShown = 10_000
)

// Filter returns a result without its noise and the number of lines that went, which is 0 when there is nothing to gain.
// If the client has moved the output to an overflow file, that file is filtered, and what is left replaces the client's
// preview if it fits in overflowShown.
func Filter(source Source, r *hook.Result) (text string, omitted sieve.Omitted) {
	out := &boundedBuffer{limit: min(len(r.Text), int(r.Window.Shown(int64(len(r.Text)), false)))}
	if r.Overflow != "" {
		out.limit = max(overflowShown, int(r.Window.Preview))
	}
	s := sieve.New(source.Family, out, wrapper.MinSaving)
	if source.midway {
		s.Gap()
	}
	var err error
	switch {
	case r.Overflow != "":
		err = copyFile(s, r.Overflow)
	case r.Cut[1] > 0:
		err = copyAroundCut(s, r)
	default:
		_, err = io.WriteString(s, r.Text)
	}
	if errors.Join(err, s.Close()) == nil {
		omitted = s.Omitted()
	}
	if omitted.Lines == 0 || source.losesLabel(r.Text, out.String()) {
		return r.Text, sieve.Omitted{}
	}
	return out.String(), omitted
}

// copyAroundCut copies a result whose middle the harness has cut out. The sieve is told of a gap at the start of the
// line that the cut broke.
func copyAroundCut(s *sieve.Sieve, r *hook.Result) error {
	head := r.Text[:strings.LastIndexByte(r.Text[:r.Cut[0]], '\n')+1]
	_, err := io.WriteString(s, head)
	s.Gap()
	_, restErr := io.WriteString(s, r.Text[len(head):])
	return errors.Join(err, restErr)
}

func copyFile(w io.Writer, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > overflowLimit {
		return errors.New("no overflow file of a size to read")
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, io.LimitReader(f, overflowLimit))
	return err
}

// boundedBuffer refuses a write that would take it past its limit.
type boundedBuffer struct {
	buffer bytes.Buffer
	limit  int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.buffer.Len()+len(p) > b.limit {
		return 0, io.ErrShortWrite
	}
	return b.buffer.Write(p)
}

func (b *boundedBuffer) String() string { return b.buffer.String() }
