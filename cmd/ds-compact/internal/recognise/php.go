package recognise

import (
	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/match"
)

var phpunitRefusals = []refusal{
	{reasonListing, []string{
		"--list-tests", "--list-tests-xml", "--list-test-files", "--list-groups", "--list-suites", "--debug",
	}},
	{reasonMachine, []string{"--teamcity"}},
	{reasonInteractive, []string{"--generate-configuration"}},
	{reasonReporter, []string{"--printer"}},
	{reasonHelp, []string{"--check-version", "--atleast-version"}},
}

func recognisePHPUnit(args []string) (*family.Family, string) {
	for _, arg := range args {
		if match.HasAnySuffix(arg, "php://stdout", "php://output", "/dev/stdout") {
			return nil, reasonMachine
		}
	}
	return accept(&family.PHPUnit, args, phpunitRefusals)
}
