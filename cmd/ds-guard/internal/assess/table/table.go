// Package table matches a command against a table of rules, for programs that are judged by their subcommands and
// options alone. Start with [Lookup].
package table

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

// Row describes one use of some programs.
type Row struct {
	Programs []string
	// Words is a pattern for the subcommands, in order, such as "s3 cp|sync". In it "|" separates alternatives, "*" is a
	// wildcard, and "..." skips up to four words.
	Words string
	// Flags lists arguments of which one is needed, and Unless those that make the command harmless.
	Flags, Unless []string
	Harm          report.Harm
	// Rule is left out in a row that marks a use as routine, so that no later row catches it.
	Rule report.Rule
}

// Lookup returns the first row that matches a command. It reports false if there is none, or if that row finds no harm.
func Lookup(program string, args []script.Word, tables ...[]Row) (Row, bool) {
	for _, rows := range tables {
		for i := range rows {
			if row := &rows[i]; row.matches(program, args) {
				return *row, row.Rule.Code != "" && !HasFlag(args, row.Unless...) && !IsDryRun(args)
			}
		}
	}
	return Row{}, false
}

// Lists reports whether any row is about the program.
func Lists(program string, tables ...[]Row) bool {
	return slices.ContainsFunc(slices.Concat(tables...), func(row Row) bool { return slices.Contains(row.Programs, program) })
}

func (r *Row) matches(program string, args []script.Word) bool {
	if !slices.Contains(r.Programs, program) || !HasSubcommand(args, r.Words) {
		return false
	}
	if r.Flags != nil && !HasFlag(args, r.Flags...) {
		return false
	}
	// The value of an option must not pass for a routine subcommand.
	return r.Rule.Code != "" || HasSubcommand(withoutValues(args), r.Words)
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

// WithoutProse joins the arguments that could name a target. One with a space, such as a message, is left out.
func WithoutProse(args []script.Word) string {
	return script.Join(slices.DeleteFunc(slices.Clone(args), func(arg script.Word) bool { return strings.Contains(arg.Text, " ") }))
}

// HasSubcommand reports whether the arguments match a pattern like that of [Row.Words]. Which options take a value is
// not known, so a word that follows an option may be either its value or a subcommand, and an unknown word may be
// options.
func HasSubcommand(args []script.Word, words string) bool {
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
			if shell.Match(pattern, arg.Text) && HasSubcommand(args[i+1:], rest) {
				return true
			}
		}
		if !afterOption && !arg.UnknownStart {
			if skips == 0 {
				return false
			}
			skips--
		}
		afterOption = false
	}
	return false
}

// HasFlag reports whether any of the named options is given: alone, with a value, or as a letter in a cluster such as -rf.
func HasFlag(args []script.Word, names ...string) bool {
	return slices.ContainsFunc(args, func(arg script.Word) bool {
		name, value, _ := strings.Cut(arg.Text, "=")
		if slices.Contains(names, arg.Text) || slices.Contains(names, name) && value != "false" {
			return true
		}
		// A longer word with one dash, such as -destroy, is an option of its own.
		isCluster := len(name) >= 3 && len(name) <= 5 && name[0] == '-' && name[1] != '-'
		return isCluster && strings.ContainsFunc(name[1:], func(letter rune) bool { return slices.Contains(names, "-"+string(letter)) })
	})
}

var dryRunFlags = []string{
	"--dry-run", "--dryrun", "--dryRun", "-dry-run", "--what-if", "--pretend", "--noop", "--preview-only",
	"--generate-cli-skeleton", "--help", "-help",
}

// IsDryRun reports whether the arguments ask for a dry run or for help.
func IsDryRun(args []script.Word) bool {
	for i, arg := range args {
		name, value, _ := strings.Cut(arg.Text, "=")
		last := i == len(args)-1
		switch {
		case slices.Contains(dryRunFlags, name) && value != "none" && value != "false":
			return true
		case name == "-h" && last: // Elsewhere it often names a host.
			return true
		case name == "help" && (i == 0 || last):
			return true
		}
	}
	return false
}
