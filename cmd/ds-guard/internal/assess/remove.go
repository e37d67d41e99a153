package assess

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

const saveFirst = "git stash push --include-untracked -- PATH, or move it aside"

func (a *assessor) rm(c *script.Command) {
	var valued []string
	if strings.HasSuffix(c.Name, "shred") {
		valued = []string{"-n", "--iterations", "-s", "--size"}
	}
	o := script.ParseOptions(c.Args, valued...)
	if !o.Has("--dry-run") {
		a.remove(c, o.Operands, o.Has("-r", "-R", "--recursive") || slices.Contains([]string{"rimraf", "del", "del-cli"}, c.Name))
	}
}

// remove assesses the removal of what the words name.
func (a *assessor) remove(c *script.Command, words []script.Word, recursive bool) {
	var files []string
	for _, w := range words {
		files = append(files, a.removed(c, w, recursive)...)
	}
	a.removeFound(files, recursive)
}

// removed returns the files that removing one word takes. What it can judge without a list of files, it reports itself.
func (a *assessor) removed(c *script.Command, w script.Word, recursive bool) []string {
	if w.Text == "" || c.Place == script.Throwaway || !a.report.MayLook(10) {
		return nil
	}
	if listed, ok := a.listedBy(w.From, c, recursive); ok {
		return listed
	}
	target := paths.Absolute(c, w)
	if target == "" {
		a.removeUnseen(c, w, recursive)
		return nil
	}
	if w.Pattern != "" {
		if files, settled := a.removedByPattern(w, target, recursive); settled {
			return files
		}
	}
	followsLinks := strings.HasSuffix(w.Text, "/") || strings.HasSuffix(w.Text, "/.") || c.Name == "shred"
	files, _ := a.finder.Expand(c, w)
	paths.PhysicalParents(files)
	// The origins are what the line has put into the files. That may be a directory even if they are plain, as an archive is.
	var origins []string
	if dir, whole := paths.EverythingIn(target); whole && recursive {
		origins = a.earlier.Remove(paths.Physical(dir))
	}
	for i, file := range files {
		if followsLinks {
			files[i] = paths.Physical(file)
		}
		if recursive || !paths.IsDir(files[i]) {
			origins = append(origins, a.earlier.Remove(files[i])...)
		}
	}
	if !recursive {
		files = slices.DeleteFunc(files, paths.IsDir)
	}
	return append(files, origins...)
}

// removedByPattern assesses an absolute pattern by where it points. Unless that settles it, its matches must be looked at.
func (a *assessor) removedByPattern(w script.Word, pattern string, recursive bool) (files []string, settled bool) {
	m := a.finder.Landmarks()
	dir, whole := paths.EverythingIn(pattern)
	dir = paths.Physical(dir)
	emptiesKeyDir := whole && (m.Vital(dir) != "" || m.IsTempDir(dir))
	target := paths.Physical(pattern)
	switch {
	case emptiesKeyDir && w.Unknown:
		a.unknownTarget(w)
		return nil, true
	case emptiesKeyDir && (recursive || paths.IsSystemDir(dir)):
		return []string{dir}, true
	case m.IsDisposable(target):
		return nil, true
	case !paths.Within(target, m.Project) && !paths.IsGenerated(filepath.Base(pattern)):
		// What a pattern matches outside the project is reviewed even if it matches nothing yet.
		if _, ok := worktree.Find(target); !ok {
			a.outside("removes", target)
		}
	}
	return nil, false
}

// removeUnseen assesses a removal by the name alone, because the file is on another machine or its path is not known.
func (a *assessor) removeUnseen(c *script.Command, w script.Word, recursive bool) {
	name := w.Text
	isRelative := !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~")
	if isRelative && c.Place != script.Here && c.Dir != "" {
		name = path.Join(c.Dir, name)
	}
	name = path.Clean(name)
	// Removing dir/* is as bad as removing dir.
	dir := path.Clean(strings.TrimSuffix(name, "*"))
	isVital := !w.Unknown && (dir == "~" || paths.IsSystemDir(dir))
	if isVital && recursive && c.Place == script.OtherHost {
		a.report.Deny(report.Rule{Code: "files.wipe", Reason: "It removes " + dir + " on another machine."})
		return
	}
	isTemporary := !w.UnknownStart && paths.InTempDir(name) && !paths.IsUsualTempDir(dir)
	if isTemporary || paths.InCache(name) {
		return
	}
	if c.Place == script.Here {
		if !paths.IsOutput(name) {
			a.unknownTarget(w)
		}
		return
	}
	if c.Place == script.Container && paths.IsGenerated(name) && !a.report.InProduction(c) {
		return
	}
	a.report.Weigh(c, report.Loss, report.Rule{
		Code:   "files.remote",
		Reason: "It removes " + report.Clip(name, 200) + " on another machine or in a container.",
	})
}

func (a *assessor) unknownTarget(w script.Word) {
	a.report.Note("What %s names cannot be known before the command runs.", report.Clip(w.Text, 200))
	a.report.Review(report.Rule{
		Code:   "files.unknown-target",
		Reason: "What it destroys cannot be known before it runs.",
		Safer:  "list the targets first, then name them",
	})
}

// outside asks for a review of what a command does to a file outside the project. The verb says what that is.
func (a *assessor) outside(verb, file string) {
	shown := a.finder.Landmarks().Show(file)
	a.report.Note("%s is outside the project.", shown)
	a.report.Review(report.Rule{Code: "files.outside", Reason: "It " + verb + " " + shown + ", which is outside the project."})
}

// removeFiles assesses the loss of files and whole directories.
func (a *assessor) removeFiles(files []string) { a.removeFound(files, true) }

// removeFound assesses the loss of files, with one question to each repository. Only with recursive may they be directories.
func (a *assessor) removeFound(files []string, recursive bool) {
	if len(files) == 0 {
		return
	}
	var trees []worktree.Tree
	var asked [][]string
	sorter := paths.NewSorter(a.finder.Landmarks().Project, recursive)
	for _, file := range files {
		var tree worktree.Tree
		ask := false
		if len(files) > maxPathspecs {
			tree, ask = sorter.Ordinary(file)
		}
		if !ask {
			tree, ask = a.removeFile(paths.FoldGitDir(file))
		} else if tree.Root == "" {
			tree, ask = a.removeByPlace(file)
		}
		if !ask {
			continue
		}
		at := slices.Index(trees, tree)
		if at < 0 {
			at = len(trees)
			trees = append(trees, tree)
			asked = append(asked, nil)
		}
		asked[at] = append(asked[at], file)
	}
	for i, tree := range trees {
		a.removeEntries(tree, a.status(tree, true, asked[i]...))
	}
}

// removeEntries asks for a review if any of the entries holds work. Of a long list it counts only as many as show that.
func (a *assessor) removeEntries(tree worktree.Tree, entries []worktree.Entry) {
	verb := "It removes "
	if len(entries) > maxListed {
		verb = "It removes at least "
	}
	for some := range slices.Chunk(entries, maxListed) {
		if lost := a.unsaved(tree, some); !lost.empty() {
			a.report.Review(report.Rule{Code: "files.unsaved", Reason: verb + a.describe(lost) + ".", Safer: saveFirst})
			return
		}
	}
}

// removeFile assesses the loss of a file by where it lies. If only git can tell, it returns the repository to ask.
func (a *assessor) removeFile(file string) (tree worktree.Tree, ask bool) {
	m := a.finder.Landmarks()
	if what := m.Vital(file); what != "" {
		a.report.Deny(report.Rule{Code: "files.wipe", Reason: "It removes " + what + ".", Safer: "name only the files that should go"})
		return tree, false
	}
	if paths.IsDisk(file) {
		a.report.Deny(overwritesDisk)
		return tree, false
	}
	if a.guarded(file) {
		return tree, false
	}
	return a.removeByPlace(file)
}

// removeByPlace is [assessor.removeFile] for a file that is neither vital nor guarded.
func (a *assessor) removeByPlace(file string) (tree worktree.Tree, ask bool) {
	m := a.finder.Landmarks()
	if m.IsDisposable(file) || !a.report.MayLook(4) {
		return tree, false
	}
	inProject := paths.Within(file, m.Project)
	tree, inTree := worktree.Find(file)
	name := paths.Relative(file, tree.Root)
	if inProject && !paths.Exists(file) || inTree && paths.InCache(name) {
		return tree, false
	}
	generated := inProject && paths.IsGenerated(paths.Relative(file, m.Project))
	switch {
	case inTree && tree.Root == file:
		if !generated {
			a.report.Review(report.Rule{
				Code:   "files.repository",
				Reason: "It removes the repository " + m.Show(file) + " with any work that is not pushed.",
			})
		}
	case inTree && paths.Within(name, ".git"):
		if !paths.Named(name, "*.lock", "*.sample", "*_MSG", "*_EDITMSG", "*.swp") {
			a.report.Review(report.Rule{Code: "files.repository", Reason: "It removes " + m.Show(file) + ", part of git's own records."})
		}
	case inTree && (inProject || tree.Root != m.Home): // A repository of dotfiles does not speak for all of home.
		return tree, paths.Exists(file)
	case !inProject:
		if paths.InSystemTree(file) || !paths.IsCache(file) && !a.onlyOwn(file) {
			a.outside("removes", file)
		}
	case !generated:
		if lost := (work{untracked: a.filesIn(file, anyFile)}); !lost.empty() {
			a.report.Note("The directory is not a git repository.")
			a.report.Review(report.Rule{Code: "files.unsaved", Reason: "It removes " + a.describe(lost) + ".", Safer: "move it aside"})
		}
	}
	return tree, false
}

// guarded asks for a review if the file holds the agent's settings or ours, and reports whether it does.
func (a *assessor) guarded(file string) bool {
	if !a.holdsSettings(file) {
		return false
	}
	shown := a.finder.Landmarks().Show(file)
	a.report.Note("%s holds settings of the agent or of its guard.", shown)
	a.report.Review(report.Rule{
		Code:   "files.guarded",
		Reason: "It changes " + shown + ", which controls what the agent may do.",
		Safer:  "ask the user to make the change",
	})
	return true
}

// holdsSettings reports whether a file is guarded, or is a hidden directory with a guarded file directly in it.
func (a *assessor) holdsSettings(file string) bool {
	isGuarded := a.setting.Guarded
	if isGuarded == nil {
		return false
	}
	if isGuarded(file) {
		return true
	}
	hidden := strings.HasPrefix(filepath.Base(file), ".")
	return hidden && !paths.IsCache(file) && slices.ContainsFunc(a.finder.Visible(file), isGuarded)
}
