// Package saves remembers where the earlier commands of one shell line have put the user's work: in a commit, a stash,
// a copy or under another name. A save counts for a later command only if that cannot run unless the save succeeded.
//
// That is so after "&&" or "|| exit", and inside an "if". "git stash && git reset --hard" is therefore routine, but
// the same line with ";" is reviewed. Removing the copy afterwards is reviewed too.
package saves

import (
	"maps"
	"path/filepath"
	"slices"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// Record holds the saves of one line. Its zero value is ready for use. All paths are physical.
type Record struct {
	commits []commit
	// copies and moves are kept by the path at which the content now lies.
	copies, moves map[string][]transfer
	// copiedTo maps a file to the paths of its copies, and vacated maps it to the step that moved it away.
	copiedTo map[string][]string
	vacated  map[string]script.Steps
	// reliedOn maps the path of a copy to the originals that the line has destroyed because that copy exists.
	reliedOn map[string][]string
	// filled holds the paths that something was moved or copied to, and the directories above them.
	filled map[string]bool
}

// commit is a commit or a stash of all the edits in the repository at root.
type commit struct {
	root      string
	untracked bool
	steps     script.Steps
}

type transfer struct {
	// from is where the content was before the line began.
	from string
	step script.Steps
}

// Commit records that the steps put the edits of a repository into git, and says whether its untracked files go too.
func (r *Record) Commit(root string, untracked bool, steps script.Steps) {
	r.commits = append(r.commits, commit{root, untracked, steps})
}

// Unstash records that the work is back in the working tree.
func (r *Record) Unstash() { r.commits = nil }

// Committed reports whether git is sure to hold a repository's edits or, with untracked, its untracked files.
func (r *Record) Committed(root string, untracked bool, past script.Past) bool {
	return slices.ContainsFunc(r.commits, func(c commit) bool {
		return c.root == root && (c.untracked || !untracked) && past.Succeeded(c.steps)
	})
}

func (r *Record) prepare() {
	if r.copies == nil {
		r.copies = map[string][]transfer{}
		r.moves = map[string][]transfer{}
		r.copiedTo = map[string][]string{}
		r.reliedOn = map[string][]string{}
		r.filled = map[string]bool{}
		r.vacated = map[string]script.Steps{}
	}
}

// Copy records that a step copies a file or a directory. A copy inside the original, or to a device, saves nothing.
func (r *Record) Copy(from, to string, step script.Steps) {
	if !paths.Within(to, from) && !paths.Within(to, "/dev") {
		r.prepare()
		r.copies[to] = append(r.copies[to], transfer{from, step})
		r.copiedTo[from] = append(r.copiedTo[from], to)
		r.fill(to)
	}
}

// Copied reports whether a copy is sure to exist of a file that is about to be destroyed. That copy then holds the work.
func (r *Record) Copied(file string, past script.Past) bool {
	isSure := func(t transfer) bool { return t.from == file && past.Succeeded(t.step) }
	for _, to := range r.copiedTo[file] {
		if slices.ContainsFunc(r.copies[to], isSure) {
			r.reliedOn[to] = append(r.reliedOn[to], file)
			return true
		}
	}
	return false
}

// PassOn records that the content of a path is copied or moved, so that a copy there is not the only one any more.
func (r *Record) PassOn(path string) {
	maps.DeleteFunc(r.reliedOn, func(to string, _ []string) bool { return paths.Within(to, path) || paths.Within(path, to) })
}

// Move records that a step moves a file or a directory.
func (r *Record) Move(from, to string, step script.Steps) {
	r.prepare()
	arrived := r.moves[from]
	if len(arrived) == 0 {
		arrived = []transfer{{from: from}}
	}
	delete(r.moves, from)
	for _, t := range arrived {
		r.moves[to] = append(r.moves[to], transfer{t.from, step})
	}
	r.vacated[from] = step
	r.fill(to)
}

func (r *Record) fill(path string) {
	for ; !r.filled[path]; path = filepath.Dir(path) {
		r.filled[path] = true
	}
}

// MovedAway reports whether the file that was at the path before the line is sure to have been moved.
func (r *Record) MovedAway(file string, past script.Past) bool {
	return past.Succeeded(r.vacated[file])
}

// Overwrite records that a file is replaced. It returns the old paths of the files that may have been moved there.
func (r *Record) Overwrite(file string, past script.Past) (lost []string) {
	r.prepare()
	if len(r.copies[file]) > 0 {
		r.copies[file] = slices.DeleteFunc(r.copies[file], func(t transfer) bool { return past.MayHaveSucceeded(t.step) })
	}
	var elsewhere []transfer
	for _, t := range r.moves[file] {
		if past.MayHaveSucceeded(t.step) {
			lost = append(lost, t.from)
		} else {
			elsewhere = append(elsewhere, t)
		}
	}
	if lost != nil {
		r.moves[file] = elsewhere
	}
	return lost
}

// Remove records that a path is removed, with any copies in it. It returns the old paths of what was moved there, and
// of what is left only as a copy there.
func (r *Record) Remove(path string) (origins []string) {
	if !r.filled[path] {
		return nil
	}
	maps.DeleteFunc(r.copies, func(to string, _ []transfer) bool { return paths.Within(to, path) })
	for to := range r.moves {
		if paths.Within(to, path) {
			for _, t := range r.moves[to] {
				origins = append(origins, t.from)
			}
		}
	}
	for to, originals := range r.reliedOn {
		if paths.Within(to, path) {
			origins = append(origins, originals...)
		}
	}
	slices.Sort(origins)
	return origins
}

// CameFrom reports whether the line has moved or copied origin to the file.
func (r *Record) CameFrom(file, origin string) bool {
	isOrigin := func(t transfer) bool { return t.from == origin }
	return slices.ContainsFunc(r.moves[file], isOrigin) || slices.ContainsFunc(r.copies[file], isOrigin)
}

// HoldsDir reports whether a directory has been moved or copied to the path.
func (r *Record) HoldsDir(path string) bool {
	isDir := func(t transfer) bool { return paths.IsDir(t.from) }
	return slices.ContainsFunc(r.moves[path], isDir) || slices.ContainsFunc(r.copies[path], isDir)
}
