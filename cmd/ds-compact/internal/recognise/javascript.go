package recognise

import (
	"slices"

	"downshift/cmd/ds-compact/internal/family"
)

var bunRefusals = []refusal{
	{reasonWatcher, []string{"--hot"}},
	{reasonInteractive, []string{"--inspect", "--inspect-brk", "--inspect-wait"}},
}

var jestRefusals = []refusal{
	{reasonListing, []string{"--listTests", "--list-tests", "--showConfig", "--show-config", "--debug", "--collectTests"}},
	{reasonInteractive, []string{"--init"}},
	{reasonHelp, []string{"-v"}},
}

var jestReporters = reporters{
	flags: []string{"--reporters"},
	known: []string{"default", "summary", "jest-junit"},
}

func recogniseJest(args []string) (*family.Family, string) {
	return acceptReporters(&family.Jest, args, jestRefusals, jestReporters)
}

var mochaRefusals = []refusal{
	{reasonWatcher, []string{"-w"}},
	{reasonInteractive, []string{"--inspect", "--inspect-brk"}},
	{reasonListing, []string{"--dry-run", "--list-reporters", "--list-interfaces"}},
	{reasonHelp, []string{"-V"}},
}

var mochaReporters = reporters{
	flags: []string{"-R", "--reporter"},
	known: []string{"spec"},
}

func recogniseMocha(args []string) (*family.Family, string) {
	if len(args) > 0 && slices.Contains([]string{"init", "inspect"}, args[0]) {
		return nil, reasonUnknown
	}
	return acceptReporters(&family.Mocha, args, mochaRefusals, mochaReporters)
}

var nodeRefusals = []refusal{
	{reasonWatcher, []string{"--watch-path"}},
	{reasonInteractive, []string{"--inspect", "--inspect-brk", "--inspect-wait", "-i", "--interactive"}},
	{reasonHelp, []string{"-v"}},
}

var nodeReporters = reporters{
	flags: []string{"--test-reporter"},
	known: []string{"spec"},
}

var nodeValueFlags = []string{
	"-r", "--require", "--import", "--loader", "--env-file", "--test-reporter", "--test-name-pattern", "-C",
	"--conditions",
}

func recogniseNode(args []string) (*family.Family, string) {
	// After the name of a script, --test is the script's own.
	if !slices.Contains(args[:len(args)-len(skipFlags(args, nodeValueFlags))], "--test") {
		return nil, reasonUnknown
	}
	// Node 20 prints TAP into any pipe, but whoever asks for it by name wants the format.
	return acceptReporters(&family.NodeTest, args, nodeRefusals, nodeReporters)
}

var playwrightRefusals = []refusal{
	{reasonInteractive, []string{"--ui", "--ui-host", "--ui-port", "--debug"}},
	{reasonListing, []string{"--list"}},
}

var playwrightReporters = reporters{
	flags: []string{"--reporter"},
	known: []string{"list", "line", "dot"},
}

func recognisePlaywright(args []string) (*family.Family, string) {
	if sub, _ := subcommand(args, nil); sub != "test" {
		return nil, reasonUnknown
	}
	return acceptReporters(&family.Playwright, args, playwrightRefusals, playwrightReporters)
}

var vitestRefusals = []refusal{
	{reasonWatcher, []string{"-w", "--standalone"}},
	{reasonInteractive, []string{"--ui", "--inspect", "--inspect-brk", "--inspectBrk"}},
	{reasonListing, []string{"--listTags", "--list-tags"}},
	{reasonHelp, []string{"-v"}},
}

var vitestReporters = reporters{
	flags: []string{"--reporter"},
	known: []string{"default", "verbose", "tree", "basic", "dot", "agent"},
}

func recogniseVitest(args []string) (*family.Family, string) {
	sub, _ := subcommand(args, []string{"-c", "--config", "-r", "--root", "--dir", "--project", "--reporter"})
	switch sub {
	case "list", "bench":
		return nil, reasonListing
	case "init":
		return nil, reasonInteractive
	}
	f, reason := acceptReporters(&family.Vitest, args, vitestRefusals, vitestReporters)
	once := sub == "run" || containsAny(args, "--run", "--no-watch", "--watch=false")
	// Unless told to run once, Vitest watches whenever its stdin is a terminal.
	if f != nil && (!once || sub == "watch" || sub == "dev") {
		return nil, reasonWatcher
	}
	return f, reason
}

var webRefusals = []refusal{
	{reasonWatcher, []string{"-w"}},
	{reasonHelp, []string{"-v"}},
}

// recogniseWeb judges next, vite and astro, whose other subcommands are mostly servers.
func recogniseWeb(args []string) (*family.Family, string) {
	if len(args) == 0 || args[0] != "build" {
		return nil, reasonUnknown
	}
	return recogniseTsup(args)
}

func recogniseTsup(args []string) (*family.Family, string) {
	return accept(&family.WebBuild, args, webRefusals)
}
