package assess

import (
	"slices"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// listedBy returns the files that c, a command such as find, prints for user, if that can be worked out.
func (a *assessor) listedBy(c, user *script.Command, recursive bool) ([]string, bool) {
	// A filter can only shorten the list, and sorting does not even do that.
	filtered := false
	for i := 0; c != nil && c.Input != nil && slices.Contains([]string{"grep", "egrep", "head", "tail", "sort", "uniq"}, c.Name) && i < 10; i++ {
		c, filtered = c.Input.From, filtered || slices.Contains([]string{"grep", "egrep", "head", "tail"}, c.Name)
	}
	if c == nil {
		return nil, false
	}
	var files []string
	switch family(c.Name) {
	case "find":
		files = a.found(c, recursive)
	case "ls":
		patterns, partly := listing(c, user)
		if patterns == nil {
			return nil, false
		}
		filtered = filtered || partly
		for _, w := range patterns {
			files = append(files, a.removed(c, w, recursive)...)
		}
	default:
		return nil, false
	}
	return files, !filtered || !slices.ContainsFunc(files, func(file string) bool { return a.marks().vital(file) != "" })
}

// listing returns patterns for what ls prints, or nil, and whether it leaves some of their matches out.
func listing(ls, user *script.Command) (patterns []script.Word, partly bool) {
	o := script.ParseOptions(ls.Args, "-I", "--ignore", "--hide")
	partly = o.Has("-I", "--ignore", "--hide")
	if len(o.Operands) > 0 && !slices.ContainsFunc(o.Operands, func(w script.Word) bool { return w.Pattern == "" }) {
		return o.Operands, partly
	}
	// The names in a directory are printed bare, so they mean its files only to a command that runs in it.
	dir := ls.Dir
	if len(o.Operands) == 1 {
		dir = ls.Path(o.Operands[0])
	}
	if len(o.Operands) > 1 || o.Has("-d", "--directory") || ls.Place != script.Here || user.Place != script.Here ||
		dir == "" || dir != ls.Dir || dir != user.Dir {
		return nil, false
	}
	patterns = []script.Word{{Text: "*", Pattern: "*"}}
	if o.Has("-a", "-A", "-f", "--all", "--almost-all") {
		patterns = append(patterns, script.Word{Text: ".*", Pattern: ".*"})
	}
	return patterns, partly
}
