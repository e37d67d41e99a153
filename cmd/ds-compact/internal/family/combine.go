package family

import (
	"slices"
	"strings"
)

// HidesRunner reports whether the family's commands run a script, so that only their output shows which tools it starts.
func (f *Family) HidesRunner() bool {
	return slices.Contains([]string{MakeBuild.Name, NpmScript.Name, TaskScript.Name, GitHooks.Name, AnyScript.Name}, f.Name)
}

// Then returns the family that reads the output of a command of f and then of a command of next.
func (f *Family) Then(next *Family) *Family {
	tool := func(f *Family) string { return strings.TrimSuffix(strings.TrimSuffix(f.Name, "build"), "test") }
	both := next
	if tool(f) != tool(next) {
		both = &AnyScript
	} else if next.BuildOnly { // In "go test && go vet" the tests have the most to drop.
		both = f
	}
	if f.Picked || next.Picked {
		return both.WithPicks()
	}
	return both
}

// AmongOthers returns the family that reads the output of a command of f together with that of a linter.
func (f *Family) AmongOthers() *Family {
	if f.HidesRunner() {
		return f
	}
	return f.Then(&AnyScript)
}

// WithPicks returns a copy of f that has Picked set.
func (f *Family) WithPicks() *Family {
	picked := *f
	picked.Picked = true
	return &picked
}
