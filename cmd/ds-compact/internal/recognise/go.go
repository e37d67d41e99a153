package recognise

import (
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

var goRefusals = []refusal{
	{reasonMachine, []string{"-json", "-test.json"}},
	{reasonListing, []string{"-list", "-test.list", "-n", "-x"}},
	{reasonHelp, []string{"-help"}},
}

func recogniseGo(args []string) (*family.Family, string) {
	switch sub, _ := subcommand(args, []string{"-C"}); sub {
	case "test":
		args = singleDashed(args)
		if containsAny(args, "-v", "-v=true", "-test.v", "-test.v=true") {
			return accept(&family.GoTestVerbose, args, goRefusals)
		}
		return accept(&family.GoTest, args, goRefusals)
	case "build", "vet":
		return accept(&family.GoBuild, singleDashed(args), goRefusals)
	}
	return nil, reasonUnknown
}

// singleDashed respells --flag as -flag, which is the same to Go's flag package.
func singleDashed(args []string) []string {
	out := make([]string, len(args))
	for i, arg := range args {
		if strings.HasPrefix(arg, "--") {
			arg = arg[1:]
		}
		out[i] = arg
	}
	return out
}
