package recognise

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// Why a command's output is left alone.
const (
	reasonUnknown     = "not a known test or build command"
	reasonWatcher     = "it is a watcher"
	reasonInteractive = "it is interactive"
	reasonListing     = "the output is a listing"
	reasonMachine     = "the output is in a machine format"
	reasonHelp        = "it prints help or a version"
	reasonReporter    = "it uses a reporter that is not known"
	reasonTarget      = "the make target is not a test, build or check"
	reasonScript      = "the script is not a test, build or check"
	reasonTask        = "the task is not a test, build or check"
)

// A refusal lists flags with which a command's output must pass untouched.
type refusal struct {
	reason string
	flags  []string
}

var commonRefusals = []refusal{
	{reasonHelp, []string{"-h", "--help", "--version"}},
	{reasonWatcher, []string{"--watch", "--watchAll", "--watch-all"}},
	{reasonMachine, []string{"--json"}},
}

// accept returns f, or else nil and a reason when one of args is in commonRefusals or in the given refusals.
func accept(f *family.Family, args []string, refusals []refusal) (*family.Family, string) {
	for _, arg := range args {
		flag, value, _ := strings.Cut(arg, "=")
		if !strings.HasPrefix(flag, "-") || value == "false" {
			continue
		}
		for _, table := range [][]refusal{commonRefusals, refusals} {
			if i := slices.IndexFunc(table, func(r refusal) bool { return slices.Contains(r.flags, flag) }); i >= 0 {
				return nil, table[i].reason
			}
		}
	}
	return f, ""
}

// reporters names the flags that choose a runner's output format, and the formats that its reader knows.
type reporters struct{ flags, known []string }

// acceptReporters is like accept, and also refuses a reporter that is not known.
func acceptReporters(f *family.Family, args []string, refusals []refusal, r reporters) (*family.Family, string) {
	for _, value := range flagValues(args, r.flags) {
		for name := range strings.SplitSeq(value, ",") {
			if slices.Contains(r.known, name) {
				continue
			}
			if strings.Contains(name, "json") || slices.Contains(machineFormats, name) {
				return nil, reasonMachine
			}
			return nil, reasonReporter
		}
	}
	return accept(f, args, refusals)
}

var machineFormats = []string{"j", "xml", "junit", "xunit", "tap", "tap-flat", "teamcity", "lcov", "html", "blob"}

func containsAny(args []string, flags ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
}

// flagValues returns the values given to any of flags, as "--flag value", "--flag=value" or "-fvalue".
func flagValues(args, flags []string) []string {
	var values []string
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		switch {
		case joined && slices.Contains(flags, flag):
			values = append(values, value)
		case slices.Contains(flags, arg) && i+1 < len(args):
			values = append(values, args[i+1])
		case len(arg) > 2 && slices.Contains(flags, arg[:2]):
			values = append(values, arg[2:])
		}
	}
	return values
}

// subcommand returns the first word that is neither a flag nor the value of one of valueFlags, and what follows it.
func subcommand(args, valueFlags []string) (word string, rest []string) {
	args = skipFlags(args, valueFlags)
	if len(args) == 0 {
		return "", nil
	}
	return args[0], args[1:]
}

// skipFlags returns args from the first word that is neither a flag nor the value of one of valueFlags.
func skipFlags(args, valueFlags []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains(valueFlags, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// operands returns every word that is neither a flag nor the value of one of valueFlags.
func operands(args, valueFlags []string) []string {
	var words []string
	for args = skipFlags(args, valueFlags); len(args) > 0; args = skipFlags(args[1:], valueFlags) {
		words = append(words, args[0])
	}
	return words
}

// unbundled respells bundled short flags, such as "-kn", one to a word. A letter of valueLetters ends a bundle, as
// the rest is its value.
func unbundled(args []string, valueLetters string) []string {
	var out []string
	for _, arg := range args {
		if len(arg) < 3 || arg[0] != '-' || arg[1] == '-' {
			out = append(out, arg)
			continue
		}
		for _, letter := range arg[1:] {
			out = append(out, "-"+string(letter))
			if strings.ContainsRune(valueLetters, letter) {
				break
			}
		}
	}
	return out
}
