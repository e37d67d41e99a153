package assess

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// writing says what becomes of a file's old content.
type writing int

const (
	amend writing = iota
	replace
)

// write assesses a write to what a word names. A target that cannot be known is let through: unlike a removal,
// writing to a computed name is everyday work.
func (a *assessor) write(c *script.Command, w script.Word, how writing) {
	switch {
	case isDisk(w.Text):
		a.report(Deny, overwritesDisk)
	case c.Place == script.OtherHost && !withinAny(w.Text, tempDirs...) && !withinAny(w.Text, "/dev") && !generated(w.Text) &&
		(how == replace || withinAny(w.Text, systemTrees...)):
		a.weigh(c, loss, rule{"files.remote", "It overwrites " + clip(w.Text, 200) + " on another machine.", ""})
	case w.Unknown && how == replace && c.Place == script.Here && c.Name == "truncate":
		if files, ok := a.listedBy(w.From, c, false); ok {
			a.removeFiles(files)
		} else if !generated(w.Text) {
			a.unknownTarget(w)
		}
	case !w.Unknown:
		files, _ := a.expand(c, w)
		for _, file := range files {
			a.writeFile(c, file, how)
		}
	}
}

func (a *assessor) writeFile(c *script.Command, file string, how writing) {
	if withinAny(file, "/dev", "/proc/self") || !a.mayLook(10) || a.guarded(file) {
		return
	}
	absent := file == c.Absent
	if resolved := physical(file); resolved != file {
		if file = resolved; a.guarded(file) {
			return
		}
	}
	m := a.marks()
	if m.scratch(file) {
		return
	}
	info, err := os.Stat(file)
	wipes := how == replace && !absent && err == nil && info.Mode().IsRegular() && info.Size() > 0
	inProject := within(file, m.project)
	if inProject && !wipes {
		return
	}
	tree, inTree := worktree.Find(file)
	switch {
	case inTree && (inProject || tree.Root != m.home):
		if wipes {
			a.overwrite(c, tree, file)
		}
	case inProject:
		if !generated(relative(file, m.project)) && !regenerates(c, file) {
			a.report(Review, rule{"files.overwrite", "It overwrites " + m.show(file) + ", which is in no repository.", "copy the file first"})
		}
	case withinAny(file, systemTrees...) || withinAny(file, "/var/log"):
		a.outside("writes to", file)
	case named(file, outputNames...):
	case wipes, err == nil && !info.IsDir():
		a.outside("changes", file)
	case within(file, m.home) && (named(file, ".*rc", ".*profile", ".zshenv") || below(relative(file, m.home), ".ssh", ".aws", ".gnupg", ".kube")):
		a.outside("writes to", file)
	}
}

func (a *assessor) overwrite(c *script.Command, tree worktree.Tree, file string) {
	name := relative(file, tree.Root)
	if within(name, ".git") {
		if !below(name, "hooks", "info") {
			a.report(Review, rule{"files.repository", "It overwrites " + filepath.ToSlash(name) + ", part of git's own records.", ""})
		}
		return
	}
	if below(name, cacheNames...) || named(name, outputNames...) {
		return
	}
	lost := a.unsaved(tree, a.status(tree, true, file))
	if regenerates(c, file) {
		lost.untracked = nil
	}
	if !lost.empty() {
		a.report(Review, rule{"files.overwrite", "It overwrites " + a.describe(lost) + ".", "edit or append to the file, or copy it first"})
	}
}

// regenerates reports whether a program is saving its output over an earlier report.
func regenerates(c *script.Command, file string) bool {
	return named(file, reportNames...) && c.Name != "" && !slices.Contains([]string{":", "true", "echo", "printf", "cat", "cp", "mv", "ln", "install", "truncate", "dd"}, c.Name) &&
		(c.Name == "tee" || !mentions(c, file))
}

func mentions(c *script.Command, file string) bool {
	return slices.ContainsFunc(c.Args, func(arg script.Word) bool { return c.Path(arg) == file })
}

// writer assesses the programs that write to files named in their arguments.
func (a *assessor) writer(c *script.Command, name string) {
	var files []script.Word
	how := replace
	switch name {
	case "tee", "sponge":
		o := script.ParseOptions(c.Args)
		if files = o.Operands; o.Has("-a", "--append") || name == "sponge" {
			how = amend
		}
	case "truncate":
		o := script.ParseOptions(c.Args, "-s", "--size", "-r", "--reference")
		if size, _ := o.Value("-s", "--size"); strings.HasPrefix(size.Text, "+") {
			how = amend
		}
		files = o.Operands
	case "sed":
		o := script.ParseOptions(c.Args, "-e", "--expression", "-f", "--file")
		if !o.Has("-i", "--in-place") {
			return
		}
		if files = o.Operands; !o.Has("-e", "--expression", "-f", "--file") {
			files = o.After(1)
		}
		if !slices.ContainsFunc(c.Args, func(arg script.Word) bool {
			return slices.Contains([]string{"d", "1,$d", "/.*/d", "s/.*//", "s/.*//g"}, arg.Text)
		}) {
			how = amend
		}
	case "dd":
		for _, arg := range c.Args {
			if file, ok := strings.CutPrefix(arg.Text, "of="); ok && arg.Unknown {
				a.unknownTarget(arg)
			} else if ok {
				files = append(files, script.Word{Text: strings.Replace(file, "~/", a.setting.Home+"/", 1)})
			}
		}
	case "tar", "zip":
		if o := script.ParseOptions(c.Args, "-f", "--file", "-C"); o.Has("--remove-files") || name == "zip" && o.Has("-m", "--move") {
			a.remove(c, o.Operands, true)
		}
	}
	for _, file := range files {
		a.write(c, file, how)
	}
}

// transfer assesses mv, cp, install and ln.
func (a *assessor) transfer(c *script.Command) {
	o := script.ParseOptions(c.Args, "-t", "--target-directory", "-S", "--suffix", "-m", "--mode", "-o", "--owner", "-g", "--group")
	sources := o.Operands
	target, into := o.Value("-t", "--target-directory")
	if !into {
		if len(sources) < 2 {
			return
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	moves := family(c.Name) == "mv"
	if moves && target.Text == "/dev/null" {
		a.remove(c, sources, true)
		return
	}
	how := replace
	if o.Has("-n", "--no-clobber", "-i", "--interactive", "-b", "--backup") || c.Name == "ln" && !o.Has("-f", "--force") {
		how = amend
	}
	destination := c.Path(target)
	if destination == "" || isDisk(destination) {
		a.write(c, target, amend)
	}
	into = into || isDir(destination) && !o.Has("-T", "--no-target-directory")
	for _, source := range sources {
		files, known := a.expand(c, source)
		if dir, whole := everythingIn(anchored(c, source)); moves && whole && !source.Unknown && physical(dir) != a.marks().project {
			a.moveAway(physical(dir))
		}
		if !known && !into && destination != "" {
			a.writeFile(c, destination, how)
		}
		for _, file := range files {
			if moves {
				a.moveAway(entryOf(file))
			}
			if destination == "" {
				continue
			}
			to := destination
			if into {
				to = filepath.Join(destination, filepath.Base(file))
			}
			// Replacing a file with a filtered copy of itself is how a shell edits it.
			if made := c.Written(source); made != nil && made.From != nil && (mentions(made.From, to) || readsFile(made.From, to)) {
				a.writeFile(c, to, amend)
			} else {
				a.writeFile(c, to, how)
			}
			a.earlier.transferred(entryOf(file), entryOf(to), moves, c.Name == "cp")
		}
	}
}

func readsFile(c *script.Command, file string) bool {
	in := c.Input
	return in != nil && (c.Path(script.Word{Text: in.File}) == file || in.From != nil && mentions(in.From, file))
}

func (h *history) transferred(from, to string, moved, copied bool) {
	if h.origins == nil {
		h.origins, h.copied = map[string]string{}, map[string]bool{}
	}
	if moved {
		h.origins[to] = from
	}
	if copied {
		h.copied[from] = true
	}
}

// moveAway assesses taking a file from its place. Nothing is lost, but what depends on it may break.
func (a *assessor) moveAway(file string) {
	m := a.marks()
	switch what := m.vital(file); {
	case a.guarded(file):
	case what != "" && (isSystemDir(file) || within(m.home, file)):
		a.report(Deny, rule{"files.wipe", "It moves away " + what + ".", ""})
	case what != "":
		a.report(Review, rule{"files.repository", "It moves away " + what + ".", ""})
	case !within(file, m.project) && !m.scratch(file) && !within(file, filepath.Join(m.home, "Downloads")):
		if tree, ok := worktree.Find(filepath.Dir(file)); !ok || tree.Root == m.home {
			a.outside("moves", file)
		}
	}
}

func (a *assessor) rsync(c *script.Command) {
	o := script.ParseOptions(c.Args, "-e", "--rsh", "-f", "--filter", "--exclude", "--include", "--exclude-from", "--include-from", "--files-from", "--chmod", "--chown", "--port")
	if o.Has("-n", "--dry-run", "--list-only") || len(o.Operands) < 2 {
		return
	}
	sources, target := o.Operands[:len(o.Operands)-1], o.Operands[len(o.Operands)-1]
	deletes := o.Has("--delete", "--del", "--delete-before", "--delete-during", "--delete-delay", "--delete-after", "--delete-excluded")
	if host, _, remote := strings.Cut(target.Text, ":"); remote && len(host) > 1 && !strings.Contains(host, "/") {
		if deletes {
			a.weigh(c, loss, rule{"files.remote", "It removes the files on another machine that the source lacks.", "rsync --dry-run"}, target.Text)
		} else {
			a.weigh(c, change, rule{"files.remote", "It overwrites files on another machine.", "rsync --dry-run"}, target.Text)
		}
		return
	}
	for _, source := range sources {
		to := target
		if !strings.HasSuffix(source.Text, "/") && to.Pattern == "" && (isDir(c.Path(to)) || isDir(c.Path(source))) {
			to.Text = filepath.Join(to.Text, filepath.Base(source.Text))
		}
		if deletes {
			a.remove(c, []script.Word{to}, true)
		} else {
			a.write(c, to, replace)
		}
	}
}

// permissions assesses chmod, chown and chgrp, whose earlier values nothing records.
func (a *assessor) permissions(c *script.Command) {
	o := script.ParseOptions(c.Args)
	recursive, mode, words := o.Has("-R", "--recursive"), o.Operand(0), o.After(1)
	if o.Has("--reference", "-x", "-w", "-r") {
		mode, words = "a-rwx", o.Operands
	}
	drastic := family(c.Name) != "chmod" && strings.HasPrefix(mode, "root") ||
		slices.Contains([]string{"777", "666", "000", "00", "444", "400", "600", "644", "a+rwx", "ugo+rwx", "a=rwx", "a+w", "o+w", "a-rwx", "a-x", "a-r", "u-rwx"}, strings.TrimPrefix(mode, "0")) ||
		strings.HasPrefix(mode, "nobody")
	changes := rule{"files.permissions", "It changes the owner or mode of a whole tree, and the old ones are not recorded.", "change only the files that need it"}
	if len(words) == 1 && words[0].From != nil && family(words[0].From.Name) == "find" {
		// Files and directories are commonly given their usual modes this way.
		if s := parseSearch(words[0].From.Args); !s.narrow {
			words, recursive, drastic = s.roots, true, drastic && !strings.HasSuffix(mode, "644")
		}
	}
	for _, w := range words {
		files, known := a.expand(c, w)
		if dir, whole := everythingIn(anchored(c, w)); whole && recursive && !w.Unknown {
			files = []string{dir}
		}
		if !known && recursive && (c.Place == script.OtherHost || c.Place == script.Here && drastic) {
			a.report(Review, changes)
		}
		for _, file := range files {
			switch file, m := physical(file), a.marks(); {
			case recursive && (isSystemDir(file) || within(m.home, file)):
				a.report(Deny, rule{changes.code, "It changes the owner or mode of everything in " + m.show(file) + ".", changes.safer})
			case a.guarded(file), m.scratch(file):
			case within(file, m.project):
				if recursive && (drastic || family(c.Name) != "chmod" && file == m.project) && !generated(relative(file, m.project)) {
					a.report(Review, changes)
				}
			case recursive || withinAny(file, systemTrees...) && mode != "+x" || isSystemDir(file) || drastic && !slices.Contains([]string{"600", "400", "644", "0600", "0400", "0644"}, mode):
				a.outside("changes the owner or mode of", file)
			}
		}
	}
}
