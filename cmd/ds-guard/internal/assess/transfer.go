package assess

import (
	"path/filepath"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// transfer assesses mv, cp, install and ln.
func (a *assessor) transfer(c *script.Command) {
	o := script.ParseOptions(c.Args, "-t", "--target-directory", "-S", "--suffix", "-m", "--mode", "-o", "--owner", "-g", "--group")
	sources := o.Operands
	target, into := o.Value("-t", "--target-directory")
	if !into {
		if len(sources) < 2 {
			return
		}
		target = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	moves := family(c.Name) == "mv"
	if moves && target.Text == "/dev/null" {
		a.remove(c, sources, true)
		return
	}
	how := replace
	keepsOldFile := o.Has("-n", "--no-clobber", "-i", "--interactive", "-b", "--backup")
	if keepsOldFile || c.Name == "ln" && !o.Has("-f", "--force") {
		how = amend
	}
	destination := c.Path(target)
	if destination == "" || paths.IsDisk(destination) {
		a.write(c, target, amend)
	}
	if !o.Has("-T", "--no-target-directory") {
		into = into || a.takesForDir(c, sources, target)
	}
	for _, source := range sources {
		files, known := a.finder.Expand(c, source)
		if moves {
			a.moveContent(c, source)
		}
		if !known && !into && destination != "" {
			a.writeFile(c, destination, how)
		}
		if !known && moves && how == replace && (source.Varies || into) {
			a.moveListed(c, source, target, into)
		}
		for _, file := range files {
			if moves {
				a.moveAway(paths.PhysicalParent(file))
			}
			a.earlier.PassOn(file)
			to := landing(c, file, source, target, into)
			switch {
			case to == "" || to == file:
				continue
			case destination == "":
				if how == replace {
					a.collide(c, paths.PhysicalParent(to))
				}
			case a.earlier.CameFrom(paths.PhysicalParent(file), paths.PhysicalParent(to)):
				// Putting a backup back needs no proof: if making it failed, so does this.
				a.writeFile(c, to, amend)
				if moves {
					a.earlier.Move(paths.PhysicalParent(file), paths.PhysicalParent(to), c.Track())
				}
				continue
			case madeFrom(c.Written(source), to):
				// Replacing a file with a filtered copy of itself is how a shell edits it.
				a.writeFile(c, to, amend)
			default:
				a.writeFile(c, to, how)
			}
			// A target that changes with each of a pattern's files is known only for the first.
			if target.Varies && !target.Unknown && len(files) > 1 && !into {
				to += file
			}
			if !o.Has("-s", "--symbolic-link") {
				a.transferred(c, file, to, how)
			}
		}
	}
}

// madeFrom reports whether the command that printed the content had read the file. The content may be nil.
func madeFrom(content *script.Stream, file string) bool {
	if content == nil || content.From == nil {
		return false
	}
	c := content.From
	if mentions(c, file) {
		return true
	}
	in := c.Input
	if in == nil {
		return false
	}
	return c.Path(script.Word{Text: in.File}) == file || in.From != nil && mentions(in.From, file)
}

// moveContent assesses moving dir/* as moving dir, except in the project's root, where that is only tidying.
func (a *assessor) moveContent(c *script.Command, source script.Word) {
	dir, whole := paths.EverythingIn(paths.Absolute(c, source))
	if !whole || source.Unknown {
		return
	}
	dir = paths.Physical(dir)
	if dir != a.finder.Landmarks().Project {
		a.moveAway(dir)
	}
}

var (
	rsyncValued = []string{
		"-e", "--rsh", "-f", "--filter", "--exclude", "--include", "--exclude-from", "--include-from", "--files-from",
		"--chmod", "--chown", "--port",
	}
	rsyncDeletes = []string{
		"--delete", "--del", "--delete-before", "--delete-during", "--delete-delay", "--delete-after", "--delete-excluded",
	}
)

// moveAway assesses taking a file from its place. Nothing is lost, but what depends on it may break.
func (a *assessor) moveAway(file string) {
	if a.guarded(file) {
		return
	}
	m := a.finder.Landmarks()
	switch what := m.Vital(file); {
	case what != "" && (paths.IsSystemDir(file) || paths.Within(m.Home, file)):
		a.report.Deny(report.Rule{Code: "files.wipe", Reason: "It moves away " + what + "."})
	case what != "":
		a.report.Review(report.Rule{Code: "files.repository", Reason: "It moves away " + what + "."})
	case !paths.Within(file, m.Project) && !m.IsScratch(file) && !paths.Within(file, filepath.Join(m.Home, "Downloads")):
		if tree, ok := worktree.Find(filepath.Dir(file)); !ok || tree.Root == m.Home {
			a.outside("moves", file)
		}
	}
}

func (a *assessor) rsync(c *script.Command) {
	o := script.ParseOptions(c.Args, rsyncValued...)
	if o.Has("-n", "--dry-run", "--list-only") || len(o.Operands) < 2 {
		return
	}
	sources := o.Operands[:len(o.Operands)-1]
	target := o.Operands[len(o.Operands)-1]
	deletes := o.Has(rsyncDeletes...)
	// One letter before the colon is a drive of Windows, not a host.
	if host, _, ok := strings.Cut(target.Text, ":"); ok && len(host) > 1 && !strings.Contains(host, "/") {
		if deletes {
			a.report.Weigh(c, report.Loss, report.Rule{
				Code:   "files.remote",
				Reason: "It removes the files on another machine that the source lacks.",
				Safer:  "rsync --dry-run",
			}, target.Text)
		} else {
			a.report.Weigh(c, report.Change, report.Rule{
				Code:   "files.remote",
				Reason: "It overwrites files on another machine.",
				Safer:  "rsync --dry-run",
			}, target.Text)
		}
		return
	}
	for _, source := range sources {
		to := target
		// Without a slash at its end, the source itself goes into the target, and not only its content.
		if !strings.HasSuffix(source.Text, "/") && to.Pattern == "" && (paths.IsDir(c.Path(to)) || paths.IsDir(c.Path(source))) {
			to.Text = filepath.Join(to.Text, filepath.Base(source.Text))
		}
		if deletes {
			a.remove(c, []script.Word{to}, true)
		} else {
			a.write(c, to, replace)
		}
	}
	if o.Has("-a", "--archive", "-r", "--recursive") {
		a.copiedWhole(c, o, sources, target)
	}
}
