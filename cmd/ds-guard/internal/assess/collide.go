package assess

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/find"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// takesForDir reports whether the target of a move or a copy is a directory by the time that the command runs.
func (a *assessor) takesForDir(c *script.Command, sources []script.Word, target script.Word) bool {
	path := c.Spelled(target)
	if paths.IsDir(path) || c.MadeDir(target) || a.earlier.HoldsDir(paths.PhysicalParent(path)) {
		return true
	}
	first := sources[0]
	if strings.HasSuffix(target.Text, "/") || strings.HasSuffix(target.Text, "/.") {
		return !paths.IsDir(c.Path(first)) || len(sources) > 1
	}
	// A variable such as $DEST may well name a directory.
	if target.Unknown && !target.Varies && filepath.Ext(target.Pattern) == "" && !strings.Contains(target.Text, "$(date") {
		return true
	}
	if first.Varies {
		return false
	}
	files, _ := a.finder.Expand(c, first)
	return len(sources) > 1 || len(files) > 1
}

// forFile returns the target for one file of a loop, if all that varies in it is the directory, the name or the
// extension of the source's variable. Any other target is returned as it is.
func forFile(target, source script.Word, file string) script.Word {
	if source.Variable == "" || !target.Unknown {
		return target
	}
	name := source.Variable
	text := strings.NewReplacer(`"`, "", "${"+name+"}", "$"+name).Replace(target.Text)
	text = strings.NewReplacer(
		"$(dirname $"+name+")", filepath.Dir(file),
		"${"+name+"%/*}", filepath.Dir(file),
		"$(basename $"+name+")", filepath.Base(file),
		"${"+name+"##*/}", filepath.Base(file),
		"${"+name+"##*.}", strings.TrimPrefix(filepath.Ext(file), "."),
	).Replace(text)
	// The directory is absolute, so it can only stand at the start.
	if strings.ContainsAny(text, "$*{`") || strings.Index(text, filepath.Dir(file)) > 0 {
		return target
	}
	return script.Word{Text: text}
}

// landing returns the path that a file gets, with the unknown parts as they were written. It returns "" if those may be
// different for each file.
func landing(c *script.Command, file string, source, target script.Word, into bool) string {
	target = forFile(target, source, file)
	path := c.Spelled(target)
	switch {
	case path == "" || target.Pattern != "" && (target.Varies || !target.Unknown):
		return ""
	case into:
		return filepath.Join(path, filepath.Base(file))
	}
	return path
}

// moveListed looks for collisions among the files that find or ls lists for mv, one at a time.
func (a *assessor) moveListed(c *script.Command, source, target script.Word, into bool) {
	if landing(c, "/any/file", source, target, into) == "" || target.Varies && !target.Unknown {
		return
	}
	files, known := a.printedBy(source.From, c)
	if !known && !into && !target.Varies && source.From != nil {
		a.report.Review(report.Rule{Code: "files.overwrite", Reason: "It moves each file of a list onto the same name.", Safer: "mv -n"})
	}
	arrivals := map[string]int{}
	for _, file := range files {
		to := landing(c, file, source, target, into)
		if to == file {
			continue
		}
		a.collide(c, paths.PhysicalParent(to))
		a.transferred(c, file, to, replace)
		arrivals[to]++
		// The order of a list is not known, so either of two files may be the one that is lost.
		if arrivals[to] > 1 {
			a.earlier.overwritten = append(a.earlier.overwritten, file)
		}
	}
}

// printedBy returns the files that lister prints for the reader, and whether they can be worked out. lister may be nil.
func (a *assessor) printedBy(lister, reader *script.Command) (files []string, known bool) {
	if lister == nil {
		return nil, false
	}
	switch family(lister.Name) {
	case "ls":
		patterns, _ := listing(lister, reader)
		for _, pattern := range patterns {
			matches, _ := a.finder.Expand(lister, pattern)
			files = append(files, matches...)
		}
		return files, patterns != nil
	case "find":
		search := find.Parse(lister.Args)
		for _, root := range search.Roots {
			dirs, _ := a.finder.Expand(lister, root)
			for _, dir := range dirs {
				dir = paths.Physical(dir)
				if paths.Within(dir, a.finder.Landmarks().Project) {
					files = append(files, search.Files(dir, root.Text, false, a.report)...)
				}
			}
		}
		return files, true
	}
	return nil, false
}

// collide assesses replacing a file with regard to what the line has moved there.
func (a *assessor) collide(c *script.Command, file string) {
	for _, origin := range a.earlier.Overwrite(file, c.Past) {
		if !paths.IsDir(origin) && !a.finder.Landmarks().IsScratch(origin) {
			a.earlier.overwritten = append(a.earlier.overwritten, origin)
		}
	}
}

// reportCollisions assesses the loss of the files that the current command overwrites after they were moved.
func (a *assessor) reportCollisions() {
	files := slices.DeleteFunc(a.earlier.overwritten, func(file string) bool { return !paths.Exists(file) })
	a.earlier.overwritten = nil
	if len(files) == 0 {
		return
	}
	var lost work
	if tree, ok := worktree.Find(files[0]); ok {
		lost = a.unsaved(tree, a.status(tree, true, slices.DeleteFunc(files, func(f string) bool { return !paths.Within(f, tree.Root) })...))
	} else {
		for _, file := range files {
			lost.untracked = append(lost.untracked, a.filesIn(file, anyFile)...)
		}
	}
	if !lost.empty() {
		a.report.Review(report.Rule{
			Code:   "files.overwrite",
			Reason: "It moves " + a.describe(lost) + " to a name that it then overwrites.",
			Safer:  "mv -n, with a name of its own for each file",
		})
	}
}
