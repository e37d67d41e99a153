package hookfile

import (
	"slices"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

func TestEntries(t *testing.T) {
	all := Triggers{
		needs.BeforeSpawn:    {{"Before", "Agent", 10}, {"Model", "", 0}},
		needs.BeforeChange:   {{"Before", "Edit", 10}},
		needs.CommandResults: {{"After", "Bash", 10}},
		needs.LongResults:    {{"After", "Bash|Read", 10}},
		needs.AllResults:     {{"After", "*", 10}},
	}
	const hook = " hook --harness acme"
	for name, c := range map[string]struct {
		triggers Triggers
		programs tools.Programs
		want     []Entry
	}{
		"no tool": {triggers: all},
		"two events for one moment, and none for the others": {
			all, tools.Programs{tools.Route: "/my tools/ds-route"},
			[]Entry{{"Before", "Agent", "'/my tools/ds-route'" + hook, 10}, {"Model", "", "'/my tools/ds-route'" + hook, 0}},
		},
		"a slow tool":    {all, tools.Programs{tools.Guard: "ds-guard"}, []Entry{{"Before", "Edit", "ds-guard" + hook, 30}}},
		"a chain of one": {all, tools.Programs{tools.Compact: "ds-compact"}, []Entry{{"After", "Bash", "ds-compact" + hook, 10}}},
		"the last tool needs the most results": {
			all, tools.Programs{tools.Compact: "ds-compact", tools.Stash: "ds-stash"},
			[]Entry{{"After", "Bash|Read", "ds-compact" + hook + " --then ds-stash", 20}},
		},
		"the first tool needs the most results": {
			all, tools.Programs{tools.Compact: "ds-compact", tools.Stash: "ds-stash", tools.Redact: "ds-redact"},
			[]Entry{{"After", "*", "ds-redact" + hook + " --then ds-compact --then ds-stash", 30}},
		},
		"a client without the results that one tool needs": {
			Triggers{needs.AllResults: all[needs.AllResults]}, tools.Programs{tools.Compact: "ds-compact", tools.Redact: "ds-redact"},
			[]Entry{{"After", "*", "ds-redact" + hook, 10}},
		},
	} {
		if got := c.triggers.Entries(c.programs, LineFor("acme")); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %v\nwant %v", name, got, c.want)
		}
	}
}

func TestToolsFor(t *testing.T) {
	for _, c := range []struct {
		can  hook.Capabilities
		want []tools.Tool
	}{
		{hook.Capabilities{}, nil},
		{hook.Capabilities{Route: true, Block: true}, []tools.Tool{tools.Route, tools.Guard}},
		{hook.Capabilities{Ping: true}, []tools.Tool{tools.Cache}},
		{hook.Capabilities{Wrap: true}, []tools.Tool{tools.Compact}},
		{hook.Capabilities{Replace: true}, []tools.Tool{tools.Compact, tools.Stash}},
		{hook.Capabilities{HideResults: true}, []tools.Tool{tools.Redact}},
	} {
		if got := ToolsFor(c.can); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.can, got, c.want)
		}
	}
}
