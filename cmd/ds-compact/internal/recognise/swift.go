package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

var swiftRefusals = []refusal{
	{reasonListing, []string{"-l", "--list-tests", "--show-bin-path", "--show-codecov-path", "--show-code-coverage-path"}},
	{reasonHelp, []string{"-help", "--help-hidden"}},
}

func recogniseSwift(args []string) (*family.Family, string) {
	if len(args) == 0 || args[0] != "build" && args[0] != "test" {
		return nil, reasonUnknown
	}
	if slices.Contains(args, "list") {
		return nil, reasonListing
	}
	return accept(&family.Swift, args, swiftRefusals)
}

var xcodeRefusals = []refusal{
	{reasonListing, []string{"-list", "-enumerate-tests", "-dry-run", "-n", "-find-executable", "-find-library"}},
	{reasonMachine, []string{"-json"}},
	{reasonHelp, []string{"-help", "-usage", "-version", "-license"}},
	{reasonTask, []string{
		"-exportArchive", "-exportNotarizedApp", "-exportLocalizations", "-importLocalizations", "-runFirstLaunch",
		"-downloadPlatform", "-downloadAllPlatforms", "-resolvePackageDependencies", "-create-xcframework",
	}},
}

// recogniseXcodebuild also accepts a command without an action, which builds.
func recogniseXcodebuild(args []string) (*family.Family, string) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-show") }) {
		return nil, reasonListing
	}
	if containsAny(args, "archive", "install", "installsrc") {
		return nil, reasonTask
	}
	return accept(&family.Xcodebuild, args, xcodeRefusals)
}
