package doctor

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/program"
	"downshift/pkg/tools"
)

// A registration is one hook of ours in one layer.
type registration struct {
	hookfile.Entry
	command hookline.Command
	layer   layer
}

// shown returns the line for a report, without the shell code that ds-setup has put around it.
func (r registration) shown() string {
	if _, _, hasCode := hookline.Branches(r.Command); hasCode && !r.command.Customised {
		return spell.Line(r.command)
	}
	return r.Command
}

// lines checks the shell code of the hooks in the files that ds-setup writes.
func (c *checker) lines() {
	for _, l := range c.layers {
		if l.setup != "" && !l.plugin {
			scope := hookfile.Scope{InProject: l.cloned, System: runtime.GOOS}
			c.CheckLines(l.path, l.hooks, scope, "Run: "+l.setup)
		}
	}
}

// fix puts the registration right.
func (r registration) fix() string {
	if r.layer.plugin {
		return "Put " + r.command.Tool().Binary() + " on PATH, or run: ds-setup"
	}
	if r.layer.setup == "" || r.command.Customised {
		return fmt.Sprintf("Remove the %s hook %q from %s. Then run: ds-setup", r.Event, r.shown(), r.layer.path)
	}
	return "Run: " + r.layer.setup
}

// findOurs collects our hooks. The plugin's come last, and only those count that do not stand back for another.
func (c *checker) findOurs() {
	for _, l := range c.layers {
		for _, e := range l.hooks {
			if l.plugin { // what comes before the variable only checks that the binary is there
				_, e.Command, _ = strings.Cut(strings.TrimSuffix(e.Command, "; exit 0"), claude.PluginVariable+"=1 ")
			}
			command, ours := hookfile.Parse(e.Command)
			if !ours || l.plugin && c.pluginStandsBack(e) {
				continue
			}
			c.ours = append(c.ours, registration{e, command, l})
			for tool, program := range spell.Programs(command) {
				c.programs[tool], c.Active[tool] = program, true
			}
		}
	}
}

func (c *checker) pluginStandsBack(e hookfile.Entry) bool {
	own := claude.HookOf(e.Command)
	own.Rank = claude.PluginRank
	lineup := hookline.Lineup{Hooks: []hookline.Hook{own}, AfterTool: e.Event == "PostToolUse"}
	for _, r := range c.ours {
		if !r.layer.plugin && r.Event == e.Event && claude.Matches(r.Matcher, matchedTool(e)) {
			lineup.Hooks = append(lineup.Hooks, claude.HookOf(r.Command))
		}
	}
	return !checkup.Acts(lineup, 0)
}

// matchedTool returns a tool for which a wanted hook must fire.
func matchedTool(e hookfile.Entry) string {
	first, _, _ := strings.Cut(e.Matcher, "|")
	return strings.Replace(first, "*", "Read", 1)
}

func (c *checker) registrations() {
	for _, want := range setup.Entries(c.programs) {
		wanted, _ := hookline.Parse(want.Command)
		tool, problems := wanted.Tool(), len(c.Findings)
		var found []registration
		for _, r := range c.ours {
			if r.Event == want.Event && claude.Matches(r.Matcher, matchedTool(want)) && slices.ContainsFunc(wanted.Chain, r.starts) {
				found = append(found, r)
			}
		}
		if found == nil {
			i := max(0, slices.IndexFunc(c.ours, func(r registration) bool { return r.command.Tool() == tool }))
			forTool := strings.TrimSuffix(" for "+matchedTool(want), " for ")
			c.Fail("Run: "+cmp.Or(c.ours[i].layer.setup, "ds-setup"), "%s has no %s hook%s", tool.Binary(), want.Event, forTool)
			continue
		}
		if found[0].command.Redirected {
			c.Fail(found[0].fix(), "the reply of %q is redirected, so the client never gets it", found[0].Command)
		}
		for _, r := range found[1:] {
			c.duplicate(found[0], r)
		}
		if len(c.Findings) == problems && len(found[0].command.Chain) != len(wanted.Chain) {
			c.Fail(found[0].fix(), "the %s hook %q leaves out a tool that is set up", want.Event, found[0].shown())
		}
	}
	for _, tool := range tools.All() {
		if tool.Default() && c.programs[tool] == "" && program.Find(tool, "") != "" {
			c.Warn("Run: ds-setup --with "+string(tool), "%s is installed but not set up", tool.Binary())
		}
	}
}

func (r registration) starts(program string) bool {
	tool, _ := tools.Of(program)
	return r.command.Tool() == tool
}

// isSharedTwinOf reports whether this is the line that ds-setup writes into a project for the same tools as another's.
func (r registration) isSharedTwinOf(other registration) bool {
	_, _, hasCode := hookline.Branches(r.Command)
	sameTool := func(a, b string) bool { return tools.BinaryName(a) == tools.BinaryName(b) }
	isShared := r.layer.cloned && r.layer.setup != "" && hasCode && !r.command.Customised
	return isShared && slices.EqualFunc(r.command.Chain, other.command.Chain, sameTool)
}

func (c *checker) duplicate(first, second registration) {
	inTwoFiles := first.layer.path != second.layer.path
	if inTwoFiles && first.Command == second.Command {
		return // the client runs equal commands once
	}
	if inTwoFiles && second.isSharedTwinOf(first) {
		if tool := second.command.Tool(); tool.Facts().Protector {
			c.Warn("Run: "+second.layer.setup+" --without "+string(tool),
				"%s runs twice for %s, from %s and %s", tool.Binary(), second.Event, first.layer.path, second.layer.path)
		}
		return // any other tool stands back
	}
	fix := second.fix()
	if inTwoFiles && second.layer.setup != "" && !second.command.Customised {
		fix = "Run: " + second.layer.setup + " --uninstall"
	}
	c.Fail(fix, "%s is registered twice for %s, in %s and %s",
		second.command.Tool().Binary(), second.Event, first.layer.path, second.layer.path)
}
