package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Entry is a file or directory whose content no commit holds.
type Entry struct {
	// Path is absolute.
	Path string
	// Staged and Edited say whether the index and the working copy of a tracked file hold new content.
	Staged, Edited     bool
	Untracked, Ignored bool
}

// Status lists what is not committed at or below the absolute paths. An untracked or ignored directory is one
// entry, and may lie above a path. Without others, only tracked files are looked at.
func (t Tree) Status(ctx context.Context, others bool, paths ...string) ([]Entry, error) {
	filters, err := t.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	args := []string{"--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"}
	if others {
		args = append(args, "--untracked-files=normal", "--ignored=matching", "--")
	} else {
		args = append(args, "--untracked-files=no", "--")
	}
	for _, path := range paths {
		args = append(args, t.relative(path))
	}
	out, err := t.git(ctx, filters, args...)
	var entries []Entry
	for _, line := range records(out) {
		if len(line) < 4 {
			continue
		}
		entry := Entry{
			Path:      filepath.Join(t.Root, line[3:]),
			Staged:    strings.IndexByte("MATU", line[0]) >= 0,
			Edited:    strings.IndexByte("MATU", line[1]) >= 0,
			Untracked: line[0] == '?',
			Ignored:   line[0] == '!',
		}
		// A deleted file has no content left to lose.
		if entry.Staged || entry.Edited || entry.Untracked || entry.Ignored {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// Tracked reports whether the index has the path or anything below it.
func (t Tree) Tracked(ctx context.Context, path string) (bool, error) {
	out, err := t.git(ctx, nil, "--literal-pathspecs", "ls-files", "-z", "--", t.relative(path))
	return out != "", err
}

// Ignored reports whether an ignore rule covers the path, which need not exist.
func (t Tree) Ignored(ctx context.Context, path string) (bool, error) {
	// check-ignore refuses --literal-pathspecs; "./" keeps a leading colon from being read as magic.
	_, err := t.git(ctx, nil, "check-ignore", "--quiet", "--no-index", "--", "./"+t.relative(path))
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// OnlyOn counts the commits that the local branches hold and no other branch, tag or remote does.
func (t Tree) OnlyOn(ctx context.Context, branches ...string) (int, error) {
	var tips, excluded []string
	for _, branch := range branches {
		tips = append(tips, "refs/heads/"+branch)
		excluded = append(excluded, "--exclude="+branch)
	}
	return t.count(ctx, slices.Concat(tips, []string{"--not"}, excluded, []string{"--branches", "--tags", "--remotes"})...)
}

// Unpushed counts the commits of HEAD that neither the revision nor any remote has.
func (t Tree) Unpushed(ctx context.Context, revision string) (int, error) {
	return t.count(ctx, "HEAD", "--not", "--remotes", "--end-of-options", revision)
}

func (t Tree) count(ctx context.Context, revisions ...string) (int, error) {
	out, err := t.git(ctx, nil, slices.Concat([]string{"rev-list", "--count", "--ignore-missing"}, revisions, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

func (t Tree) relative(path string) string {
	rel, err := filepath.Rel(t.Root, path)
	if err != nil {
		return "."
	}
	return filepath.ToSlash(rel)
}
