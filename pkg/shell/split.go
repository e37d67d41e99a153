package shell

import (
	"slices"
	"strings"
)

// A Command is a program with its arguments and redirects.
type Command struct {
	Words []string
	// End is the operator that follows it, such as "&&", or "#" for a comment. It is "" at the end of the line.
	End                      string
	HasRedirect, StdoutMoved bool
}

const blanks = " \t\r\n"

// operators has each longer one before those that it starts with.
var operators = []string{"&&", "||", ";", "&", "|", "(", ")"}

// Split reads a line as a POSIX shell does, and expands nothing. It stops at a command whose quotes do not close.
//
// go-shellwords splits words too, but every hook reads these lines and ds-route may not link it. A test compares them.
func Split(line string) (commands []Command) {
	var c Command
	for {
		line = strings.TrimLeft(line, blanks)
		if line == "" || line[0] == '#' {
			c.End = line[:min(1, len(line))]
			return append(commands, c)
		}
		if i := slices.IndexFunc(operators, func(op string) bool { return strings.HasPrefix(line, op) }); i >= 0 {
			c.End = operators[i]
			commands, line = append(commands, c), line[len(c.End):]
			c = Command{}
			continue
		}
		// A redirect is an optional descriptor, an arrow such as ">>" or ">&", and a word that is no argument.
		arrow := strings.TrimLeft(line, "0123456789")
		isRedirect := strings.HasPrefix(arrow, ">") || strings.HasPrefix(arrow, "<")
		if isRedirect {
			c.HasRedirect = true
			c.StdoutMoved = c.StdoutMoved || strings.HasPrefix(strings.TrimPrefix(line, "1"), ">")
			line = strings.TrimLeft(arrow, "<>&"+blanks)
		}
		word, rest, ok := nextWord(line)
		if !ok {
			return commands
		}
		if !isRedirect {
			c.Words = append(c.Words, word)
		}
		line = rest
	}
}

// nextWord removes the quotes from the word that a text starts with. A command in $(...) or backticks stays as it is.
func nextWord(text string) (word, rest string, ok bool) {
	var out strings.Builder
	var quote byte // the quote that is open, or 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(blanks+";&|<>()", c) >= 0:
			return out.String(), text[i:], true
		case c == '\\' && i+1 < len(text) && escapes(quote, text[i+1]):
			i++
			out.WriteByte(text[i])
		case quote != '\'' && (c == '`' || strings.HasPrefix(text[i:], "$(")):
			length := 2 + strings.IndexAny(text[i+1:], "`)") // which is 1 when it does not close
			out.WriteString(text[i : i+length])
			i += length - 1
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), "", quote == 0
}

// escapes reports whether a backslash takes the special meaning from the next character.
func escapes(quote, next byte) bool {
	return quote == 0 || quote == '"' && strings.IndexByte("$`\"\\", next) >= 0
}
