package recognise

import "downshift/cmd/ds-compact/internal/family"

var rspecRefusals = []refusal{
	{reasonListing, []string{"--dry-run", "--bisect", "--init"}},
	{reasonHelp, []string{"-v"}},
}

var rspecReporters = reporters{
	flags: []string{"-f", "--format"},
	known: []string{"p", "progress", "d", "doc", "documentation"},
}

func recogniseRSpec(args []string) (*family.Family, string) {
	return acceptReporters(&family.RSpec, args, rspecRefusals, rspecReporters)
}
