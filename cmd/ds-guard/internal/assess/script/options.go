package script

import (
	"slices"
	"strings"
)

// Options holds a command's arguments, sorted the way getopt would sort them.
type Options struct {
	Flags    []Flag
	Operands []Word
	// Dashes is how many operands came before "--", or -1 when there is no "--".
	Dashes int
}

// Flag is one option, named with its dashes.
type Flag struct {
	Name  string
	Value Word
}

// ParseOptions sorts arguments into options and operands. The options named in valued take a value.
func ParseOptions(args []Word, valued ...string) Options { return parseOptions(args, valued, false) }

// LeadingOptions is like [ParseOptions], but everything from the first operand on is an operand.
func LeadingOptions(args []Word, valued ...string) Options { return parseOptions(args, valued, true) }

func parseOptions(args []Word, valued []string, leading bool) Options {
	o := Options{Dashes: -1}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		// add records an option. Its value is attached, as in -n5, or is the next argument.
		add := func(name, value string, attached bool) {
			flag := Flag{Name: name}
			switch {
			case attached:
				flag.Value = Word{Text: value}
				if arg.Unknown {
					flag.Value = unknown(value, nil)
				}
			case slices.Contains(valued, name) && i+1 < len(args):
				i++
				flag.Value = args[i]
			}
			o.Flags = append(o.Flags, flag)
		}
		switch {
		case arg.Text == "--":
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case len(arg.Text) < 2 || arg.Text[0] != '-':
			if leading {
				o.Operands = args[i:]
				return o
			}
			o.Operands = append(o.Operands, arg)
		case arg.Text[1] == '-' || slices.Contains(valued, arg.Text):
			add(strings.Cut(arg.Text, "="))
		default:
			// This is a cluster of short options, such as -rf. One that takes a value ends it.
			for at := 1; at < min(len(arg.Text), maxCluster); at++ {
				name, rest := "-"+arg.Text[at:at+1], arg.Text[at+1:]
				if rest != "" && (rest[0] == '=' || slices.Contains(valued, name)) {
					add(name, strings.TrimPrefix(rest, "="), true)
					break
				}
				add(name, "", false)
			}
		}
	}
	return o
}

// maxCluster is more letters than any real cluster of short options has.
const maxCluster = 24

// Has reports whether any of the named options is given.
func (o Options) Has(names ...string) bool {
	_, ok := o.Value(names...)
	return ok
}

// Value returns the value of the named option that is given last.
func (o Options) Value(names ...string) (Word, bool) {
	for i := len(o.Flags) - 1; i >= 0; i-- {
		if slices.Contains(names, o.Flags[i].Name) {
			return o.Flags[i].Value, true
		}
	}
	return Word{}, false
}

// Values returns the values of all the named options, in order.
func (o Options) Values(names ...string) []Word {
	var values []Word
	for _, flag := range o.Flags {
		if slices.Contains(names, flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Operand returns the text of an operand, or "" when there are fewer.
func (o Options) Operand(i int) string {
	if i < len(o.Operands) {
		return o.Operands[i].Text
	}
	return ""
}

// After returns the operands that follow the first n.
func (o Options) After(n int) []Word { return o.Operands[min(n, len(o.Operands)):] }
