package script

import "slices"

// Steps is a set of the commands that a visitor has asked to [Command.Track], with one bit for each.
type Steps uint64

// Past is what is known, at one point of a line, of the tracked commands before it.
type Past struct {
	// sure holds those whose success was required to get here, and possible those that may have succeeded.
	sure, possible Steps
}

// Succeeded reports whether this point is reached only if all the steps have succeeded.
func (p Past) Succeeded(steps Steps) bool { return steps != 0 && p.sure&steps == steps }

// MayHaveSucceeded reports whether this point can be reached after the step has succeeded.
func (p Past) MayHaveSucceeded(step Steps) bool { return step == 0 || p.possible&step != 0 }

// Track returns the step that stands for the command in the Past of later ones. A line has room for 64. Any further
// step is 0, which is never sure and always possible.
func (c *Command) Track() Steps {
	if c.step == 0 {
		c.step = 1 << c.walker.tracked
		c.walker.tracked++
		// A command that stands for many, as in a loop over a pattern, comes after itself.
		c.Past.possible |= c.step
	}
	return c.step
}

// unreachable is the past of a point that no run gets to. It changes nothing when it is joined with another.
var unreachable = Past{sure: ^Steps(0)}

// or returns the past of a point that is reached by either way.
func (p Past) or(q Past) Past { return Past{p.sure & q.sure, p.possible | q.possible} }

// and returns the past of a point that is reached after both ways.
func (p Past) and(q Past) Past { return Past{p.sure | q.sure, p.possible | q.possible} }

// outcome holds the past after a statement, for each kind of exit status.
type outcome struct{ passed, failed Past }

var noOutcome = regardless(unreachable)

// regardless returns an outcome whose exit status tells nothing.
func regardless(p Past) outcome { return outcome{p, p} }

func (o outcome) either() Past { return o.passed.or(o.failed) }

func (o outcome) or(other outcome) outcome {
	return outcome{o.passed.or(other.passed), o.failed.or(other.failed)}
}

// flow follows which commands must have succeeded for the line to get where it is.
type flow struct {
	// last is the outcome of the latest statement.
	last outcome
	// exited, returned and broke collect the outcomes that have left the current shell, function and loop body early.
	exited, returned, broke outcome
	// tested is set where set -e does not apply: in a condition, after "!" and before && or ||.
	tested bool
}

func newFlow(p Past) flow {
	return flow{last: regardless(p), exited: noOutcome, returned: noOutcome, broke: noOutcome}
}

// forgetStatus goes on whatever the latest exit status was.
func (f *flow) forgetStatus() { f.last = regardless(f.last.either()) }

// inSubshell calls follow for code that runs in a process of its own, so that an exit ends only that code.
func (f *flow) inSubshell(follow func()) {
	outer := *f
	*f = newFlow(f.last.either())
	f.tested = outer.tested
	follow()
	outer.last = f.last.or(f.exited).or(f.returned).or(f.broke)
	*f = outer
}

// aside calls follow for code whose success nothing waits for.
func (f *flow) aside(follow func()) {
	before := f.last.either()
	f.inSubshell(follow)
	f.last = regardless(before.or(f.last.either()))
}

// asCondition calls follow for code whose failure does not end a shell under set -e.
func (f *flow) asCondition(follow func()) {
	outer := f.tested
	f.tested = true
	follow()
	f.tested = outer
}

// catching calls follow for the body of a function or a loop. What leaves the body early, into left, goes on after it.
func (f *flow) catching(left *outcome, follow func()) {
	outer := *left
	*left = noOutcome
	follow()
	f.last = f.last.or(*left)
	*left = outer
}

// exitOnFailure does what set -e does after a command.
func (f *flow) exitOnFailure() {
	if !f.tested {
		f.exited.failed = f.exited.failed.or(f.last.failed)
		f.last.failed = unreachable
	}
}

// finish records the outcome of a simple command.
func (f *flow) finish(c *Command) {
	f.last = outcome{passed: c.Past.and(Past{c.step, c.step}), failed: c.Past}
	f.last.failed.possible &^= c.step
	if c.Name == "false" {
		f.last.passed = unreachable
	}
	if !slices.Contains(leavers, c.Name) {
		return
	}
	left := &f.broke
	switch c.Name {
	case "exit":
		left = &f.exited
	case "return":
		left = &f.returned
	}
	if left != &f.broke && len(c.Args) == 1 && !c.Args[0].Unknown && c.Args[0].Text != "0" {
		f.last.passed = unreachable
	}
	*left = left.or(f.last)
	f.last = noOutcome
}

// leavers are the commands that leave the script, function or loop body.
var leavers = []string{"exit", "return", "continue", "break"}
