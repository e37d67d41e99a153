package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// patchFilters pass on a diff, or a part of it.
var patchFilters = []string{"cat", "tee", "filterdiff", "grep", "sed", "awk", "head", "tail"}

func (a *assessor) patch(c *script.Command) {
	o := script.ParseOptions(c.Args, patchValued...)
	if !o.Has("--dry-run", "-C", "--check", "-o", "--output", "-b", "--backup") {
		a.applyDiff(c, append(o.Values("-i", "--input"), o.After(1)...), o.Has("-R", "--reverse"))
	}
}

func (a *assessor) gitApply(g gitCall) {
	onlyReports := g.Has("--check", "--stat", "--numstat", "--summary") && !g.Has("--apply")
	if !onlyReports && !g.Has("--cached") {
		a.applyDiff(g.Command, g.Operands, g.Has("-R", "--reverse"))
	}
}

// applyDiff assesses a command that applies the files, or else its input. Applying git diff backwards discards the
// uncommitted changes, as git restore does. A patch in a file is let through, because the file still holds them.
func (a *assessor) applyDiff(c *script.Command, files []script.Word, reverse bool) {
	from := diffSource(c, files)
	if from == nil || from.Name != "git" || from.Place == script.Throwaway {
		return
	}
	diff, global := parseGit(from)
	isDiff := slices.Contains([]string{"diff", "diff-files", "diff-index"}, global.Operand(0)) && !diff.Has("--no-index")
	backwards := diff.Has("-R") != reverse
	if !isDiff || !backwards {
		return
	}
	revisions := diff.revisions()
	isRange := len(revisions) == 1 && strings.Contains(revisions[0].Text, "..")
	isPair := len(revisions) > 1 && !slices.ContainsFunc(revisions, func(w script.Word) bool { return w.Unknown })
	// A diff between two commits holds nothing unsaved.
	if isRange || isPair {
		return
	}
	a.discard(diff, diff.After(len(revisions)), len(revisions) > 0 || diff.Has("--cached", "--staged"))
}

// diffSource returns the command that prints the diff which c applies, or nil.
func diffSource(c *script.Command, files []script.Word) *script.Command {
	var from *script.Command
	if c.Input != nil {
		from = c.Input.From
	}
	for _, file := range files {
		if file.From != nil {
			from = file.From
		}
	}
	for i := 0; from != nil && from.Input != nil && slices.Contains(patchFilters, from.Name) && i < 10; i++ {
		from = from.Input.From
	}
	return from
}

// revisions returns the operands of git diff that come before its paths.
func (g gitCall) revisions() []script.Word {
	if g.Dashes >= 0 {
		return g.Operands[:g.Dashes]
	}
	for i, w := range g.Operands {
		if paths.Exists(g.path(w)) || strings.Contains(w.Text, "*") {
			return g.Operands[:i]
		}
	}
	return g.Operands
}

var patchValued = []string{
	"-p", "--strip", "-i", "--input", "-d", "--directory", "-o", "--output", "-r", "--reject-file", "-F", "--fuzz",
	"-B", "-D", "-V", "-Y", "-z",
}
