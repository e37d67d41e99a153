package recognise

import (
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

var pytestRefusals = []refusal{
	{reasonWatcher, []string{"-f", "--looponfail"}},
	{reasonInteractive, []string{"--pdb", "--trace", "--pdbcls"}},
	{reasonListing, []string{
		"--collect-only", "--collectonly", "--co", "--fixtures", "--funcargs", "--fixtures-per-test", "--markers",
		"--setup-plan", "--setup-only", "--setup-show", "--cache-show",
	}},
	{reasonMachine, []string{"--tap", "--tap-stream", "--teamcity"}},
	{reasonHelp, []string{"-V"}},
}

func recognisePytest(args []string) (*family.Family, string) {
	for _, path := range flagValues(args, []string{"--junitxml", "--junit-xml", "--report-log", "--json-report-file"}) {
		if path == "-" || strings.HasPrefix(path, "/dev/std") {
			return nil, reasonMachine
		}
	}
	return accept(&family.Pytest, unbundled(args, "kmprcoWn"), pytestRefusals)
}

func recogniseUnittest(args []string) (*family.Family, string) {
	return accept(&family.Unittest, args, nil)
}
