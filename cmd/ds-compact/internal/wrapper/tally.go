package wrapper

import (
	"bytes"
	"io/fs"
	"os"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/pkg/eventlog"
	"downshift/pkg/harness"
	"downshift/pkg/wire/hosting"
)

// trimLimit is the largest N for which "| tail -N" is counted.
const trimLimit = 100_000

// A tally counts what a stream's reader would have got without the sieve, and what it got.
type tally struct {
	before, after counter
	trimmed       bool // the reader is head or tail
	unknown       bool // it goes to a file or a program that we cannot account for
}

func newTally(out *os.File) *tally {
	t := &tally{}
	info, err := out.Stat()
	if err != nil {
		return t
	}
	var reader []string
	searched := true
	if info.Mode()&fs.ModeNamedPipe != 0 {
		reader, searched = pipeReader(info)
	}
	if trim, ok := line.Trimmer(reader); ok && trim.Lines > 0 && trim.Lines <= trimLimit {
		t.before, t.after, t.trimmed = newCounter(trim), newCounter(trim), true
	} else {
		t.unknown = reader != nil
		if !t.unknown && harness.FindHost().Harness != "" {
			// In an agent's shell only what goes to that shell's own output reaches the model.
			t.unknown = !searched || info.Mode()&fs.ModeDevice != 0 || divertedFromShell(info)
		}
	}
	return t
}

// roomForFooter reports whether one more line can be written without pushing another out of a "| tail -N".
func (t *tally) roomForFooter() bool {
	if t.unknown {
		return harness.FindHost().Harness == ""
	}
	return !t.after.tail || t.after.lines < len(t.after.lengths)
}

// A counter counts bytes: all of them, or those of the first or the last lines.
type counter struct {
	total   int64
	tail    bool
	lengths []int64 // the lengths of the lines that count, as a ring for a tail; nil when all lines count
	lines   int     // how many lines have begun
	midLine bool
}

func newCounter(trim line.Trim) counter {
	return counter{tail: trim.Tail, lengths: make([]int64, trim.Lines)}
}

func (c *counter) add(p []byte) {
	if c.lengths == nil {
		c.total += int64(len(p))
		return
	}
	for text := range bytes.Lines(p) {
		if !c.midLine {
			c.lines++
		}
		if c.lines > len(c.lengths) && !c.tail {
			return
		}
		length := &c.lengths[(c.lines-1)%len(c.lengths)]
		if !c.midLine {
			c.total -= *length // A new line pushes the oldest one out of a tail.
			*length = 0
		}
		c.total += int64(len(text))
		*length += int64(len(text))
		c.midLine = text[len(text)-1] != '\n'
	}
}

// account sizes a run as its reader sees it: after the line's own head or tail, and after the harness's limits.
// A saving can thus be negative. Each wrapped command of a chain is held against those limits on its own. No saving is
// claimed for output to a file or to an unknown program, which outside Linux is any pipe in an agent's shell.
func account(f *family.Family, code int, host hosting.Host, streams []*stream) *eventlog.Compaction {
	r := &eventlog.Compaction{
		Header: eventlog.HeaderOf(host.Harness, host.Session), Family: f.Name, How: eventlog.Wrapped, Exit: int64(code),
	}
	var before, after int64
	failed := code != 0
	for _, s := range streams {
		if t := s.tally; t != nil {
			before += t.before.total
			after += t.after.total
			r.Unmeasured = r.Unmeasured || t.unknown
			failed = failed && !t.trimmed // a pipeline has its last command's exit code
		}
	}
	if !r.Unmeasured {
		r.Before, r.After = host.Window.Shown(before, failed), host.Window.Shown(after, failed)
	}
	return r
}
