// Package assess decides whether a shell line is routine, needs review or must be denied. It parses the line, finds
// the programs that it would run, and looks at what they would destroy. It runs nothing but read-only git queries.
//
// Start with [Line]. programs.go hands each command to its rules. Those for files, git, inline code and the
// machine itself are in this package, and those for clouds, clusters and databases are in package remote. The other
// packages below this one serve the rules:
//
//   - script follows the shell; sql, inline and find read the languages that commands are given.
//   - windows translates PowerShell and cmd for script.
//   - paths says what a path means, and worktree asks git.
//   - table matches a command against a table of rules, and report collects what the rules find.
package assess

import (
	"context"
	"path/filepath"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/worktree"
	"downshift/pkg/config"
)

// Setting is where a line would run, and what the user has added to the rules.
type Setting struct {
	Dir, Home string
	Rules     []config.GuardRule
	// Exempt has patterns for simple commands that are routine. One with a wildcard does not lift a denial.
	Exempt []string
	// MustParse makes a fault of every line that cannot be parsed, even of one that names nothing destructive.
	MustParse bool
	// Guarded, which may be nil, reports whether a file holds the agent's settings or ours.
	Guarded func(absPath string) bool
	// Own, which may be nil, reports whether all that is unsaved in a file is the agent's own work. For a tracked file it
	// gets a function that asks git for the file's blobs.
	Own func(absPath string, tracked func() (worktree.Blobs, bool)) bool
}

// FileState is what git knows of a file.
type FileState struct{ InRepository, Tracked, Ignored bool }

// StateOf asks git about a file, which need not exist yet. A tracked file is never reported as ignored.
func StateOf(ctx context.Context, absPath string) (FileState, error) {
	path := paths.Physical(absPath)
	tree, ok := worktree.Find(filepath.Dir(path))
	if !ok {
		return FileState{}, nil
	}
	state := FileState{InRepository: true}
	var err error
	state.Tracked, err = tree.Tracked(ctx, path)
	if err == nil && !state.Tracked {
		state.Ignored, err = tree.Ignored(ctx, path)
	}
	return state, err
}

// BranchOf returns the branch that is checked out at dir, or "".
func BranchOf(dir string) string {
	if tree, ok := worktree.Find(dir); ok {
		return tree.Branch()
	}
	return ""
}
