package compact

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/sieve"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/config"
	"downshift/pkg/hook"
)

const (
	// overflowLimit is the largest overflow file that is read. A harness moves a big result into such a file.
	overflowLimit = 64 << 20
	// overflowShown is the most bytes that may replace the harness's short preview of such a file.
	overflowShown = 10_000
)

// silent commands print nothing when they succeed.
var silent = [...]string{"cd", "export", "unset", "set", "source", ".", "true", ":", "mkdir", "sleep"}

// IsSilent reports whether a command prints nothing when it succeeds.
func IsSilent(argv []string) bool {
	if len(argv) == 1 && (argv[0] == "set" || argv[0] == "export") {
		return false // alone, they list the variables
	}
	return len(argv) == 0 || slices.Contains(silent[:], argv[0])
}

// Source is what a line's output comes from.
type Source struct {
	Family *family.Family
	// midway is set when the output starts somewhere after the runner's first line.
	midway bool
}

// Filterable finds the family whose output a line's result is. The error says why the result is left alone.
func Filterable(text string) (Source, error) {
	if len(text) > line.Limit {
		return Source{}, errors.New("the line has more than 16 KiB")
	}
	if _, inner := line.Unwrap(text); inner != nil {
		return Source{}, errors.New("it is wrapped already")
	}
	var source Source
	var program, lastOperator string
	for _, c := range line.Scan(text) {
		words := c.Texts()
		_, argv := line.Split(words)
		piped := lastOperator == "|" || lastOperator == "|&"
		trim, trims := line.Trimmer(argv)
		lastOperator = c.Then
		switch {
		case turnsOff(words):
			return Source{}, errors.New(config.ExecVariable + " turns compaction off")
		case slices.Contains([]string{"&", "$(", "`"}, c.Then), slices.ContainsFunc(c.Redirects, divertsOutput):
			return Source{}, errors.New("its output is redirected or mixed with another program's")
		case piped && !trims:
			return Source{}, errors.New("another program reads the output")
		case piped:
			source.midway = source.midway || trim.Tail
		case !IsSilent(argv):
			f, reason := family.Recognise(argv)
			if program != "" && (f == nil || argv[0] != program) {
				return Source{}, errors.New("the line also runs something else")
			}
			if f == nil {
				return Source{}, errors.New(reason)
			}
			if program == "" || !f.BuildOnly { // In "go test && go vet" the tests have the most to drop.
				source.Family, program = f, argv[0]
			}
		}
	}
	if source.Family == nil {
		return Source{}, errors.New("it runs no test or build")
	}
	return source, nil
}

func divertsOutput(redirect line.Word) bool {
	text := strings.ReplaceAll(redirect.Text, " ", "")
	return text != "2>&1" && text != "2>/dev/null" && text != "</dev/null"
}

// Filter returns a result without its noise and the number of lines that went, which is 0 when there is nothing to gain.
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
	if omitted.Lines == 0 {
		return r.Text, omitted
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
