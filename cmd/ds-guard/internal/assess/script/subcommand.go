package script

import (
	"slices"
	"strings"
)

// switches are options that take no value in the programs that have them, unless a program's own list says so.
var switches = []string{
	"-q", "--quiet", "--silent", "-v", "--verbose", "--debug", "-y", "--yes", "--force", "--paginate", "--bare",
	"--raw", "--tls", "--only-show-errors",
}

// maxGuesses bounds the words that are taken for the values of unknown options.
const maxGuesses = 40

// MayTakeValue reports whether the word after arg could be its value, for all that is known of options in general.
func MayTakeValue(arg Word) bool {
	name := strings.TrimLeft(arg.Text, "-")
	return name != "" && name != arg.Text && !strings.Contains(name, "=") && !strings.HasPrefix(name, "no-") && !slices.Contains(switches, arg.Text)
}

// Subcommand is like [LeadingOptions] for a program of which valued cannot list every option. The operands start at
// the first word that is known, if each word before it may be an option's value or may expand to options.
func Subcommand(args []Word, valued []string, known func(word string) bool) Options {
	plain := LeadingOptions(args, valued...)
	o := plain
	for guesses := 0; guesses < maxGuesses && len(o.Operands) > 0 && o.Dashes < 0; guesses++ {
		if known(o.Operand(0)) {
			return o
		}
		at := len(args) - len(o.Operands)
		open := at > 0 && MayTakeValue(args[at-1]) && len(o.Flags) > 0 && o.Flags[len(o.Flags)-1].Value.Text == ""
		if !open && !o.Operands[0].Adrift {
			break
		}
		next := LeadingOptions(o.After(1), valued...)
		o.Flags, o.Operands, o.Dashes = slices.Concat(o.Flags, next.Flags), next.Operands, next.Dashes
	}
	return plain
}

// OneOf returns a function that reports whether a word is one of the given ones.
func OneOf(words ...string) func(word string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}
