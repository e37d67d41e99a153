package family

import "strings"

var dotnet = Family{Name: "dotnet", newReader: func() Reader { return &dotnetReader{} }}

var dotnetRefusals = []refusal{
	{reasonInteractive, []string{"--interactive"}},
	{reasonListing, []string{"-t", "--list-tests"}},
	{reasonHelp, []string{"-?"}},
}

func recogniseDotnet(args []string) (*Family, string) {
	switch sub, _ := subcommand(args, nil); sub {
	case "watch":
		return nil, reasonWatcher
	case "build", "test":
		for _, arg := range args {
			if hasAnyPrefix(strings.ToLower(strings.TrimLeft(arg, "-/")), "getproperty:", "getitem:", "gettargetresult:") {
				return nil, reasonMachine
			}
		}
		return accept(&dotnet, args, dotnetRefusals)
	}
	return nil, reasonUnknown
}

// dotnetReader reads the restore and build steps of the .NET SDK, which indents them by two spaces. It stops at the
// first line at the margin that is not a compiler's warning, so all that a test run prints is kept.
type dotnetReader struct{ done bool }

func (r *dotnetReader) Idle() bool { return false }

func (r *dotnetReader) Read(line string, _ Held) Verdict {
	if r.done || line == "" {
		return Keep
	}
	indent, text := indented(line)
	if indent == 0 {
		r.done = !strings.Contains(line, ": warning ") && !strings.HasPrefix(line, "MSBuild version ")
	}
	if indent == 2 && isDotnetStep(text) {
		return Drop
	}
	return Keep
}

func isDotnetStep(text string) bool {
	restored := strings.HasPrefix(text, "Restored ") && strings.Contains(text, "proj (in ")
	built := strings.HasPrefix(text[len(firstWord(text)):], " -> ") && hasAnySuffix(text, ".dll", ".exe")
	return restored || built || text == "Determining projects to restore..." || text == "All projects are up-to-date for restore."
}
