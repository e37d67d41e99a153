package assess

import (
	"cmp"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var (
	// trunks are the branches that must never be forced or deleted, besides the remote's default.
	trunks = []string{"main", "master", "trunk", "prod", "production"}
	// sharedBranches are those that others commonly build on: even a lease does not make forcing them routine.
	sharedBranches = []string{
		"develop", "development", "dev", "staging", "stable", "next", "release", "release/*", "release-*", "gh-pages",
	}
)

func (a *assessor) push(g gitCall) {
	forced, leased, deletes := g.Has("-f", "--force"), g.Has("--force-with-lease"), g.Has("-d", "--delete")
	switch {
	case g.Has("--mirror"), g.Has("--all", "--branches") && (forced || leased):
		a.report(Deny, rule{"git.force-push", "It overwrites every branch of the remote, the main one included.", "git push --force-with-lease REMOTE BRANCH"})
		return
	case g.Has("--prune"):
		a.report(Review, rule{"git.push-delete", "It deletes the remote branches that have no local one.", "git push --dry-run --prune"})
	}
	refspecs := g.After(1)
	if len(refspecs) == 0 && g.Has("--tags") {
		refspecs = []script.Word{{Text: "refs/tags/*"}}
	} else if len(refspecs) == 0 {
		refspecs = []script.Word{{Text: "HEAD"}}
	}
	for _, refspec := range refspecs {
		spec, plus := strings.CutPrefix(refspec.Text, "+")
		source, branch, mapped := strings.Cut(spec, ":")
		removes := deletes || mapped && source == "" && branch != ""
		if !forced && !leased && !plus && !removes || !a.mayLook(20) {
			continue
		}
		branch = strings.TrimPrefix(strings.TrimPrefix(cmp.Or(branch, source), "refs/"), "heads/")
		tree, inTree := g.tree()
		if slices.Contains([]string{"HEAD", "@"}, branch) {
			if branch = a.earlier.branch; branch == "" && inTree {
				branch = tree.Branch()
			}
		}
		trunk := slices.Contains(trunks, branch) || branch == "*" || inTree && branch != "" && branch == tree.DefaultBranch()
		verdict, shown := Review, "the remote's "+clip(cmp.Or(branch, "current branch"), 200)
		if trunk {
			verdict = Deny
		}
		switch {
		case removes:
			a.note("It would delete %s.", shown)
			a.report(verdict, rule{"git.push-delete", "It deletes " + shown + ".", ""})
		case trunk:
			a.report(verdict, rule{"git.force-push", "It overwrites " + shown + ", which others build on.", "git revert, or push another branch"})
		case forced || plus || refspec.Unknown || branch == "" || matchesAny(sharedBranches, branch):
			a.note("It would overwrite %s, which is not the default branch.", shown)
			safer := "git push --force-with-lease"
			if !forced && !plus {
				safer = ""
			}
			a.report(verdict, rule{"git.force-push", "It overwrites " + shown + ", with any commits that others pushed.", safer})
		}
	}
}
