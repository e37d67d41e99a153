// Package family knows test runners and build tools: which of the lines that they print are passing tests or progress.
//
// Package recognise finds a command's family. Give each line of one output stream to a [Reader] from
// [Family.NewReader], as package sieve does. A reader lists what to drop and follows the runner's
// state, so a line that it does not know, or meets in the wrong place, is always kept. A heading, a test's name or a
// compiler's command stays when a kept line needs it as context. The manual and the messages call a family a "format".
//
// # Limits
//
// Where a runner does not capture or mark what tests print, an exact copy of its pass line is dropped if it stands where a
// real one could. Ordinary text just before it usually saves it. Failure reports are never searched for passes, unless a cut
// has removed both their start and the failing totals. Under a script, a runner is known only by its output, so the first
// lines of a program that imitates one can be dropped.
//
// # Adding a format
//
//  1. Record the real tool in ../sieve/testdata/tools: passing, failing, skipped, parallel, in colour, and with a failing
//     test that prints the tool's own pass lines. ../sieve/testdata/README.md has the layout.
//  2. Add a file with its [Reader] here, and its row to families.go. Return [Drop] only for a whole line in the right state.
//     For a line that is context, put the verdict off with a span; outline does this for indented suites. Set BuildOnly on a
//     family that only builds, where the program's tests have another.
//  3. In package recognise, list the program and the flags that it refuses.
//  4. If its output announces it, list it in script.go, with the characters that the announcing line can start with.
//  5. Give the reader a join method if it can start in mid-run, and check that gap.go knows the tool's failing totals.
//  6. Run "go test ./cmd/ds-compact/internal/sieve -update" and read the new "shown" files. The property tests pick the
//     recordings up by themselves.
//  7. Name the command in docs/formats.md.
package family

// A Family is a group of commands whose output is read in the same way.
type Family struct {
	// Name is a fixed name for the log, such as "gotest" or "npm". It never comes from the command.
	Name string
	// BuildOnly is set for the commands of a program that run no tests, where its tests have a family of their own.
	BuildOnly bool
	// Picked is set when the command picks tests by name, so that their results are wanted.
	Picked bool

	newReader func() Reader
	// resumes reports whether a line shows for certain that no failure report is under way. It is nil for a
	// runner that prints no such line.
	resumes func(line string) bool
}

// NewReader returns a reader for one stream, from its first line.
func (f *Family) NewReader() Reader { return f.newReader() }

// NewReaderAfterGap returns a reader for a stream of which an unknown part is missing.
func (f *Family) NewReaderAfterGap() Reader {
	fresh := f.newReader()
	if script, ok := fresh.(*prefixReader); ok {
		script.plain = newGapReader(script.plain, nil)
		script.missed = true
		return script
	}
	return newGapReader(fresh, f)
}

// Unreadable stands in for a line that is too long or overwrites itself. No reader knows it.
const Unreadable = "\x00"

// A Reader judges the lines of one stream, in order.
type Reader interface {
	// Read judges a line, given without colour codes or line ending, and may settle earlier lines through held.
	// The line's bytes are reused after the call, so a reader must not retain any part of it.
	Read(line string, held Held) Verdict
	// Idle reports whether the runner is between runs, so that the next line may be another program's.
	Idle() bool
}

// A Verdict says whether a line is shown. Open, Spare and Final put the decision off until [Held.Settle].
type Verdict uint8

const (
	// Keep shows the line.
	Keep Verdict = iota
	// Drop omits the line.
	Drop
	// Open is for a line that someone may be waiting for, such as the name of a running test. Unless settled, it
	// is shown after a silence or at the end.
	Open
	// Spare is for noise that a later line may need as its context. Unless settled, it is dropped at the end.
	Spare
	// Final is for a line that nobody waits for, but that is shown at the end unless settled.
	Final
	// Tentative is a drop that only [Held.Restore] takes back.
	Tentative
)

// A Lane tells apart the lines of tasks that share a stream. A stream starts in lane 0.
type Lane int32

// A Mark identifies a line whose verdict was put off. Later lines have greater marks, and none is zero.
type Mark int64

// Held is the queue of lines whose verdict was put off.
type Held interface {
	// Mark returns the mark that the line being read gets if its verdict is put off.
	Mark() Mark
	// Settle gives the verdict Keep, Drop, Spare or Tentative to the lane's undecided lines from first to last
	// inclusive. Lines that are decided, tentative or already shown stay as they are.
	Settle(first, last Mark, v Verdict)
	// Restore keeps all of the lane's undecided and tentative lines.
	Restore()
	// Select puts the line being read, and later ones, in a lane. Settle and Restore never reach another lane's lines.
	Select(lane Lane)
}

// A span is a run of undecided lines that will all get the same verdict. The zero span is empty.
type span struct{ first, last Mark }

// add extends s to the line being read, and returns v for it.
func (s *span) add(held Held, v Verdict) Verdict {
	s.last = held.Mark()
	if s.empty() {
		s.first = s.last
	}
	return v
}

// empty reports whether s has no undecided lines.
func (s *span) empty() bool { return s.first == 0 }

// settle decides the lines of s and empties it.
func (s *span) settle(held Held, v Verdict) {
	if !s.empty() {
		held.Settle(s.first, s.last, v)
		*s = span{}
	}
}

// keepHeld keeps every undecided line.
func keepHeld(held Held) { held.Settle(1, held.Mark(), Keep) }
