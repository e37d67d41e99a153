package checkup

import (
	"maps"
	"strings"

	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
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

// CheckIdleTools finds the tools that are only in a chain which leaves each result to another of the client's hooks.
func (x *Exam) CheckIdleTools(harness string, lineup hookline.Lineup) {
	registered, acting := tools.Programs{}, tools.Programs{}
	for i, h := range lineup.Hooks {
		if command, ours := hookline.Parse(h.Line); ours && command.Tool().InChain() {
			maps.Copy(registered, spell.Programs(command))
			if Acts(lineup, i) {
				maps.Copy(acting, spell.Programs(command))
			}
		}
	}
	var all []string
	for _, tool := range tools.Chain() {
		if registered[tool] != "" {
			all = append(all, string(tool))
		}
	}
	for _, tool := range all {
		if acting[tools.Tool(tool)] == "" {
			x.Warn("Run: ds-setup --harness "+harness+" --with "+strings.Join(all, ","),
				"ds-%s sees no result here: your settings and the project's have different tools, and only one set can change a result", tool)
		}
	}
}

// Acts reports whether the hook at an index is one of ours and does not leave the event to a duplicate.
func Acts(l hookline.Lineup, index int) bool {
	command, ours := hookline.Parse(l.Hooks[index].Line)
	if !ours {
		return false
	}
	l.OwnRank = l.Hooks[index].Rank
	self := hookline.Self{Binary: command.Tool().Binary(), Protector: command.Tool().Facts().Protector, Args: spell.Args(command)}
	return !self.StandsBack(l)
}
