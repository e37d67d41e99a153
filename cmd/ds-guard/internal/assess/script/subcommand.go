package script

import (
	"slices"
	"strings"
)

// valuelessOptions take no value in the programs that have them, unless a program's own list of options says so.
var valuelessOptions = []string{
	"-q", "--quiet", "--silent", "-v", "--verbose", "--debug", "-y", "--yes", "--force", "--paginate", "--bare",
	"--raw", "--tls", "--only-show-errors",
}

// maxGuesses bounds the words that are taken for the values of unknown options.
const maxGuesses = 40

// MayTakeValue reports whether arg is an option whose value could be the next word, whatever the program is.
func MayTakeValue(arg Word) bool {
	name := strings.TrimLeft(arg.Text, "-")
	if name == "" || name == arg.Text {
		return false
	}
	return !strings.Contains(name, "=") && !strings.HasPrefix(name, "no-") && !slices.Contains(valuelessOptions, arg.Text)
}

// Subcommand is like [LeadingOptions], for a program that has more options with a value than valued lists. It looks
// for a known subcommand behind each word that may be such a value, or that may expand to options: the operands of
// "--timeout 5s delete" start at "delete". If it finds none, it returns what LeadingOptions does.
func Subcommand(args []Word, valued []string, known func(word string) bool) Options {
	withoutGuesses := LeadingOptions(args, valued...)
	o := withoutGuesses
	for guesses := 0; guesses < maxGuesses && len(o.Operands) > 0 && o.Dashes < 0; guesses++ {
		if known(o.Operand(0)) {
			return o
		}
		at := len(args) - len(o.Operands)
		lastFlagIsBare := len(o.Flags) > 0 && o.Flags[len(o.Flags)-1].Value.Text == ""
		mayBeValue := at > 0 && MayTakeValue(args[at-1]) && lastFlagIsBare
		if !mayBeValue && !o.Operands[0].UnknownStart {
			break
		}
		o = o.followedBy(LeadingOptions(o.After(1), valued...))
	}
	return withoutGuesses
}

// followedBy returns next, with the flags of o in front of its own.
func (o Options) followedBy(next Options) Options {
	next.Flags = slices.Concat(o.Flags, next.Flags)
	return next
}

// OneOf returns a function that reports whether a word is one of the given ones.
func OneOf(words ...string) func(word string) bool {
	return func(word string) bool { return slices.Contains(words, word) }
}
