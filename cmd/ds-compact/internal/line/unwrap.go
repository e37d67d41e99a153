package line

import (
	"path"
	"slices"
	"strings"
)

// Wrapper is the program's name.
const Wrapper = "ds-compact"

// launchers are programs and shell words that run the command after them, perhaps after options of their own.
var launchers = [...]string{
	"timeout", "time", "env", "nice", "nohup", "stdbuf", "command", "exec", "sudo", "xargs", "find", "watch",
	"!", "{", "if", "then", "elif", "else", "while", "until", "do",
}

// ownCommands are ds-compact's subcommands. Any other word after its name is a program to run.
var ownCommands = [...]string{"hook", "explain", "replay", "help", "completion"}

// Unwrap returns the line without its ds-compact prefixes, and the commands that were behind them.
func Unwrap(line string) (bare string, inner [][]string) { return unwrap(line, maxNesting) }

// maxNesting is how deep Unwrap follows command substitutions inside quoted words.
const maxNesting = 8

func unwrap(line string, depth int) (bare string, inner [][]string) {
	if depth == 0 || !strings.Contains(line, Wrapper) {
		return line, nil
	}
	var out strings.Builder
	copied := 0
	for _, c := range Scan(line) {
		words := c.Texts()
		variables, _ := Split(words)
		program := len(variables) // the position of the word that the shell or the last prefix runs
		var launched, prefixed bool
		for i := 0; i < len(words); i++ {
			if i == program && slices.Contains(launchers[:], path.Base(words[i])) {
				launched = true
			}
			w := c.Words[i]
			if n := PrefixLength(words[i:]); n > 0 && (i == program || launched) {
				out.WriteString(line[copied:w.Start])
				prefixed = true
				program = i + n
				copied = c.Words[program].Start
				i += n - 1
			} else if at := substitutionIn(line[w.Start:w.End]); at > 0 {
				rest, nested := unwrap(line[w.Start+at:w.End], depth-1)
				out.WriteString(line[copied:w.Start+at] + rest)
				copied = w.End
				inner = append(inner, nested...)
			}
		}
		if prefixed {
			inner = append(inner, words[program:])
		}
	}
	return out.String() + line[copied:], inner
}

// substitutionIn returns the offset of the first command inside a word in double quotes, or 0.
func substitutionIn(word string) int {
	if quote := strings.IndexAny(word, `"'`); quote < 0 || word[quote] != '"' {
		return 0
	}
	if i := strings.Index(word, "$("); i >= 0 {
		return i + len("$(")
	}
	return strings.IndexByte(word, '`') + 1
}

// PrefixLength returns how many of the words are a ds-compact prefix with a command after it.
func PrefixLength(words []string) int {
	switch {
	case len(words) < 2 || strings.TrimSuffix(path.Base(words[0]), ".exe") != Wrapper:
		return 0
	case words[1] == "--" && len(words) > 2:
		return 2
	case strings.HasPrefix(words[1], "-") || slices.Contains(ownCommands[:], words[1]):
		return 0
	}
	return 1
}
