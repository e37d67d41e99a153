package assess

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// gitCall is a git command past its global options.
type gitCall struct {
	*script.Command
	script.Options
	// dir is where it runs, or "" when that cannot be known.
	dir string
}

var gitValued = []string{
	"-b", "-B", "--orphan", "--source", "--conflict", "-e", "--exclude", "-o", "--push-option", "--repo",
	"--receive-pack", "--message", "--pathspec-from-file",
}

// gitVerbs are the subcommands that have rules, and common ones whose operands may be any word.
var gitVerbs = []string{
	"push", "reset", "checkout", "switch", "restore", "rm", "checkout-index", "read-tree", "clean", "branch",
	"worktree", "add", "commit", "stash", "submodule", "apply", "reflog", "gc", "prune", "filter-branch",
	"filter-repo", "update-ref", "status", "diff", "log", "show", "grep", "blame", "help", "config", "remote", "tag",
}

// parseGit also returns the arguments from the subcommand on.
func parseGit(c *script.Command) (gitCall, script.Options) {
	global := script.Subcommand(c.Args, []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}, script.OneOf(gitVerbs...))
	valued := gitValued
	switch global.Operand(0) {
	case "apply":
		valued = slices.Concat(gitValued, []string{"-p", "-C", "--directory", "--include", "--whitespace"})
	case "diff", "diff-files", "diff-index":
		valued = []string{"-S", "-G", "-O", "-I", "--diff-filter"}
	case "restore":
		valued = slices.Concat(gitValued, []string{"-s"})
	case "switch":
		valued = slices.Concat(gitValued, []string{"-c", "-C", "--create", "--force-create"})
	case "stash", "commit", "tag":
		valued = slices.Concat(gitValued, []string{"-m", "-F"})
	}
	g := gitCall{c, script.ParseOptions(global.After(1), valued...), c.Dir}
	for _, dir := range global.Values("-C", "--work-tree") {
		if g.dir = g.path(dir); g.dir == "" {
			break
		}
	}
	if c.Place != script.Here {
		g.dir = ""
	}
	return g, global
}

func (a *assessor) git(c *script.Command) {
	g, global := parseGit(c)
	verb := global.Operand(0)
	if verb == "" || slices.Contains([]string{"status", "diff", "log", "show"}, verb) {
		return
	}
	if g.Has("--dry-run", "--help", "-h") || g.Has("-n") && slices.Contains([]string{"clean", "push", "rm", "prune", "reflog"}, verb) || c.Place == script.Throwaway && verb != "push" {
		return
	}
	switch verb {
	case "push":
		a.push(g)
	case "reset":
		a.reset(g)
	case "checkout", "switch":
		a.checkout(g, verb)
	case "restore":
		if !g.Has("-S", "--staged") || g.Has("-W", "--worktree") {
			a.discard(g, g.Operands, g.Has("-S", "--staged", "-s", "--source"))
		}
	case "rm":
		if g.Has("-f", "--force") && !g.Has("--cached") {
			a.discard(g, g.Operands, true)
		}
	case "checkout-index", "read-tree":
		if g.Has("-f", "--force") || g.Has("--reset") && g.Has("-u") {
			a.discard(g, nil, verb == "read-tree")
		}
	case "clean":
		a.clean(g)
	case "apply":
		a.gitApply(g)
	case "branch":
		a.branch(g)
	case "worktree":
		a.removeWorktree(g)
	case "add", "commit", "stash":
		a.save(g, verb)
	case "submodule":
		if at := slices.IndexFunc(c.Args, func(arg script.Word) bool { return arg.Text == "foreach" }); at >= 0 {
			c.Shell(`cd "$sm_path" && ` + script.Join(script.LeadingOptions(c.Args[at+1:]).Operands))
		}
	}
	a.applyRules(c, "git", global.Operands, gitRules)
}

var gitRules = []toolRule{
	{programs: list{"git"}, words: "stash drop|clear", harm: loss, rule: rule{"git.stash-drop", "It throws away stashed work.", "git stash show -p, to see what it holds"}},
	{programs: list{"git"}, words: "reflog expire|delete", harm: loss, rule: dropsRecovery},
	{programs: list{"git"}, words: "gc", flags: list{"--prune=now", "--prune=all"}, harm: loss, rule: dropsRecovery},
	{programs: list{"git"}, words: "prune", harm: loss, rule: dropsRecovery},
	{programs: list{"git"}, words: "filter-branch|filter-repo", unless: list{"--analyze"}, harm: loss, rule: rule{"git.rewrite", "It rewrites the whole history.", "do it in a fresh clone"}},
	{programs: list{"git"}, words: "update-ref", flags: list{"-d"}, harm: loss, rule: rule{"git.branch-delete", "It deletes a reference without any check.", "git branch -d"}},
	{programs: list{"git"}, words: "submodule deinit|update", flags: list{"-f", "--force"}, harm: loss, rule: rule{"git.discard", "It discards any changes in submodules.", "the same without --force"}},
}

var dropsRecovery = rule{"git.prune", "It removes what git keeps for recovering lost commits.", "git gc"}

func (g gitCall) path(w script.Word) string {
	switch {
	case w.Pattern != "" || w.Text == "":
		return ""
	case filepath.IsAbs(w.Text):
		return filepath.Clean(w.Text)
	case g.dir == "":
		return ""
	}
	return filepath.Join(g.dir, w.Text)
}

func (g gitCall) tree() (worktree.Tree, bool) { return worktree.Find(physical(g.dir)) }

// treeAtStake returns the repository to look at, having reported a command whose repository cannot be known.
func (a *assessor) treeAtStake(g gitCall) (worktree.Tree, bool) {
	if g.dir == "" {
		a.report(Review, rule{"git.unknown-repository", "It discards work in a repository that cannot be looked at.", "git status, there, first"})
		return worktree.Tree{}, false
	}
	tree, ok := g.tree()
	return tree, ok && !a.marks().scratch(physical(g.dir))
}

// scope returns the paths that pathspecs cover. One that cannot be worked out covers the whole repository.
func (g gitCall) scope(tree worktree.Tree, specs []script.Word) (paths []string, covers func(string) bool) {
	var patterns []string
	dir := physical(g.dir)
	for _, spec := range specs {
		path := filepath.Join(dir, spec.Text)
		if filepath.IsAbs(spec.Text) {
			path = entryOf(spec.Text)
		}
		if spec.Unknown || strings.HasPrefix(spec.Text, ":") || strings.ContainsAny(spec.Text, "?[") && !exists(path) {
			path = tree.Root
		}
		patterns = append(patterns, path, path+string(filepath.Separator)+"*")
		if star := strings.IndexByte(path, '*'); star >= 0 {
			path = filepath.Dir(path[:star+1])
		}
		if within(path, tree.Root) {
			paths = append(paths, path)
		}
	}
	if len(specs) == 0 || len(specs) > maxPathspecs {
		return []string{tree.Root}, func(string) bool { return true }
	}
	return paths, func(file string) bool { return matchesAny(patterns, file) }
}

// discard assesses putting tracked files back; staged says whether the index is put back too.
func (a *assessor) discard(g gitCall, specs []script.Word, staged bool) {
	tree, ok := a.treeAtStake(g)
	if !ok {
		return
	}
	paths, covers := g.scope(tree, specs)
	if len(paths) == 0 {
		return
	}
	entries := slices.DeleteFunc(a.status(tree, false, paths...), func(e worktree.Entry) bool {
		return !covers(e.Path) || !e.Edited && !staged
	})
	if lost := a.unsaved(tree, entries); !lost.empty() {
		a.report(Review, rule{"git.discard", "It discards the changes in " + a.describe(lost) + ".", "git stash push"})
	}
}

func (a *assessor) reset(g gitCall) {
	if !g.Has("--hard") {
		return
	}
	a.discard(g, nil, true)
	if tree, ok := g.tree(); ok && len(g.Operands) > 0 && g.Operand(0) != "HEAD" && !a.marks().scratch(tree.Root) && a.mayQuery() {
		n, err := tree.Unpushed(a.ctx, g.Operand(0))
		if a.fail(err); n > 0 {
			a.note("%s would leave the branch without being on any remote.", counted(n, "commit"))
			a.report(Review, rule{"git.reset", "It drops " + counted(n, "unpushed commit") + " from the branch.", "git branch backup, first"})
		}
	}
}

func (a *assessor) checkout(g gitCall, verb string) {
	created, creates := g.Value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
	if g.Has("-B", "-C", "--force-create") && len(g.Operands) > 0 {
		a.dropBranches(g, []script.Word{created})
	}
	specs, fromCommit := g.Operands, false
	switch {
	case verb == "switch" || creates:
		specs = nil
	case g.Dashes >= 0:
		specs, fromCommit = g.After(g.Dashes), g.Dashes > 0
	case len(specs) > 0 && !exists(g.path(specs[0])) && !strings.ContainsAny(specs[0].Text, "*:") && specs[0].Text != ".":
		specs, fromCommit = specs[1:], true
	}
	switch {
	case g.Has("--ours", "--theirs", "-p", "--patch"):
	case len(specs) > 0:
		a.discard(g, specs, fromCommit)
	default:
		if g.Has("-f", "--force", "--discard-changes") {
			a.discard(g, nil, true)
		}
		if a.earlier.branch = g.Operand(0); creates {
			a.earlier.branch = created.Text
		}
	}
}

func (a *assessor) clean(g gitCall) {
	if g.Has("-i", "--interactive") {
		return
	}
	tree, ok := a.treeAtStake(g)
	if !ok {
		return
	}
	specs := g.Operands
	if len(specs) == 0 {
		specs = []script.Word{{Text: "."}}
	}
	paths, covers := g.scope(tree, specs)
	if len(paths) == 0 {
		return
	}
	var spared []string
	if !g.Has("-X") {
		for _, pattern := range g.Values("-e", "--exclude") {
			spared = append(spared, strings.Trim(pattern.Text, "/"))
		}
	}
	entries := slices.DeleteFunc(a.status(tree, true, paths...), func(e worktree.Entry) bool {
		taken := e.Untracked && !g.Has("-X") || e.Ignored && g.Has("-x", "-X")
		entered := g.Has("-d") || len(g.Operands) > 0 || !isDir(e.Path)
		return !taken || !entered || !covers(e.Path) && !isDir(e.Path) || matchesAny(spared, filepath.Base(e.Path))
	})
	if lost := a.unsaved(tree, entries); !lost.empty() {
		a.report(Review, rule{"git.clean", "It removes " + a.describe(lost) + ".", "git clean -n, then name the paths that should go"})
	}
}

func (a *assessor) branch(g gitCall) {
	forced := g.Has("-f", "--force")
	switch {
	case g.Has("-r", "--remotes") || len(g.Operands) == 0:
	case g.Has("-D") || forced && g.Has("-d", "--delete"):
		a.dropBranches(g, g.Operands)
		if slices.ContainsFunc(g.Operands, func(branch script.Word) bool { return slices.Contains(trunks, branch.Text) }) {
			a.report(Review, rule{"git.branch-delete", "It deletes the local main branch by force.", "git branch -d"})
		}
	case g.Has("-M", "-C") || forced && g.Has("-m", "--move", "-c", "--copy"):
		// A rename onto the current name, as after git init, replaces nothing.
		if to := g.Operands[len(g.Operands)-1:]; len(g.Operands) > 1 || to[0].Text != BranchOf(g.dir) {
			a.dropBranches(g, to)
		}
	case forced:
		a.dropBranches(g, g.Operands[:1])
	}
}

// dropBranches assesses deleting or moving local branches by force.
func (a *assessor) dropBranches(g gitCall, branches []script.Word) {
	var names []string
	for _, branch := range branches {
		if branch.Unknown {
			a.report(Review, rule{"git.branch-delete", "It deletes by force branches that cannot be known in advance.", "git branch -d"})
			return
		}
		names = append(names, branch.Text)
	}
	if tree, ok := a.treeAtStake(g); ok && a.mayQuery() {
		n, err := tree.OnlyOn(a.ctx, names...)
		if a.fail(err); n > 0 {
			a.note("%s would be left on no branch, tag or remote.", counted(n, "commit"))
			a.report(Review, rule{"git.branch-delete", "It drops " + counted(n, "commit") + " that no other branch or remote has.", "git branch -d, or push the branch first"})
		}
	}
}

func (a *assessor) removeWorktree(g gitCall) {
	if g.Operand(0) != "remove" || !g.Has("-f", "--force") || len(g.Operands) < 2 {
		return
	}
	dir := physical(g.path(g.Operands[1]))
	if tree, ok := worktree.At(dir); ok && dir != "" {
		if lost := a.unsaved(tree, a.status(tree, true, dir)); !lost.empty() {
			a.report(Review, rule{"git.discard", "It removes a worktree that has " + a.describe(lost) + ".", "git worktree remove"})
		}
	} else if !a.marks().scratch(dir) {
		a.report(Review, rule{"git.discard", "It removes a worktree with any changes in it.", "git worktree remove"})
	}
}

// save records that the line has put the repository's work somewhere safe, or taken it back out.
func (a *assessor) save(g gitCall, verb string) {
	h := &a.earlier
	edits, untracked := false, false
	switch action := g.Operand(0); {
	case verb == "add":
		h.addedAll = g.Has("-A", "--all") && action == "" || action == "." && exists(filepath.Join(g.dir, ".git"))
	case verb == "commit":
		edits, untracked = h.addedAll || g.Has("-a", "--all"), h.addedAll
	case slices.Contains([]string{"pop", "apply"}, action):
		h.editsSaved, h.untrackedSaved = "", ""
	case action == "" || action == "save" || action == "push" && len(g.Operands) == 1:
		edits, untracked = !g.Has("-p", "--patch", "-S", "--staged", "-k", "--keep-index"), g.Has("-u", "--include-untracked", "-a", "--all")
	}
	if !edits {
		return
	}
	if tree, ok := worktree.Find(g.dir); ok {
		if h.editsSaved = physical(tree.Root); untracked {
			h.untrackedSaved = h.editsSaved
		}
	}
}
