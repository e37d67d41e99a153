package checkup

import (
	"strings"

	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/hookfile"
)

// CheckLines warns of the hooks in a file that lack the shell code which ds-setup writes around them. It says nothing
// of a line that the user has made their own.
func (x *Exam) CheckLines(path string, hooks []hookfile.Entry, scope hookfile.Scope, fix string) {
	warned := map[string]bool{}
	for _, e := range hooks {
		command, ours := hookfile.Parse(strings.TrimSuffix(e.Command, "; exit 0"))
		if !ours || hasShellCode(e) || command.Customised {
			continue
		}
		tool := command.Tool()
		writtenByHand := strings.HasPrefix(command.Chain[0], "$")
		if writtenByHand || warned[tool.Binary()] {
			continue
		}
		warned[tool.Binary()] = true
		if scope.InProject {
			x.Warn(fix, "%s starts %s by a line that fails for a teammate who lacks it", path, tool.Binary())
		} else if tool.Facts().Protector && scope.System != "windows" {
			x.Warn(fix, "%s starts %s by a line that lets calls run unchecked when it is not found or crashes", path, tool.Binary())
		}
	}
}

func hasShellCode(e hookfile.Entry) bool {
	_, _, has := hookline.Branches(e.Command)
	return has
}

// Acts reports whether the hook at an index is one of ours and does not stand back.
func Acts(l hookline.Lineup, index int) bool {
	command, ours := hookline.Parse(l.Hooks[index].Line)
	if !ours {
		return false
	}
	l.OwnRank = l.Hooks[index].Rank
	self := hookline.Self{Binary: command.Tool().Binary(), Protector: command.Tool().Facts().Protector, Args: spell.Args(command)}
	return !self.StandsBack(l)
}
