package script

import (
	"strings"
	"testing"
)

// argumentsOf splits text at spaces. A word that starts with "$" is unknown.
func argumentsOf(text string) []Word {
	var args []Word
	for field := range strings.FieldsSeq(text) {
		if strings.HasPrefix(field, "$") {
			args = append(args, unknown(field, nil))
		} else {
			args = append(args, Word{Text: field})
		}
	}
	return args
}

// showOptions shows the flags, and then the operands in brackets.
func showOptions(o Options) string {
	shown := ""
	for _, flag := range o.Flags {
		shown += strings.TrimSuffix(flag.Name+"="+flag.Value.Text, "=") + " "
	}
	return shown + "[" + Join(o.Operands) + "]"
}

func TestParseOptions(t *testing.T) {
	for _, c := range []struct {
		args, want string
		dashes     int
	}{
		{"", "[]", -1},
		{"a -rf - b", "-r -f [a - b]", -1},
		{"-n 5 a", "-n=5 [a]", -1},
		{"-n5 -rn6 -rn 7", "-n=5 -r -n=6 -r -n=7 []", -1},
		{"-x=5", "-x=5 []", -1},
		{"--name a --other=b --other c", "--name=a --other=b --other [c]", -1},
		{"-cmd a", "-cmd=a []", -1},
		{"a -n", "-n [a]", -1},
		{"a -r -- -f b", "-r [a -f b]", 1},
	} {
		o := ParseOptions(argumentsOf(c.args), "-n", "--name", "-cmd")
		if got := showOptions(o); got != c.want || o.Dashes != c.dashes {
			t.Errorf("%q: got %s with dashes at %d, want %s and %d", c.args, got, o.Dashes, c.want, c.dashes)
		}
	}
}

func TestLeadingOptionsEndAtTheFirstOperand(t *testing.T) {
	if got := showOptions(LeadingOptions(argumentsOf("-n 5 a -r -- b"), "-n")); got != "-n=5 [a -r -- b]" {
		t.Errorf("got %s", got)
	}
}

func TestAnAttachedValueStaysUnknown(t *testing.T) {
	value, _ := ParseOptions([]Word{{Text: "--dir=$x", Pattern: "--dir=*", Unknown: true}}).Value("--dir")
	if value != unknown("$x", nil) {
		t.Errorf("got %+v", value)
	}
}

func TestAskingOptions(t *testing.T) {
	o := ParseOptions(argumentsOf("-n 1 a --name 2 b -r"), "-n", "--name")
	if !o.Has("-x", "-r") || o.Has("-x") || o.Has() {
		t.Errorf("Has is wrong for %s", showOptions(o))
	}
	if last, ok := o.Value("-n", "--name"); last.Text != "2" || !ok {
		t.Errorf("the last value is %q, %v", last.Text, ok)
	}
	if all := Join(o.Values("-n", "--name")); all != "1 2" {
		t.Errorf("the values are %q", all)
	}
	if o.Operand(1) != "b" || o.Operand(2) != "" || Join(o.After(1)) != "b" || len(o.After(3)) != 0 {
		t.Errorf("Operand or After is wrong for %s", showOptions(o))
	}
}

func TestSubcommand(t *testing.T) {
	for _, c := range []lineCase{
		{"delete a", "[delete a]"},
		{"-n delete get", "-n=delete [get]"},
		{"--timeout 5s delete a", "--timeout [delete a]"},
		{"--a 1 --b 2 delete", "--a --b [delete]"},
		{"$flags delete", "[delete]"},
		{"--unknown get delete", "--unknown [get delete]"},

		// Here the word after the option cannot be its value, so it is the subcommand.
		{"--verbose other delete", "--verbose [other delete]"},
		{"--no-color other delete", "--no-color [other delete]"},
		{"--a=1 other delete", "--a=1 [other delete]"},
		{"--a 1 other delete", "--a [1 other delete]"},
		{"-- other delete", "[other delete]"},
	} {
		if got := showOptions(Subcommand(argumentsOf(c.line), []string{"-n"}, OneOf("get", "delete"))); got != c.want {
			t.Errorf("%q: got %s, want %s", c.line, got, c.want)
		}
	}
}
