package assess

import (
	"cmp"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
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
	forced := g.Has("-f", "--force")
	leased := g.Has("--force-with-lease")
	if g.Has("--mirror") || g.Has("--all", "--branches") && (forced || leased) {
		a.report.Deny(report.Rule{
			Code:   "git.force-push",
			Reason: "It overwrites every branch of the remote, the main one included.",
			Safer:  "git push --force-with-lease REMOTE BRANCH",
		})
		return
	}
	if g.Has("--prune") {
		a.report.Review(report.Rule{
			Code:   "git.push-delete",
			Reason: "It deletes the remote branches that have no local one.",
			Safer:  "git push --dry-run --prune",
		})
	}
	refspecs := g.After(1)
	if len(refspecs) == 0 && g.Has("--tags") {
		refspecs = []script.Word{{Text: "refs/tags/*"}}
	} else if len(refspecs) == 0 {
		refspecs = []script.Word{{Text: "HEAD"}}
	}
	for _, refspec := range refspecs {
		a.pushRefspec(g, refspec)
	}
}

// pushRefspec assesses one [+]SOURCE[:DESTINATION] of a push. Only forcing and deleting can lose anything.
func (a *assessor) pushRefspec(g gitCall, refspec script.Word) {
	spec, plus := strings.CutPrefix(refspec.Text, "+")
	source, destination, _ := strings.Cut(spec, ":")
	forced := plus || g.Has("-f", "--force")
	deletes := g.Has("-d", "--delete") || source == "" && destination != ""
	mayLose := forced || deletes || g.Has("--force-with-lease")
	if !mayLose || !a.report.MayLook(20) {
		return
	}
	branch, trunk := a.pushedBranch(g, cmp.Or(destination, source))
	shown := "the remote's " + report.Clip(cmp.Or(branch, "current branch"), 200)
	verdict := report.Review
	if trunk {
		verdict = report.Deny
	}
	mayBeShared := refspec.Unknown || branch == "" || paths.MatchesAny(sharedBranches, branch)
	switch {
	case deletes:
		a.report.Note("It would delete %s.", shown)
		a.report.Add(verdict, report.Rule{Code: "git.push-delete", Reason: "It deletes " + shown + "."})
	case trunk:
		a.report.Deny(report.Rule{
			Code:   "git.force-push",
			Reason: "It overwrites " + shown + ", which others build on.",
			Safer:  "git revert, or push another branch",
		})
	case forced || mayBeShared:
		a.report.Note("It would overwrite %s, which is not the default branch.", shown)
		r := report.Rule{Code: "git.force-push", Reason: "It overwrites " + shown + ", with any commits that others pushed."}
		if forced {
			r.Safer = "git push --force-with-lease"
		}
		a.report.Review(r)
	}
}

// pushedBranch returns the branch that a reference names, or "" when that is not known, and whether it is a trunk.
func (a *assessor) pushedBranch(g gitCall, reference string) (branch string, trunk bool) {
	branch = strings.TrimPrefix(strings.TrimPrefix(reference, "refs/"), "heads/")
	tree, inTree := g.tree()
	if branch == "HEAD" || branch == "@" {
		branch = a.earlier.branch
		if branch == "" && inTree {
			branch = tree.Branch()
		}
	}
	isDefault := inTree && branch != "" && branch == tree.DefaultBranch()
	return branch, isDefault || branch == "*" || slices.Contains(trunks, branch)
}
