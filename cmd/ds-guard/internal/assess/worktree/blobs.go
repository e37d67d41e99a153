package worktree

import (
	"context"
	"path/filepath"
	"strings"
)

// Blobs are git's ids for a file's content in the last commit and in the index. An id is "" where the file is missing.
type Blobs struct{ Committed, Staged string }

// Blobs returns the ids of the tracked files that have changed, by absolute path. A file with a conflict is left out.
func (t Tree) Blobs(ctx context.Context) (map[string]Blobs, error) {
	settings, err := t.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	out, err := t.git(ctx, settings, "status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules", "--untracked-files=no")
	blobs := map[string]Blobs{}
	for _, line := range records(out) {
		// The fields are "1", the state, that of a submodule, three modes, the two ids and the path.
		if fields := strings.SplitN(line, " ", 9); len(fields) == 9 && fields[0] == "1" {
			blobs[filepath.Join(t.Root, fields[8])] = Blobs{Committed: blobID(fields[6]), Staged: blobID(fields[7])}
		}
	}
	return blobs, err
}

// blobID returns "" for the zeros with which git says that there is no blob.
func blobID(field string) string {
	if strings.Trim(field, "0") == "" {
		return ""
	}
	return field
}

// Refs lists every branch, tag and stash with its commit.
func (t Tree) Refs(ctx context.Context) (string, error) { return t.git(ctx, nil, "show-ref", "--head") }
