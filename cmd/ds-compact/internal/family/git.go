package family

import (
	"slices"
	"strings"
)

// gitHooks is the family of the git commands whose hooks may run tests. No reader knows git's own lines, so they stay.
var gitHooks = Family{Name: "git", newReader: newScriptReader}

const (
	reasonEditor  = "it opens an editor"
	reasonNoHooks = "it runs no hooks"
	reasonForced  = "it forces or deletes, which a client must be able to see"
)

var gitFlags = []string{"-C", "-c", "--git-dir", "--work-tree"}

var commitRefusals = []refusal{
	{reasonEditor, []string{"-e", "--edit", "-c", "--reedit-message"}},
	{reasonInteractive, []string{"-p", "--patch", "--interactive"}},
	{reasonListing, []string{"--dry-run", "--short", "--long", "--porcelain", "-z"}},
	{reasonNoHooks, []string{"-n", "--no-verify"}},
}

var pushRefusals = []refusal{
	{reasonListing, []string{"-n", "--dry-run"}},
	{reasonMachine, []string{"--porcelain"}},
	{reasonNoHooks, []string{"--no-verify"}},
	{reasonForced, []string{"-f", "--force", "--force-with-lease", "-d", "--delete", "--mirror", "--prune"}},
}

func recogniseGit(args []string) (*Family, string) {
	switch sub, rest := subcommand(args, gitFlags); sub {
	case "commit":
		rest = unbundled(rest, "mFCctSu")
		if f, reason := accept(&gitHooks, rest, commitRefusals); f == nil {
			return nil, reason
		}
		if !slices.ContainsFunc(rest, givesMessage) {
			return nil, reasonEditor
		}
		return &gitHooks, ""
	case "push":
		if slices.ContainsFunc(rest, func(refspec string) bool { return hasAnyPrefix(refspec, "+", ":") }) {
			return nil, reasonForced
		}
		return accept(&gitHooks, unbundled(rest, "o"), pushRefusals)
	}
	return nil, reasonUnknown
}

// givesMessage reports whether a flag of git commit spares it the editor.
func givesMessage(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"-m", "--message", "-F", "--file", "-C", "--reuse-message", "--no-edit"}, flag)
}
