package toolcall

import (
	"cmp"
	"strconv"
	"strings"
)

// parseStarlark reads a .rules file that is only calls with named, literal arguments, as the client writes them.
// Anything else is a program, whose rules could be any.
func parseStarlark(text string) (rules []prefixRule, ok bool) {
	s := &scanner{rest: text}
	for s.more() {
		function, arguments := s.call()
		// These two decide on no command: one is about hosts, and the other only narrows what a rule matches.
		if function == "network_rule" || function == "host_executable" {
			continue
		}
		rule := prefixRule{decision: cmp.Or(arguments["decision"].text, "allow")}
		for _, word := range arguments["pattern"].items {
			rule.pattern = append(rule.pattern, word.texts())
		}
		if s.failed || function != "prefix_rule" || rule.pattern == nil {
			return rules, false
		}
		rules = append(rules, rule)
	}
	return rules, !s.failed
}

// A literal is a string or a list.
type literal struct {
	text  string
	items []literal
}

// texts returns the strings of a list, or the one string.
func (l literal) texts() (texts []string) {
	if l.items == nil {
		return []string{l.text}
	}
	for _, item := range l.items {
		texts = append(texts, item.text)
	}
	return texts
}

// depthLimit bounds the nesting of lists, since a stack overflow would block the call.
const depthLimit = 32

// A scanner reads Starlark from the front of a text. After a failure, nothing is left to read.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) call() (function string, arguments map[string]literal) {
	function, arguments = s.word(), map[string]literal{}
	s.need("(")
	s.until(")", func() {
		name := s.word()
		s.need("=")
		arguments[name] = s.literal(0)
	})
	return function, arguments
}

func (s *scanner) literal(depth int) (l literal) {
	switch {
	case s.atQuote():
		l.text = s.quoted()
	case depth < depthLimit && s.take("["):
		s.until("]", func() { l.items = append(l.items, s.literal(depth+1)) })
	default:
		s.fail()
	}
	return l
}

func (s *scanner) fail() { s.rest, s.failed = "", true }

// more skips space and comments, and reports whether anything is left.
func (s *scanner) more() bool {
	for {
		s.rest = strings.TrimLeft(s.rest, " \t\r\n")
		if !strings.HasPrefix(s.rest, "#") {
			return s.rest != ""
		}
		_, s.rest, _ = strings.Cut(s.rest, "\n")
	}
}

func (s *scanner) take(token string) (found bool) {
	s.more()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) need(token string) {
	if !s.take(token) {
		s.fail()
	}
}

func (s *scanner) word() string {
	s.more()
	rest := strings.TrimLeft(s.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")
	word := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest
	if word == "" {
		s.fail()
	}
	return word
}

// until calls item for each of the comma-separated items before closing.
func (s *scanner) until(closing string, item func()) {
	for !s.failed && !s.take(closing) {
		item()
		if !s.take(",") {
			s.need(closing)
			return
		}
	}
}

func (s *scanner) atQuote() bool { return s.more() && (s.rest[0] == '"' || s.rest[0] == '\'') }

// quoted reads a string in one or three quotes.
func (s *scanner) quoted() string {
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	s.rest = s.rest[len(quote):]
	var text strings.Builder
	for s.rest != "" && (s.rest[0] != '\n' || len(quote) > 1) {
		switch {
		case strings.HasPrefix(s.rest, quote) && (len(quote) == 1 || !strings.HasPrefix(s.rest[1:], quote)):
			s.rest = s.rest[len(quote):]
			return text.String()
		case s.rest[0] == '\\':
			text.WriteString(s.escape())
		default:
			text.WriteByte(s.rest[0])
			s.rest = s.rest[1:]
		}
	}
	s.fail()
	return ""
}

func (s *scanner) escape() string {
	after := s.rest[1:]
	if after != "" && (after[0] == '"' || after[0] == '\'') {
		s.rest = after[1:]
		return after[:1]
	}
	if strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") { // the line goes on
		s.rest = strings.TrimLeft(after, " \t\r\n")
		return ""
	}
	r, _, rest, err := strconv.UnquoteChar(s.rest, 0)
	s.rest = rest
	if err != nil {
		s.fail()
	}
	return string(r)
}
