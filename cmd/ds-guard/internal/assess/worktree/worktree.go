// Package worktree asks git what a repository has saved. It only reads: it takes no locks and keeps git from
// starting the programs that a repository's configuration names. Start with [Find].
package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Tree is the working tree of a repository.
type Tree struct {
	// Root is the directory that holds .git.
	Root string
}

// Find returns the working tree that holds path, which need not exist. It starts no process.
func Find(path string) (Tree, bool) {
	for filepath.IsAbs(path) {
		if tree := (Tree{path}); tree.exists() {
			return tree, true
		}
		parent := filepath.Dir(path)
		if parent == path {
			break
		}
		path = parent
	}
	return Tree{}, false
}

// At returns the working tree whose root is exactly dir.
func At(dir string) (Tree, bool) {
	return Tree{dir}, Tree{dir}.exists()
}

func (t Tree) exists() bool {
	if _, err := os.Lstat(filepath.Join(t.Root, ".git")); err != nil {
		return false
	}
	_, err := os.Lstat(filepath.Join(t.gitDir(), "HEAD"))
	return err == nil
}

// Branch returns the branch that is checked out, or "" when HEAD is detached.
func (t Tree) Branch() string {
	branch := reference(filepath.Join(t.gitDir(), "HEAD"), "ref: refs/heads/")
	if branch != ".invalid" {
		return branch
	}
	// A repository that uses reftables has this fixed name in its HEAD file, so git must be asked.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	out, _ := t.git(ctx, nil, "symbolic-ref", "--quiet", "--short", "HEAD")
	return strings.TrimSpace(out)
}

// DefaultBranch returns the branch that origin's HEAD names, or "".
func (t Tree) DefaultBranch() string {
	return reference(filepath.Join(t.commonDir(), "refs", "remotes", "origin", "HEAD"), "ref: refs/remotes/origin/")
}

func (t Tree) gitDir() string {
	dotGit := filepath.Join(t.Root, ".git")
	if dir := reference(dotGit, "gitdir: "); dir != "" {
		return under(t.Root, dir)
	}
	return dotGit
}

// commonDir returns the directory that all worktrees of the repository share.
func (t Tree) commonDir() string {
	dir := t.gitDir()
	return under(dir, reference(filepath.Join(dir, "commondir"), ""))
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// reference returns what follows prefix in one of git's one-line files.
func reference(file, prefix string) string {
	if rest, ok := strings.CutPrefix(Read(file), prefix); ok {
		return strings.TrimSpace(rest)
	}
	return ""
}

// Read returns the text of a regular file of at most 1 MiB, or "". Opening anything else could block.
func Read(file string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}
