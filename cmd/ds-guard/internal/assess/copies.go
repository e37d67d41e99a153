package assess

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// transferred records a move or a copy. One that spares an existing file may succeed without doing anything.
func (a *assessor) transferred(c *script.Command, from, to string, how writing) {
	if how == amend && paths.Exists(to) && !madeFrom(c.Written(script.Word{Text: from}), to) {
		return
	}
	switch family(c.Name) {
	case "mv":
		a.earlier.Move(paths.PhysicalParent(from), paths.PhysicalParent(to), c.Track())
	case "cp", "rsync", "tar":
		a.earlier.Copy(paths.PhysicalParent(from), paths.PhysicalParent(to), c.Track())
	}
}

// copiesWhole matches the options with which rsync and tar are known to leave nothing out.
var copiesWhole = lazy.Regexp(`^-([acfhjpqrtvzAHJPX]|-(archive|recursive|verbose|progress|create|file|gzip))$`)

// copiedWhole records that rsync or tar copies the sources to the target, unless an option may leave something out.
func (a *assessor) copiedWhole(c *script.Command, o script.Options, sources []script.Word, target script.Word) {
	to := c.Spelled(target)
	mayLeaveOut := slices.ContainsFunc(o.Flags, func(f script.Flag) bool { return !copiesWhole().MatchString(f.Name) })
	if to == "" || mayLeaveOut {
		return
	}
	for _, source := range sources {
		files, _ := a.finder.Expand(c, source)
		for _, file := range files {
			ontoItself := filepath.Dir(file) == to && !strings.HasSuffix(source.Text, "/")
			if !ontoItself {
				a.earlier.PassOn(file)
				a.transferred(c, file, to, replace)
			}
		}
	}
}

// archive records the files that tar packs.
func (a *assessor) archive(c *script.Command) {
	args := slices.Clone(c.Args)
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		args[0].Text = "-" + args[0].Text
	}
	o := script.ParseOptions(args, "-f", "--file")
	if file, ok := o.Value("-f", "--file"); ok && file.Text != "-" && o.Has("-c", "--create") {
		if path := c.Spelled(file); path != "" {
			a.collide(c, paths.PhysicalParent(path))
		}
		a.copiedWhole(c, o, o.Operands, file)
	}
}
