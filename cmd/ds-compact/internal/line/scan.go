// Package line reads shell command lines, as far as ds-compact must and no further.
//
// [Strict] accepts the few forms into which a prefix may be put. [Scan] takes any line apart roughly, which is
// enough to tell whose output a result is and to see through a prefix that the agent typed.
package line

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Limit is the length of the longest line that is wrapped or whose result is filtered.
const Limit = 16 << 10

// Word is one word of a command, and its place in the line.
type Word struct {
	Text       string // without quotes
	Start, End int
}

// Command is one simple command.
type Command struct {
	Words     []Word
	Redirects []Word
	// Then is the operator after the command, such as "&&" or "|", or "" at the end of the line.
	Then string
}

// operators end a command. The first that matches counts, so "&&" is listed before "&".
var operators = [...]string{"&&", "||", "|&", "$(", ";", "|", "&", "\n", "(", ")", "`"}

// Scan splits a line into commands. Empty ones are kept, so that no operator is lost.
func Scan(line string) []Command {
	var commands []Command
	var c Command
	heredoc := "" // the word that ends a heredoc which starts on the next line
	for i := 0; i < len(line); {
		switch op := operatorAt(line, i); {
		case line[i] == ' ' || line[i] == '\t':
			i++
		case strings.HasPrefix(line[i:], "\\\n"):
			i += 2
		case line[i] == '#':
			i += len(firstLine(line[i:]))
		case op != "":
			c.Then = op
			commands = append(commands, c)
			c = Command{}
			i += len(op)
			if op == "\n" && heredoc != "" {
				i += heredocLength(line[i:], heredoc)
				heredoc = ""
			}
		default:
			w, redirect := wordAt(line, i)
			i = w.End
			if !redirect {
				c.Words = append(c.Words, w)
				break
			}
			c.Redirects = append(c.Redirects, w)
			if _, name, ok := strings.Cut(w.Text, "<<"); ok && !strings.HasPrefix(name, "<") {
				heredoc = strings.Trim(name, "-'\"\\ \t")
			}
		}
	}
	return append(commands, c)
}

// mayStartOperator is only for speed: a replay scans every command of a history.
func mayStartOperator(c byte) bool {
	switch c {
	case '&', '|', '$', ';', '\n', '(', ')', '`':
		return true
	}
	return false
}

func operatorAt(line string, i int) string {
	if !mayStartOperator(line[i]) || strings.HasPrefix(line[i:], "&>") {
		return ""
	}
	for _, op := range &operators {
		if strings.HasPrefix(line[i:], op) {
			return op
		}
	}
	return ""
}

// wordAt reads the word that starts at i. A redirect is one word with its target, and is given as written.
func wordAt(line string, start int) (w Word, redirect bool) {
	i, redirect := redirectTarget(line, start)
	var quote byte
	for ; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote == '"' && strings.HasPrefix(line[i:], quotedHeredoc):
			i += quotedHeredocLength(line[i:]) - 1
		case quote == c:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && (strings.IndexByte(" \t<>&", c) >= 0 || operatorAt(line, i) != ""):
			return newWord(line, start, max(i, start+1), redirect), redirect
		}
	}
	return newWord(line, start, len(line), redirect), redirect
}

// quotedHeredoc starts the message of most commits that an agent makes, as in: -m "$(cat <<'EOF'
const quotedHeredoc = "$(cat <<'"

// quotedHeredocLength returns how much of text to skip, as the quotes in such a heredoc mean nothing to the shell.
func quotedHeredocLength(text string) int {
	opening := firstLine(text)
	name, rest, _ := strings.Cut(opening[len(quotedHeredoc):], "'")
	if rest != "" || opening == text {
		return 1
	}
	body := len(opening) + 1
	return body + heredocLength(text[body:], name)
}

// redirectTarget returns where the target starts of a redirect such as "> log", "2>&1" or "&>log" at start.
// If there is no redirect it returns start and false.
func redirectTarget(line string, start int) (at int, ok bool) {
	rest := strings.TrimLeft(strings.TrimPrefix(line[start:], "&"), "0123456789")
	if !strings.HasPrefix(rest, "<") && !strings.HasPrefix(rest, ">") {
		return start, false
	}
	rest = strings.TrimPrefix(strings.TrimLeft(rest, "<>"), "&")
	return len(line) - len(strings.TrimLeft(rest, " \t")), true
}

func newWord(line string, start, end int, asWritten bool) Word {
	w := Word{line[start:end], start, end}
	if asWritten || !strings.ContainsAny(w.Text, "'\"\\\r") {
		return w
	}
	if words, err := shellwords.Parse(w.Text); err == nil && len(words) == 1 {
		w.Text = words[0]
	}
	return w
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func heredocLength(text, end string) (n int) {
	for line := range strings.Lines(text) {
		n += len(line)
		if strings.TrimSpace(line) == end {
			break
		}
	}
	return n
}

// Texts returns the command's words.
func (c Command) Texts() []string {
	texts := make([]string, len(c.Words))
	for i, w := range c.Words {
		texts[i] = w.Text
	}
	return texts
}

// Split separates the leading NAME=value words from the program and its arguments.
func Split(words []string) (variables, argv []string) {
	n := 0
	for n < len(words) && isAssignment(words[n]) {
		n++
	}
	return words[:n], words[n:]
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	letter := func(r rune) bool { return r == '_' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
	invalid := func(r rune) bool { return !letter(r) && (r < '0' || r > '9') }
	return ok && name != "" && letter(rune(name[0])) && !strings.ContainsFunc(name, invalid)
}

// openers are the shell's words that may stand before a command.
var openers = []string{"do", "then", "else", "elif", "if", "while", "until", "!", "{", "time"}

// WithoutOpeners returns a command's words from the first that is not a word of the shell, such as "do" or "if".
func WithoutOpeners(words []string) []string {
	for len(words) > 0 && slices.Contains(openers, words[0]) {
		words = words[1:]
	}
	return words
}
