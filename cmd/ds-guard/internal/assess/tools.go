package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

// list keeps the rows of a table short.
type list = []string

// toolRule describes a harmful use of programs that take subcommands. The first rule that matches decides.
type toolRule struct {
	programs list
	// words are the subcommands in order. Each is patterns joined by "|", and "..." skips up to four words.
	words string
	// flags lists options of which one is needed, and unless those that make the command harmless.
	flags, unless list
	harm          harm
	// A rule without a code makes the command routine.
	rule rule
}

func (a *assessor) tool(c *script.Command, name string) {
	for _, rules := range [][]toolRule{containerRules, infrastructureRules, cloudRules, migrationRules, publishingRules, systemRules} {
		if a.applyRules(c, name, c.Args, rules) {
			return
		}
	}
}

// applyRules applies the first rule that matches, and reports whether one did.
func (a *assessor) applyRules(c *script.Command, name string, args []script.Word, rules []toolRule) bool {
	for i := range rules {
		r := &rules[i]
		if !slices.Contains(r.programs, name) || !hasSubcommand(args, r.words) || r.flags != nil && !hasFlag(args, r.flags...) {
			continue
		}
		// The value of an option must not pass for a harmless subcommand.
		if r.rule.code == "" && !hasSubcommand(withoutValues(args), r.words) {
			continue
		}
		if r.rule.code != "" && !hasFlag(args, r.unless...) && !isDryRun(args) {
			a.weigh(c, r.harm, r.rule, append(a.ambient(c, name), withoutProse(args))...)
		}
		return true
	}
	return false
}

// withoutValues returns the arguments that cannot be the value of an option.
func withoutValues(args []script.Word) []script.Word {
	var rest []script.Word
	for i, arg := range args {
		if i == 0 || !script.MayTakeValue(args[i-1]) {
			rest = append(rest, arg)
		}
	}
	return rest
}

// withoutProse joins the arguments that could name a target.
func withoutProse(args []script.Word) string {
	return script.Join(slices.DeleteFunc(slices.Clone(args), func(arg script.Word) bool { return strings.Contains(arg.Text, " ") }))
}

// hasSubcommand reports whether the words appear in order. Which options take a value is not known, so a word that
// follows an option may be either its value or a subcommand, and one that cannot be known may be options.
func hasSubcommand(args []script.Word, words string) bool {
	if words == "" {
		return true
	}
	word, rest, _ := strings.Cut(words, " ")
	skips := 0
	if word == "..." {
		word, rest, _ = strings.Cut(rest, " ")
		skips = 4
	}
	afterOption := false
	for i, arg := range args[:min(len(args), 40)] {
		// "+NAME" picks a toolchain, as in "cargo +stable".
		if i == 0 && strings.HasPrefix(arg.Text, "+") {
			continue
		}
		if strings.HasPrefix(arg.Text, "-") {
			afterOption = !strings.Contains(arg.Text, "=")
			continue
		}
		for pattern := range strings.SplitSeq(word, "|") {
			if shell.Match(pattern, arg.Text) && hasSubcommand(args[i+1:], rest) {
				return true
			}
		}
		if !afterOption && !arg.UnknownStart {
			if skips--; skips < 0 {
				return false
			}
		}
		afterOption = false
	}
	return false
}

// hasFlag reports whether an option in the list is given: alone, with a value, or as a letter in a cluster.
func hasFlag(args []script.Word, names ...string) bool {
	return slices.ContainsFunc(args, func(arg script.Word) bool {
		name, value, _ := strings.Cut(arg.Text, "=")
		if slices.Contains(names, arg.Text) || slices.Contains(names, name) && value != "false" {
			return true
		}
		if len(name) < 3 || len(name) > 5 || name[0] != '-' || name[1] == '-' {
			return false
		}
		return strings.ContainsFunc(name[1:], func(letter rune) bool { return slices.Contains(names, "-"+string(letter)) })
	})
}

var dryRunFlags = []string{
	"--dry-run", "--dryrun", "--dryRun", "-dry-run", "--what-if", "--pretend", "--noop", "--preview-only",
	"--generate-cli-skeleton", "--help", "-help",
}

func isDryRun(args []script.Word) bool {
	for i, arg := range args {
		name, value, _ := strings.Cut(arg.Text, "=")
		last := i == len(args)-1
		if slices.Contains(dryRunFlags, name) && !slices.Contains([]string{"none", "false"}, value) || last && name == "-h" || (last || i == 0) && name == "help" {
			return true
		}
	}
	return false
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return shell.Match(pattern, text) })
}
