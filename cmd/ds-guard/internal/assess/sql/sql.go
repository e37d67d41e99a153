// Package sql splits SQL text into statements and words, whatever its dialect. It checks no syntax. Call [Split].
package sql

import "strings"

// Statement is one statement, without its comments.
type Statement struct {
	// Words are the keywords, names, numbers and equals signs, in lower case. Each string is the one word "'". There is
	// always at least one word.
	Words []string
	// Text is the statement as it was written, on one line.
	Text string
}

// Split returns the statements in the text.
func Split(text string) []Statement {
	var s splitter
	for text != "" {
		text = s.next(text)
	}
	s.endStatement()
	return s.statements
}

type splitter struct {
	statements []Statement
	// words and written are those of the statement being read.
	words   []string
	written strings.Builder
	// clientCommand is set in a command to the client itself, such as \c or .mode, which ends with its line.
	clientCommand bool
}

// next reads one token and returns the rest of the text.
func (s *splitter) next(text string) (rest string) {
	rest = text[1:]
	switch ch := text[0]; {
	case strings.HasPrefix(text, "--"):
		return s.skipComment(text, "\n")
	case strings.HasPrefix(text, "/*"):
		return s.skipComment(text[2:], "*/")
	case ch == ';', ch == '\n' && s.clientCommand:
		s.endStatement()
		return rest
	case ch == '\'':
		_, rest, _ = strings.Cut(rest, "'")
		s.words = append(s.words, "'")
	case ch == '=':
		s.words = append(s.words, "=")
	case isNameByte(ch) || ch == '\\':
		for rest != "" && isNameByte(rest[0]) {
			rest = rest[1:]
		}
		if len(s.words) == 0 && (ch == '\\' || ch == '.') {
			s.clientCommand = true
		}
		s.words = append(s.words, strings.ToLower(text[:len(text)-len(rest)]))
	}
	s.written.WriteString(text[:len(text)-len(rest)])
	return rest
}

func (s *splitter) skipComment(text, end string) (rest string) {
	s.written.WriteByte(' ')
	_, rest, _ = strings.Cut(text, end)
	return rest
}

func (s *splitter) endStatement() {
	if len(s.words) > 0 {
		oneLine := strings.Join(strings.Fields(s.written.String()), " ")
		s.statements = append(s.statements, Statement{Words: s.words, Text: oneLine})
	}
	s.words = nil
	s.written.Reset()
	s.clientCommand = false
}

func isNameByte(ch byte) bool {
	return ch >= 'a' && ch <= 'z' || ch >= 'A' && ch <= 'Z' || ch >= '0' && ch <= '9' || ch == '_' || ch == '.'
}
