package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/find"
	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// permissions assesses chmod, chown and chgrp, whose earlier values nothing records.
var (
	// drasticModes break a tree, or open it to everyone, when every file and directory in it gets them.
	drasticModes = []string{
		"777", "666", "000", "00", "444", "400", "600", "644", "a+rwx", "ugo+rwx", "a=rwx", "a+w", "o+w", "a-rwx", "a-x",
		"a-r", "u-rwx",
	}
	// usualFileModes are the drastic modes that are right for a single file.
	usualFileModes = []string{"600", "400", "644", "0600", "0400", "0644"}
)

var changesTree = report.Rule{
	Code:   "files.permissions",
	Reason: "It changes the owner or mode of a whole tree, and the old ones are not recorded.",
	Safer:  "change only the files that need it",
}

// permissionChange is what chmod, chown or chgrp is told to do.
type permissionChange struct {
	// value is the new mode, or the new owner or group.
	value   string
	ofOwner bool
	// drastic is set for a value that would break a whole tree or open it to everyone.
	drastic   bool
	recursive bool
	targets   []script.Word
}

func parsePermissionChange(c *script.Command) permissionChange {
	o := script.ParseOptions(c.Args)
	p := permissionChange{
		value:     o.Operand(0),
		ofOwner:   family(c.Name) != "chmod",
		recursive: o.Has("-R", "--recursive"),
		targets:   o.After(1),
	}
	// A mode such as -x looks like an option, and --reference gives no mode. Both count as taking every right away.
	if o.Has("--reference", "-x", "-w", "-r") {
		p.value = "a-rwx"
		p.targets = o.Operands
	}
	givesAway := strings.HasPrefix(p.value, "nobody") || p.ofOwner && strings.HasPrefix(p.value, "root")
	p.drastic = givesAway || slices.Contains(drasticModes, strings.TrimPrefix(p.value, "0"))
	if len(p.targets) == 1 && p.targets[0].From != nil && family(p.targets[0].From.Name) == "find" {
		// A find that takes every file is as good as -R. But "find -type f" with 644 gives files their usual mode.
		if s := find.Parse(p.targets[0].From.Args); !s.Narrow {
			p.targets = s.Roots
			p.recursive = true
			p.drastic = p.drastic && !strings.HasSuffix(p.value, "644")
		}
	}
	return p
}

// permissions assesses chmod, chown and chgrp. Nothing records the values that they replace.
func (a *assessor) permissions(c *script.Command) {
	p := parsePermissionChange(c)
	mattersUnseen := c.Place == script.OtherHost || c.Place == script.Here && p.drastic
	for _, w := range p.targets {
		files, known := a.finder.Expand(c, w)
		if dir, whole := paths.EverythingIn(paths.Absolute(c, w)); whole && p.recursive && !w.Unknown {
			files = []string{dir}
		}
		if !known && p.recursive && mattersUnseen {
			a.report.Review(changesTree)
		}
		for _, file := range files {
			a.permissionsOf(paths.Physical(file), p)
		}
	}
}

func (a *assessor) permissionsOf(file string, p permissionChange) {
	m := a.finder.Landmarks()
	if p.recursive && (paths.IsSystemDir(file) || paths.Within(m.Home, file)) {
		r := changesTree
		r.Reason = "It changes the owner or mode of everything in " + m.Show(file) + "."
		a.report.Deny(r)
		return
	}
	if a.guarded(file) || m.IsScratch(file) {
		return
	}
	if paths.Within(file, m.Project) {
		harmful := p.drastic || p.ofOwner && file == m.Project
		if p.recursive && harmful && !paths.IsGenerated(paths.Relative(file, m.Project)) {
			a.report.Review(changesTree)
		}
		return
	}
	// Making a newly installed program executable is routine.
	changesSystem := paths.IsSystemDir(file) || paths.InSystemTree(file) && p.value != "+x"
	unusual := p.drastic && !slices.Contains(usualFileModes, p.value)
	if p.recursive || changesSystem || unusual {
		a.outside("changes the owner or mode of", file)
	}
}
