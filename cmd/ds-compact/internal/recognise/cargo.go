package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

var cargoRefusals = []refusal{
	{reasonListing, []string{"--list", "--unit-graph", "--build-plan", "--explain"}},
	{reasonHelp, []string{"-V"}},
}

var cargoReporters = reporters{
	flags: []string{"--message-format", "--format"},
	known: []string{"human", "short", "pretty", "terse"},
}

func recogniseCargo(args []string) (*family.Family, string) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "+") })
	var f *family.Family
	switch sub, rest := subcommand(args, []string{"--color", "--config", "-Z", "-C"}); sub {
	case "test", "t":
		f = &family.CargoTest
	case "build", "b", "check", "c", "clippy":
		f = &family.CargoBuild
	case "nextest":
		if verb, _ := subcommand(rest, nil); verb != "run" && verb != "r" {
			return nil, reasonUnknown
		}
		f = &family.Nextest
	case "watch":
		return nil, reasonWatcher
	default:
		return nil, reasonUnknown
	}
	return acceptReporters(f, args, cargoRefusals, cargoReporters)
}
