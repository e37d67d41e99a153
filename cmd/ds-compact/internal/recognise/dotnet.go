package recognise

import (
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/match"
)

var dotnetRefusals = []refusal{
	{reasonInteractive, []string{"--interactive"}},
	{reasonListing, []string{"-t", "--list-tests"}},
	{reasonHelp, []string{"-?"}},
}

func recogniseDotnet(args []string) (*family.Family, string) {
	switch sub, _ := subcommand(args, nil); sub {
	case "watch":
		return nil, reasonWatcher
	case "build", "test":
		for _, arg := range args {
			if match.HasAnyPrefix(strings.ToLower(strings.TrimLeft(arg, "-/")), "getproperty:", "getitem:", "gettargetresult:") {
				return nil, reasonMachine
			}
		}
		return accept(&family.Dotnet, args, dotnetRefusals)
	}
	return nil, reasonUnknown
}
