package assess

import (
	"slices"

	"downshift/cmd/ds-guard/internal/assess/script"
)

// listedBy returns the files that c, a find or an ls, prints for the command reader, and whether they can be worked out.
func (a *assessor) listedBy(c, reader *script.Command, recursive bool) ([]string, bool) {
	// A filter can only shorten the list, and sorting does not even do that.
	filtered := false
	for i := 0; c != nil && c.Input != nil && i < 10; i++ {
		if slices.Contains([]string{"grep", "egrep", "head", "tail"}, c.Name) {
			filtered = true
		} else if c.Name != "sort" && c.Name != "uniq" {
			break
		}
		c = c.Input.From
	}
	if c == nil {
		return nil, false
	}
	var files []string
	switch family(c.Name) {
	case "find":
		files = a.found(c, recursive)
	case "ls":
		patterns, partly := listing(c, reader)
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
	// A filter may well leave out what is vital, so such a list counts as unknown and is not denied.
	isVital := func(file string) bool { return a.finder.Landmarks().Vital(file) != "" }
	return files, !filtered || !slices.ContainsFunc(files, isVital)
}

// listing returns patterns for what ls prints, or nil, and whether it leaves some of their matches out.
func listing(ls, reader *script.Command) (patterns []script.Word, partly bool) {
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
	listsOneDir := len(o.Operands) <= 1 && !o.Has("-d", "--directory")
	bothHere := ls.Place == script.Here && reader.Place == script.Here
	bothInDir := dir != "" && dir == ls.Dir && dir == reader.Dir
	if !listsOneDir || !bothHere || !bothInDir {
		return nil, false
	}
	patterns = []script.Word{{Text: "*", Pattern: "*"}}
	if o.Has("-a", "-A", "-f", "--all", "--almost-all") {
		patterns = append(patterns, script.Word{Text: ".*", Pattern: ".*"})
	}
	return patterns, partly
}
