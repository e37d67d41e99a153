package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/match"
)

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

func recogniseGit(args []string) (*family.Family, string) {
	switch sub, rest := subcommand(args, gitFlags); sub {
	case "commit":
		rest = unbundled(rest, "mFCctSu")
		if f, reason := accept(&family.GitHooks, rest, commitRefusals); f == nil {
			return nil, reason
		}
		if !slices.ContainsFunc(rest, givesMessage) {
			return nil, reasonEditor
		}
		return &family.GitHooks, ""
	case "push":
		if slices.ContainsFunc(rest, func(refspec string) bool { return match.HasAnyPrefix(refspec, "+", ":") }) {
			return nil, reasonForced
		}
		return accept(&family.GitHooks, unbundled(rest, "o"), pushRefusals)
	}
	return nil, reasonUnknown
}

// givesMessage reports whether a flag of git commit spares it the editor.
func givesMessage(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"-m", "--message", "-F", "--file", "-C", "--reuse-message", "--no-edit"}, flag)
}
