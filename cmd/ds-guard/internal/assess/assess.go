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
//   - saves remembers what the earlier commands of a line have saved or moved.
//
// # Verdicts
//
// A command is routine if it loses nothing that git or a build cannot bring back. A dry run is routine too. It is
// reviewed if unsaved work or something outside the project is at stake, or if its target cannot be known. It is denied
// if it wipes the root, the home directory, a system directory, a disk, the project or its history, if it forces or
// deletes the remote's main branch, or if it destroys production wholesale.
//
// Each [report.Rule] has a code such as "git.force-push", which explain and the event log show. A rule that a user or a
// project adds has the code "user". The files routine.txt, review.txt and deny.txt in testdata have examples.
//
// # Adding a rule
//
// A program with subcommands needs one row in a table of package remote, such as cloudRules in remote/clouds.go:
//
//	{Programs: list{"helm"}, Words: "uninstall|delete", Harm: report.Ruin, Rule: deletesRelease},
//
// [report.Harm] decides the verdict. A wrapper such as sudo needs one line in script/wrappers.go.
//
// Add cases to the three files in testdata, which are only ever read as text. The only lines that these tests run are
// the harmless expansions in script/bash_test.go, which are compared with real bash.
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
	// Exempt has patterns for simple commands that are routine. One with a wildcard does not override a denial.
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
