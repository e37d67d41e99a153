package line

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// refused names the characters that make a line mean more than its words. go-shellwords would pass them through.
var refused = [...]struct{ characters, what string }{
	{"\n\r", "a newline"},
	{`'"\`, "a quote"},
	{"$`~{}!", "an expansion"},
	{"*?[]", "a glob"},
	{"()", "a subshell"},
	{"#", "a comment"},
	{"<", "a redirect or a heredoc"},
}

// keywords start or continue a compound command, whose output may go anywhere.
var keywords = [...]string{
	"if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "select", "function",
	"coproc", "time", "alias", "eval", "exec",
}

// Strict returns the commands of a line that is only a chain of ";" and "&&", in which each command may end in
// "2>&1" and in "| tail -N" or "| head -N". For any other line the error says what it has.
func Strict(line string) ([]Command, error) {
	if err := checkCharacters(line); err != nil {
		return nil, err
	}
	commands := Scan(line)
	for i, c := range commands {
		if err := checkCommand(c); err != nil {
			return nil, err
		}
		piped := i > 0 && commands[i-1].Then == "|"
		_, trims := Trimmer(c.Texts())
		onlyTrims := trims && c.Then != "|" && c.Redirects == nil
		if piped && !onlyTrims {
			return nil, errors.New("a pipe into something other than tail -N or head -N")
		}
	}
	return commands, nil
}

func checkCharacters(line string) error {
	if len(line) > Limit {
		return errors.New("more than 16 KiB")
	}
	for _, r := range &refused {
		if strings.ContainsAny(line, r.characters) {
			return errors.New(r.what)
		}
	}
	if strings.ContainsFunc(line, func(r rune) bool { return r == utf8.RuneError || r != '\t' && !unicode.IsPrint(r) }) {
		return errors.New("a control character")
	}
	return nil
}

func checkCommand(c Command) error {
	switch {
	case c.Then == "&":
		return errors.New("a background command")
	case c.Then != "" && c.Then != ";" && c.Then != "&&" && c.Then != "|":
		return errors.New("the operator " + c.Then)
	case len(c.Redirects) > 1, len(c.Redirects) == 1 && c.Redirects[0].Text != "2>&1":
		return errors.New("a file redirect")
	case len(c.Words) == 0:
		return errors.New("an empty command")
	case len(c.Redirects) == 1 && c.Redirects[0].Start < c.Words[len(c.Words)-1].Start:
		return errors.New("a 2>&1 that is not last in its command")
	case slices.Contains(keywords[:], c.Words[0].Text):
		return errors.New("the shell word " + c.Words[0].Text)
	}
	return nil
}

// Trim is "head -N" or "tail -N".
type Trim struct {
	Tail  bool
	Lines int
}

// Trimmer recognises a command that passes on only the first or the last lines of its input.
func Trimmer(argv []string) (Trim, bool) {
	if len(argv) < 2 || argv[0] != "tail" && argv[0] != "head" {
		return Trim{}, false
	}
	count := ""
	if len(argv) == 3 && argv[1] == "-n" {
		count = argv[2]
	} else if rest, ok := strings.CutPrefix(argv[1], "-"); ok && len(argv) == 2 {
		count = strings.TrimPrefix(rest, "n")
	}
	n, err := strconv.ParseUint(count, 10, 31)
	return Trim{argv[0] == "tail", int(n)}, err == nil
}

// CutsEnds reports whether a command is a head or a tail that passes on a fixed amount of its input, in lines or bytes.
func CutsEnds(argv []string) bool {
	if len(argv) == 0 || argv[0] != "tail" && argv[0] != "head" {
		return false
	}
	amount := strings.Join(argv[1:], "")
	for _, flag := range []string{"--lines=", "--lines", "--bytes=", "--bytes", "-n", "-c", "-"} {
		if count, ok := strings.CutPrefix(amount, flag); ok {
			_, err := strconv.ParseUint(count, 10, 31)
			takesTwoWords := len(argv) == 3 && argv[1] == flag
			return err == nil && (len(argv) == 2 || takesTwoWords)
		}
	}
	return len(argv) == 1
}
