package hookline

import "strings"

// simpleCommand splits a line into words as a POSIX shell does, up to the first operator such as ";" or ">". It
// returns the rest from that operator on, and is false for a line whose quotes do not close. It expands nothing.
//
// go-shellwords does the same, but every hook reads these lines and ds-route may not link it. A test compares the two.
func simpleCommand(line string) (words []string, rest string, ok bool) {
	for {
		line = strings.TrimLeft(line, blanks)
		if line == "" || strings.Contains(operators, line[:1]) || startsWithDescriptor(line) {
			return words, line, true
		}
		var word string
		word, line, ok = nextWord(line)
		if !ok {
			return nil, "", false
		}
		words = append(words, word)
	}
}

const (
	blanks    = " \t\r\n"
	operators = ";&|<>()"
)

// startsWithDescriptor reports whether a text starts with a redirect such as "2>".
func startsWithDescriptor(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "0123456789"), ">")
}

// nextWord removes the quotes from the word that a text starts with.
func nextWord(text string) (word, rest string, ok bool) {
	var out strings.Builder
	var quote byte // the quote that is open, or 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(blanks+operators, c) >= 0:
			return out.String(), text[i:], true
		case c == '\\' && i+1 < len(text) && escapes(quote, text[i+1]):
			i++
			out.WriteByte(text[i])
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
