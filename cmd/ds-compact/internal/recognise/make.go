package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/match"
)

// cmakeOtherTargets are refused. Any other CMake target is nearly always a program or library, whatever its name.
var cmakeOtherTargets = []string{
	"help", "install", "install/strip", "uninstall", "deploy", "publish", "run", "serve", "watch", "edit_cache",
}

func recogniseCMake(args []string) (*family.Family, string) {
	if len(args) == 0 || args[0] != "--build" {
		return nil, reasonUnknown
	}
	var native []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, native = args[:i], args[i+1:]
	}
	if f, reason := accept(&family.CMakeBuild, native, makeRefusals); f == nil {
		return nil, reason
	}
	for _, arg := range slices.Concat(args[min(2, len(args)):], native) {
		name := strings.TrimPrefix(arg, "--target=")
		if slices.Contains(cmakeOtherTargets, name) {
			return nil, reasonTask
		}
	}
	return accept(&family.CMakeBuild, args, nil)
}

var ctestRefusals = []refusal{
	{reasonListing, []string{"-N", "--show-only", "--print-labels", "--list-presets"}},
	{reasonHelp, []string{"-H", "-help", "-version", "--help-full"}},
	{reasonUnknown, []string{"-S", "--script", "-D", "--dashboard", "--build-and-test"}},
}

func recogniseCTest(args []string) (*family.Family, string) {
	return accept(&family.CTest, args, ctestRefusals)
}

var makeRefusals = []refusal{
	{reasonListing, []string{
		"-n", "--just-print", "--dry-run", "--recon", "-p", "--print-data-base", "-q", "--question", "-d", "--debug",
		"--trace", "--print-targets", "-t", "--touch",
	}},
	{reasonHelp, []string{"-v"}},
}

var makeValueFlags = []string{
	"-C", "--directory", "-f", "--file", "--makefile", "-I", "--include-dir", "-o", "--old-file", "-W", "--what-if",
	"-E", "--eval",
}

func recogniseMake(args []string) (*family.Family, string) {
	if f, reason := accept(&family.MakeBuild, unbundled(args, "CfIoWEjlO"), makeRefusals); f == nil {
		return nil, reason
	}
	targets := slices.DeleteFunc(operands(args, makeValueFlags), func(word string) bool {
		_, rest, isNumber := match.CutNumber(word) // the optional value of -j or -l
		return isNumber && rest == "" || strings.Contains(word, "=")
	})
	if reason := judgeTargets(targets, reasonTarget); reason != "" {
		return nil, reason
	}
	return &family.MakeBuild, ""
}
