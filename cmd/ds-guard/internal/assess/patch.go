package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// patchFilters pass on a diff, or a part of it.
var patchFilters = []string{"cat", "tee", "filterdiff", "grep", "sed", "awk", "head", "tail"}

func (a *assessor) patch(c *script.Command) {
	o := script.ParseOptions(c.Args, "-p", "--strip", "-i", "--input", "-d", "--directory", "-o", "--output", "-r", "--reject-file", "-F", "--fuzz", "-B", "-D", "-V", "-Y", "-z")
	if !o.Has("--dry-run", "-C", "--check", "-o", "--output", "-b", "--backup") {
		a.applyDiff(c, append(o.Values("-i", "--input"), o.After(1)...), o.Has("-R", "--reverse"))
	}
}

func (a *assessor) gitApply(g gitCall) {
	if !g.Has("--cached") && (g.Has("--apply") || !g.Has("--check", "--stat", "--numstat", "--summary")) {
		a.applyDiff(g.Command, g.Operands, g.Has("-R", "--reverse"))
	}
}

// applyDiff assesses a command that applies the files, or else its input. Applying the uncommitted changes backwards
// is git restore by another name. A patch that is named as a file still holds them afterwards.
func (a *assessor) applyDiff(c *script.Command, files []script.Word, reverse bool) {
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
	if from == nil || from.Name != "git" || from.Place == script.Throwaway {
		return
	}
	diff, global := parseGit(from)
	if !slices.Contains([]string{"diff", "diff-files", "diff-index"}, global.Operand(0)) || diff.Has("--no-index") || diff.Has("-R") == reverse {
		return
	}
	paths := diff.Dashes
	if paths < 0 {
		paths = slices.IndexFunc(diff.Operands, func(w script.Word) bool {
			return exists(diff.path(w)) || strings.Contains(w.Text, "*")
		})
	}
	if paths < 0 {
		paths = len(diff.Operands)
	}
	// A diff between two commits holds nothing unsaved.
	revisions := diff.Operands[:paths]
	if len(revisions) == 1 && strings.Contains(revisions[0].Text, "..") ||
		len(revisions) > 1 && !slices.ContainsFunc(revisions, func(w script.Word) bool { return w.Unknown }) {
		return
	}
	a.discard(diff, diff.After(paths), len(revisions) > 0 || diff.Has("--cached", "--staged"))
}
