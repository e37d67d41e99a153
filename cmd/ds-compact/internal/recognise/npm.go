package recognise

import (
	"slices"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/match"
)

// scriptRefusals are the flags, of any runner that a script may hide, that call for the output as it is.
var scriptRefusals = []refusal{
	{reasonInteractive, []string{"--ui", "--inspect", "--inspect-brk", "--debug", "--pdb"}},
	{reasonListing, []string{"--listTests", "--showConfig", "--list", "--dry-run"}},
}

var scriptReporters = reporters{
	flags: []string{"--reporter", "--reporters", "--test-reporter"},
	known: []string{"default", "verbose", "tree", "basic", "dot", "spec", "list", "line"},
}

var foreachFlags = []string{"--from", "--include", "--exclude", "-j", "--jobs", "-F", "--filter"}

// recogniseBun differs from npm in that it runs a file as readily as a script, and "bun build" prints a bundle.
func recogniseBun(args []string) (*family.Family, string) {
	switch sub, _ := subcommand(args, packageFlags); sub {
	case "build":
		return nil, reasonUnknown
	case "test":
		return accept(&family.BunTest, args, bunRefusals)
	}
	if slices.ContainsFunc(operands(args, packageFlags), match.IsScriptPath) {
		return nil, reasonScript
	}
	return recogniseNpm(args)
}

// recogniseNpm judges npm, pnpm, yarn and bun by the name of the script.
func recogniseNpm(args []string) (*family.Family, string) {
	script, rest := subcommand(args, packageFlags)
	if script == "workspace" && len(rest) > 0 {
		script, rest = subcommand(rest[1:], packageFlags)
	}
	if script == "workspaces" || script == "recursive" { // as in "yarn workspaces foreach -A run test"
		script, rest = subcommand(withoutVerb(rest, "foreach"), foreachFlags)
	}
	switch script {
	case "run", "run-script":
		script, rest = subcommand(rest, packageFlags)
		if script == "" {
			return nil, reasonListing
		}
	case "t", "tst":
		script = "test"
	case "", "ci":
		return nil, reasonUnknown
	}
	if reason := judgeTargets([]string{script}, reasonScript); reason != "" {
		return nil, reason
	}
	// Before "--", -w names a workspace of npm. After it, it is the watch flag of Vitest, Mocha and tsc.
	if i := slices.Index(rest, "--"); i >= 0 && slices.Contains(rest[i:], "-w") || endsInWatchFlag(rest) {
		return nil, reasonWatcher
	}
	return acceptReporters(&family.NpmScript, args, scriptRefusals, scriptReporters)
}

// endsInWatchFlag reports whether the last argument is -w, which then names no workspace. Yarn, pnpm and just pass it on.
func endsInWatchFlag(args []string) bool { return len(args) > 0 && args[len(args)-1] == "-w" }
