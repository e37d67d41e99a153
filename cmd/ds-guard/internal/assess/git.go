package assess

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// gitCall is a git command past its global options.
type gitCall struct {
	*script.Command
	script.Options
	// dir is where it runs, or "" when that cannot be known.
	dir string
}

// gitValued lists the options that take a value, whatever the subcommand.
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

// parseGit reads a git command. The options that it also returns are git's own, and their operands start at the subcommand.
func parseGit(c *script.Command) (gitCall, script.Options) {
	globalValued := []string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
	global := script.Subcommand(c.Args, globalValued, script.OneOf(gitVerbs...))
	g := gitCall{Command: c, Options: script.ParseOptions(global.After(1), gitValuedFor(global.Operand(0))...), dir: c.Dir}
	if file, ok := g.Value("--pathspec-from-file"); ok {
		if g.Dashes < 0 {
			g.Dashes = len(g.Operands)
		}
		g.Operands = slices.Concat(g.Operands, c.Items(file))
	}
	for _, dir := range global.Values("-C", "--work-tree") {
		g.dir = g.path(dir)
		if g.dir == "" {
			break
		}
	}
	if c.Place != script.Here {
		g.dir = ""
	}
	return g, global
}

// gitValuedFor lists the options of a subcommand that take a value.
func gitValuedFor(verb string) []string {
	switch verb {
	case "diff", "diff-files", "diff-index":
		return []string{"-S", "-G", "-O", "-I", "--diff-filter"}
	case "apply":
		return append([]string{"-p", "-C", "--directory", "--include", "--whitespace"}, gitValued...)
	case "restore":
		return append([]string{"-s"}, gitValued...)
	case "switch":
		return append([]string{"-c", "-C", "--create", "--force-create"}, gitValued...)
	case "stash", "commit", "tag":
		return append([]string{"-m", "-F"}, gitValued...)
	}
	return gitValued
}

func (a *assessor) git(c *script.Command) {
	g, global := parseGit(c)
	verb := global.Operand(0)
	if verb == "" || slices.Contains([]string{"status", "diff", "log", "show"}, verb) {
		return
	}
	nMeansDryRun := slices.Contains([]string{"clean", "push", "rm", "prune", "reflog"}, verb)
	if g.Has("--dry-run", "--help", "-h") || g.Has("-n") && nMeansDryRun {
		return
	}
	// Only a push reaches out of a throwaway container.
	if c.Place == script.Throwaway && verb != "push" {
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
	case "mv":
		// Without force, git refuses to overwrite a file.
		if g.Has("-f", "--force") && !g.Has("-n") && g.dir == c.Dir {
			c.Exec(append([]script.Word{{Text: "mv"}, {Text: "--"}}, g.Operands...))
		}
	case "clean":
		a.clean(g)
	case "apply":
		a.gitApply(g)
	case "branch":
		a.branch(g)
	case "worktree":
		a.removeWorktree(g)
	case "update-ref":
		if len(g.Operands) > 0 && isRewriteBackup(g.Operands[0]) {
			return
		}
	case "add", "commit", "stash":
		a.save(g, verb)
	case "submodule":
		if at := slices.IndexFunc(c.Args, func(arg script.Word) bool { return arg.Text == "foreach" }); at >= 0 {
			// The command runs in each submodule, whose directory is not known.
			c.Shell(`cd "$sm_path" && ` + script.Join(script.LeadingOptions(c.Args[at+1:]).Operands))
		}
	}
	a.applyTable(c, "git", global.Operands, gitRules)
}

// isRewriteBackup reports whether a word names only references that filter-branch has left as backups.
func isRewriteBackup(ref script.Word) bool {
	names := []script.Word{ref}
	if from := ref.From; from != nil && from.Name == "git" {
		if o := script.ParseOptions(from.Args, "--format"); o.Operand(0) == "for-each-ref" {
			names = o.After(1)
		}
	}
	return len(names) == 1 && paths.WithinAny(names[0].Text, "refs/original")
}

var (
	dropsRecovery = report.Rule{
		Code:   "git.prune",
		Reason: "It removes what git keeps for recovering lost commits.",
		Safer:  "git gc",
	}
	dropsStash = report.Rule{
		Code:   "git.stash-drop",
		Reason: "It throws away stashed work.",
		Safer:  "git stash show -p, to see what it holds",
	}
	rewritesHistory = report.Rule{
		Code:   "git.rewrite",
		Reason: "It rewrites the whole history.",
		Safer:  "do it in a fresh clone",
	}
	deletesReference = report.Rule{
		Code:   "git.branch-delete",
		Reason: "It deletes a reference without any check.",
		Safer:  "git branch -d",
	}
	discardsInSubmodules = report.Rule{
		Code:   "git.discard",
		Reason: "It discards any changes in submodules.",
		Safer:  "the same without --force",
	}
)

var gitRules = []table.Row{
	{Programs: list{"git"}, Words: "stash drop|clear", Harm: report.Loss, Rule: dropsStash},
	{Programs: list{"git"}, Words: "reflog expire|delete", Harm: report.Loss, Rule: dropsRecovery},
	{Programs: list{"git"}, Words: "gc", Flags: list{"--prune=now", "--prune=all"}, Harm: report.Loss, Rule: dropsRecovery},
	{Programs: list{"git"}, Words: "prune", Harm: report.Loss, Rule: dropsRecovery},
	{Programs: list{"git"}, Words: "filter-branch|filter-repo", Unless: list{"--analyze"}, Harm: report.Loss, Rule: rewritesHistory},
	{Programs: list{"git"}, Words: "update-ref", Flags: list{"-d"}, Harm: report.Loss, Rule: deletesReference},
	{Programs: list{"git"}, Words: "submodule deinit|update", Flags: list{"-f", "--force"}, Harm: report.Loss, Rule: discardsInSubmodules},
}

// path returns the absolute path that a word names for git, or "" when that cannot be known.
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

func (g gitCall) tree() (worktree.Tree, bool) { return worktree.Find(paths.Physical(g.dir)) }

// treeAtStake returns the repository to look at, and false if there is none that matters. If the repository cannot be
// known, it asks for a review.
func (a *assessor) treeAtStake(g gitCall) (worktree.Tree, bool) {
	if g.dir == "" {
		a.report.Review(report.Rule{
			Code:   "git.unknown-repository",
			Reason: "It discards work in a repository that cannot be looked at.",
			Safer:  "git status, there, first",
		})
		return worktree.Tree{}, false
	}
	tree, ok := g.tree()
	return tree, ok && !a.finder.Landmarks().IsScratch(paths.Physical(g.dir))
}

// pathspecs returns the paths to ask git about, and a test for the files that the specs cover. A spec that cannot be
// worked out covers the whole repository.
func (g gitCall) pathspecs(tree worktree.Tree, specs []script.Word) (asked []string, covers func(string) bool) {
	if len(specs) == 0 || len(specs) > maxPathspecs {
		return []string{tree.Root}, func(string) bool { return true }
	}
	var patterns []string
	dir := paths.Physical(g.dir)
	for _, spec := range specs {
		path := filepath.Join(dir, spec.Text)
		if filepath.IsAbs(spec.Text) {
			path = paths.PhysicalParent(spec.Text)
		}
		magic := strings.HasPrefix(spec.Text, ":")
		complexGlob := strings.ContainsAny(spec.Text, "?[") && !paths.Exists(path)
		if spec.Unknown || magic || complexGlob {
			path = tree.Root
		}
		patterns = append(patterns, path, path+string(filepath.Separator)+"*")
		if star := strings.IndexByte(path, '*'); star >= 0 {
			path = filepath.Dir(path[:star+1])
		}
		if paths.Within(path, tree.Root) {
			asked = append(asked, path)
		}
	}
	return asked, func(file string) bool { return paths.MatchesAny(patterns, file) }
}

// discard assesses putting tracked files back; staged says whether the index is put back too.
func (a *assessor) discard(g gitCall, specs []script.Word, staged bool) {
	tree, ok := a.treeAtStake(g)
	if !ok {
		return
	}
	asked, covers := g.pathspecs(tree, specs)
	if len(asked) == 0 {
		return
	}
	entries := slices.DeleteFunc(a.status(tree, false, asked...), func(e worktree.Entry) bool {
		discarded := covers(e.Path) && (e.Edited || staged)
		return !discarded
	})
	if lost := a.unsaved(tree, entries); !lost.empty() {
		a.report.Review(report.Rule{
			Code:   "git.discard",
			Reason: "It discards the changes in " + a.describe(lost) + ".",
			Safer:  "git stash push",
		})
	}
}

func (a *assessor) reset(g gitCall) {
	if !g.Has("--hard") {
		return
	}
	a.discard(g, nil, true)
	movesBranch := len(g.Operands) > 0 && g.Operand(0) != "HEAD"
	tree, ok := g.tree()
	if !ok || !movesBranch || a.finder.Landmarks().IsScratch(tree.Root) || !a.report.MayQuery() {
		return
	}
	n, err := tree.Unpushed(a.ctx, g.Operand(0))
	a.report.Fail(err)
	if n > 0 {
		a.report.Note("%s would leave the branch without being on any remote.", report.Counted(n, "commit"))
		a.report.Review(report.Rule{
			Code:   "git.reset",
			Reason: "It drops " + report.Counted(n, "unpushed commit") + " from the branch.",
			Safer:  "git branch backup, first",
		})
	}
}

// checkout assesses git checkout and git switch, which either put files back or change the branch.
func (a *assessor) checkout(g gitCall, verb string) {
	created, creates := g.Value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
	if g.Has("-B", "-C", "--force-create") && len(g.Operands) > 0 {
		a.dropBranches(g, []script.Word{created})
	}
	// Resolving a conflict, or picking changes one by one, is deliberate.
	if g.Has("--ours", "--theirs", "-p", "--patch") {
		return
	}
	if verb == "checkout" && !creates {
		if specs, fromCommit := g.checkedOutPaths(); len(specs) > 0 {
			a.discard(g, specs, fromCommit)
			return
		}
	}
	if g.Has("-f", "--force", "--discard-changes") {
		a.discard(g, nil, true)
	}
	a.earlier.branch = g.Operand(0)
	if creates {
		a.earlier.branch = created.Text
	}
}

// checkedOutPaths returns the operands of git checkout that are paths, and whether a commit comes before them.
func (g gitCall) checkedOutPaths() (specs []script.Word, fromCommit bool) {
	if g.Dashes >= 0 {
		return g.After(g.Dashes), g.Dashes > 0
	}
	if len(g.Operands) == 0 {
		return nil, false
	}
	first := g.Operands[0]
	if first.Text == "." || strings.ContainsAny(first.Text, "*:") || paths.Exists(g.path(first)) {
		return g.Operands, false
	}
	return g.After(1), true
}

// cleans reports whether git clean would remove an entry, if no exclusion spares it.
func (g gitCall) cleans(e worktree.Entry, covers func(string) bool) bool {
	takesUntracked := e.Untracked && !g.Has("-X")
	takesIgnored := e.Ignored && g.Has("-x", "-X")
	if !takesUntracked && !takesIgnored {
		return false
	}
	if paths.IsDir(e.Path) {
		return g.Has("-d") || len(g.Operands) > 0
	}
	return covers(e.Path)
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
	asked, covers := g.pathspecs(tree, specs)
	if len(asked) == 0 {
		return
	}
	var spared []string
	if !g.Has("-X") {
		for _, pattern := range g.Values("-e", "--exclude") {
			spared = append(spared, strings.Trim(pattern.Text, "/"))
		}
	}
	entries := slices.DeleteFunc(a.status(tree, true, asked...), func(e worktree.Entry) bool {
		return !g.cleans(e, covers) || paths.MatchesAny(spared, filepath.Base(e.Path))
	})
	if lost := a.unsaved(tree, entries); !lost.empty() {
		a.report.Review(report.Rule{
			Code:   "git.clean",
			Reason: "It removes " + a.describe(lost) + ".",
			Safer:  "git clean -n, then name the paths that should go",
		})
	}
}

func (a *assessor) branch(g gitCall) {
	if g.Has("-r", "--remotes") || len(g.Operands) == 0 {
		return
	}
	forced := g.Has("-f", "--force")
	switch {
	case g.Has("-D") || forced && g.Has("-d", "--delete"):
		a.dropBranches(g, g.Operands)
		if slices.ContainsFunc(g.Operands, func(branch script.Word) bool { return slices.Contains(trunks, branch.Text) }) {
			a.report.Review(report.Rule{Code: "git.branch-delete", Reason: "It deletes the local main branch by force.", Safer: "git branch -d"})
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
			a.report.Review(report.Rule{
				Code:   "git.branch-delete",
				Reason: "It deletes by force branches that cannot be known in advance.",
				Safer:  "git branch -d",
			})
			return
		}
		names = append(names, branch.Text)
	}
	if tree, ok := a.treeAtStake(g); ok && a.report.MayQuery() {
		n, err := tree.OnlyOn(a.ctx, names...)
		a.report.Fail(err)
		if n > 0 {
			a.report.Note("%s would be left on no branch, tag or remote.", report.Counted(n, "commit"))
			a.report.Review(report.Rule{
				Code:   "git.branch-delete",
				Reason: "It drops " + report.Counted(n, "commit") + " that no other branch or remote has.",
				Safer:  "git branch -d, or push the branch first",
			})
		}
	}
}

func (a *assessor) removeWorktree(g gitCall) {
	if g.Operand(0) != "remove" || !g.Has("-f", "--force") || len(g.Operands) < 2 {
		return
	}
	dir := paths.Physical(g.path(g.Operands[1]))
	if tree, ok := worktree.At(dir); ok && dir != "" {
		if lost := a.unsaved(tree, a.status(tree, true, dir)); !lost.empty() {
			a.report.Review(report.Rule{
				Code:   "git.discard",
				Reason: "It removes a worktree that has " + a.describe(lost) + ".",
				Safer:  "git worktree remove",
			})
		}
	} else if !a.finder.Landmarks().IsScratch(dir) {
		a.report.Review(report.Rule{
			Code:   "git.discard",
			Reason: "It removes a worktree with any changes in it.",
			Safer:  "git worktree remove",
		})
	}
}

// save records that git add, commit or stash has put the repository's work somewhere safe, or taken it back out.
func (a *assessor) save(g gitCall, verb string) {
	h := &a.earlier
	first := g.Operand(0)
	stashesAll := first == "" || first == "save" || first == "push" && len(g.Operands) == 1
	switch {
	case verb == "add":
		addsRoot := first == "." && paths.Exists(filepath.Join(g.dir, ".git"))
		if addsRoot || first == "" && g.Has("-A", "--all") {
			h.addedAll = g.Track()
		}
	case verb == "commit":
		if g.Has("-a", "--all") {
			h.saved(g.dir, false, g.Track())
		}
		if h.addedAll != 0 && len(g.Operands) == 0 && g.Track() != 0 {
			h.saved(g.dir, true, h.addedAll|g.Track())
		}
	case first == "pop" || first == "apply":
		h.Unstash()
	case stashesAll && !g.Has("-p", "--patch", "-S", "--staged", "-k", "--keep-index"):
		h.saved(g.dir, g.Has("-u", "--include-untracked", "-a", "--all"), g.Track())
	}
}

// saved records that the steps make the edits in the repository at dir safe, and says whether its untracked files are too.
func (h *history) saved(dir string, untracked bool, steps script.Steps) {
	if tree, ok := worktree.Find(dir); ok {
		h.Commit(paths.Physical(tree.Root), untracked, steps)
	}
}
