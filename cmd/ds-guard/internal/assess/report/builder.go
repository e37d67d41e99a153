package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// These bound what one line may report and cost.
const (
	maxCommands = 1000
	maxFindings = 50
	// MaxFacts is how many facts are spelled out. Any others are summed up in one more.
	MaxFacts = 20
	// maxQueries counts questions to git, and maxLooks visits to the file system. Counting, unlike a clock, gives the same
	// answer on a busy machine.
	maxQueries = 64
	maxLooks   = 200_000
)

// Builder collects the assessment of one line.
type Builder struct {
	// dir is where the line starts.
	dir    string
	result Assessment
	// command is the simple command that findings are about, and exempt says that the user has exempted it from review.
	command string
	exempt  bool
	// omitted is a hash of the facts for which there was no room, or nil.
	omitted        hash.Hash
	queries, looks int
}

// NewBuilder starts the assessment of a line that starts in dir.
func NewBuilder(dir string) *Builder { return &Builder{dir: dir} }

// Finish returns the assessment.
func (b *Builder) Finish() Assessment {
	result := b.result
	if b.omitted != nil {
		result.Facts = append(result.Facts, fmt.Sprintf("More facts are left out; they have the checksum sha256:%x.", b.omitted.Sum(nil)))
	}
	slices.SortStableFunc(result.Findings, func(x, y Finding) int { return cmp.Compare(y.Verdict, x.Verdict) })
	return result
}

// Saw lists a simple command of the line.
func (b *Builder) Saw(command string) {
	if len(b.result.Commands) < maxCommands {
		b.result.Commands = append(b.result.Commands, command)
	}
}

// Exempted notes that one of the user's patterns has matched a command.
func (b *Builder) Exempted(command, pattern string) {
	note := fmt.Sprintf("%s, by %q in guard.exempt", Clip(command, 200), pattern)
	if len(b.result.Exempted) < MaxFacts && !slices.Contains(b.result.Exempted, note) {
		b.result.Exempted = append(b.result.Exempted, note)
	}
}

// About calls rules, whose findings are then about the command. Calls may nest. If the command is exempt from review,
// only denials count, and its facts are dropped unless the line is denied.
func (b *Builder) About(command string, exempt bool, rules func()) {
	before := *b
	b.command = command
	b.exempt = exempt
	rules()
	if exempt && b.result.Verdict != Deny {
		b.result.Facts = b.result.Facts[:len(before.result.Facts)]
		b.omitted = before.omitted
	}
	b.command = before.command
	b.exempt = before.exempt
}

// Review adds a finding that needs a review.
func (b *Builder) Review(r Rule) { b.Add(Review, r) }

// Deny adds a finding that denies the line.
func (b *Builder) Deny(r Rule) { b.Add(Deny, r) }

// Add adds a finding. One that makes the verdict worse is kept even when there are too many.
func (b *Builder) Add(verdict Verdict, r Rule) {
	if b.exempt && verdict != Deny {
		return
	}
	finding := Finding{Verdict: verdict, Rule: r.Code, Command: Clip(b.command, 2000), Reason: r.Reason, Safer: r.Safer}
	if finding.Command == b.command && !strings.Contains(b.command, "*") { // with a "*", a pattern overrides no denial
		finding.Exemption = b.command
	}
	worse := verdict > b.result.Verdict
	newAndFits := len(b.result.Findings) < maxFindings && !slices.Contains(b.result.Findings, finding)
	if worse || newAndFits {
		b.result.Findings = append(b.result.Findings, finding)
	}
	b.result.Verdict = max(b.result.Verdict, verdict)
}

// Note adds a fact, once.
func (b *Builder) Note(format string, args ...any) {
	fact := Clip(fmt.Sprintf(format, args...), 400)
	if slices.Contains(b.result.Facts, fact) {
		return
	}
	if len(b.result.Facts) < MaxFacts {
		b.result.Facts = append(b.result.Facts, fact)
		return
	}
	// The judge's verdict is remembered by the facts, so they must change even when the fact that changes has no room.
	if b.omitted == nil {
		b.omitted = sha256.New()
	}
	b.omitted.Write([]byte(fact))
}

// Fail records the first fault. It ignores a nil error.
func (b *Builder) Fail(err error) {
	if b.result.Fault == nil {
		b.result.Fault = err
	}
}

// MayQuery counts one question to git, and reports whether it may be asked. Too many are a fault.
func (b *Builder) MayQuery() bool {
	if b.exempt {
		return false // Git's answers only ever lead to a review.
	}
	b.queries++
	if b.queries > maxQueries {
		b.Fail(script.ErrTooComplex)
	}
	return b.queries <= maxQueries
}

// MayLook counts work that costs as much as looking at so many files, and reports whether it may be done. Too much is
// a fault.
func (b *Builder) MayLook(files int) bool {
	b.looks += files
	if b.looks > maxLooks {
		b.Fail(script.ErrTooComplex)
	}
	return b.looks <= maxLooks
}

// Clip shortens text. It cuts only at a space, because half of a secret would no longer be recognised and redacted.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \n")+1] + "…"
}

// Counted returns a phrase such as "1 file" or "2 files".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
