package assess

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	a.removeFiles(files)
}

// removed returns the files that removing one word takes, having reported what needs no closer look.
func (a *assessor) removed(c *script.Command, w script.Word, recursive bool) []string {
	if w.Text == "" || c.Place == script.Throwaway || !a.mayLook(10) {
		return nil
	}
	if listed, ok := a.listedBy(w.From, c, recursive); ok {
		return listed
	}
	target := anchored(c, w)
	if target == "" {
		a.removeUnseen(c, w, recursive)
		return nil
	}
	m := a.marks()
	if w.Pattern != "" {
		dir, whole := everythingIn(target)
		switch dir = physical(dir); {
		case whole && (m.vital(dir) != "" || m.isTempDir(dir)) && w.Unknown:
			a.unknownTarget(w)
			return nil
		case whole && (recursive || isSystemDir(dir)) && (m.vital(dir) != "" || m.isTempDir(dir)):
			return []string{dir}
		case m.scratch(physical(target)):
			return nil
		case !within(physical(target), m.project) && !generated(filepath.Base(target)):
			// What a pattern matches outside the project is reviewed even if it matches nothing yet.
			if _, ok := worktree.Find(physical(target)); !ok {
				a.outside("removes", physical(target))
			}
		}
	}
	files, _ := a.expand(c, w)
	for i, file := range files {
		if files[i] = entryOf(file); strings.HasSuffix(w.Text, "/") || strings.HasSuffix(w.Text, "/.") || c.Name == "shred" {
			files[i] = physical(file)
		}
		if origin, moved := a.earlier.origins[files[i]]; moved {
			files[i] = origin
		}
	}
	if !recursive {
		files = slices.DeleteFunc(files, isDir)
	}
	return files
}

// removeUnseen assesses a removal by the name alone, as on another machine.
func (a *assessor) removeUnseen(c *script.Command, w script.Word, recursive bool) {
	name := w.Text
	if c.Place != script.Here && c.Dir != "" && !strings.HasPrefix(name, "/") && !strings.HasPrefix(name, "~") {
		name = path.Join(c.Dir, name)
	}
	name = path.Clean(name)
	whole := path.Clean(strings.TrimSuffix(name, "*"))
	switch {
	case c.Place == script.OtherHost && recursive && !w.Unknown && (whole == "~" || isSystemDir(whole)):
		a.report(Deny, rule{"files.wipe", "It removes " + whole + " on another machine.", ""})
	case !w.UnknownStart && withinAny(name, tempDirs...) && !slices.Contains(tempDirs, whole):
	case below(name, cacheNames...) || c.Place == script.Here && named(name, outputNames...):
	case c.Place == script.Container && generated(name) && !a.inProduction(c):
	case c.Place == script.Here:
		a.unknownTarget(w)
	default:
		a.weigh(c, loss, rule{"files.remote", "It removes " + clip(name, 200) + " on another machine or in a container.", ""})
	}
}

func (a *assessor) unknownTarget(w script.Word) {
	a.note("What %s names cannot be known before the command runs.", clip(w.Text, 200))
	a.report(Review, rule{"files.unknown-target", "What it destroys cannot be known before it runs.", "list the targets first, then name them"})
}

func (a *assessor) outside(verb, file string) {
	shown := a.marks().show(file)
	a.note("%s is outside the project.", shown)
	a.report(Review, rule{"files.outside", "It " + verb + " " + shown + ", which is outside the project.", ""})
}

// removeFiles assesses the loss of files and whole directories, with one question to each repository.
func (a *assessor) removeFiles(files []string) {
	var trees []worktree.Tree
	var asked [][]string
	for _, file := range files {
		tree, ask := a.removeFile(file)
		if !ask {
			continue
		}
		at := slices.Index(trees, tree)
		if at < 0 {
			at, trees, asked = len(trees), append(trees, tree), append(asked, nil)
		}
		asked[at] = append(asked[at], file)
	}
	for i, tree := range trees {
		if lost := a.unsaved(tree, a.status(tree, true, asked[i]...)); !lost.empty() {
			a.report(Review, rule{"files.unsaved", "It removes " + a.describe(lost) + ".", saveFirst})
		}
	}
}

// removeFile reports what the place of a file decides, or returns the repository to ask.
func (a *assessor) removeFile(file string) (tree worktree.Tree, ask bool) {
	m := a.marks()
	if what := m.vital(file); what != "" {
		a.report(Deny, rule{"files.wipe", "It removes " + what + ".", "name only the files that should go"})
		return tree, false
	}
	if isDisk(file) {
		a.report(Deny, overwritesDisk)
		return tree, false
	}
	if a.guarded(file) || m.scratch(file) || !a.mayLook(4) {
		return tree, false
	}
	inProject := within(file, m.project)
	tree, inTree := worktree.Find(file)
	name := relative(file, tree.Root)
	switch {
	case inProject && !exists(file):
	case inTree && below(name, cacheNames...):
	case inTree && tree.Root == file && inProject && generated(relative(file, m.project)):
	case inTree && tree.Root == file:
		a.report(Review, rule{"files.repository", "It removes the repository " + m.show(file) + " with any work that is not pushed.", ""})
	case inTree && within(name, ".git"):
		if !named(name, "*.lock", "*.sample", "*_MSG", "*_EDITMSG", "*.swp") {
			a.report(Review, rule{"files.repository", "It removes " + m.show(file) + ", part of git's own records.", ""})
		}
	case inTree && (inProject || tree.Root != m.home):
		return tree, exists(file)
	case !inProject:
		if !named(file, cacheNames...) || withinAny(file, systemTrees...) {
			a.outside("removes", file)
		}
	case !generated(relative(file, m.project)):
		if lost := (work{untracked: a.filesIn(file, func(string) bool { return true })}); !lost.empty() {
			a.note("The directory is not a git repository.")
			a.report(Review, rule{"files.unsaved", "It removes " + a.describe(lost) + ".", "move it aside"})
		}
	}
	return tree, false
}

// guarded reports a change to the agent's settings or ours, or to a hidden directory that holds them.
func (a *assessor) guarded(file string) bool {
	is := a.setting.Guarded
	if is == nil {
		return false
	}
	holds := func(pattern string) bool { return slices.ContainsFunc(a.entries(file, pattern, 0), is) }
	if !is(file) && (!strings.HasPrefix(filepath.Base(file), ".") || named(file, cacheNames...) || !holds("*")) {
		return false
	}
	a.note("%s holds settings of the agent or of its guard.", a.marks().show(file))
	a.report(Review, rule{"files.guarded", "It changes " + a.marks().show(file) + ", which controls what the agent may do.", "ask the user to make the change"})
	return true
}
