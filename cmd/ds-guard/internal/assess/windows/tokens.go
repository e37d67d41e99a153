package windows

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

// kind says what a token of PowerShell is.
type kind int

const (
	bare     kind = iota // text outside quotes
	quoted               // text in quotes, or an escaped character
	named                // a variable
	member               // .Name after a value
	group                // (...), $(...) or @(...)
	block                // {...} or @{...}
	compound             // a word: tokens of the kinds above with no space between them
	operator             // ; | && || & , = or a redirection
)

// A token is a part of a PowerShell script. A group, a block and a compound hold others.
type token struct {
	kind  kind
	text  string
	inner []token
}

func (t token) is(operators ...string) bool {
	return t.kind == operator && slices.Contains(operators, t.text)
}

// first returns the first part of a word. Any other token is its own first part.
func (t token) first() token {
	if t.kind == compound {
		return t.inner[0]
	}
	return t
}

// keyword returns the text, in lower case, of a word that is nothing but bare text. For any other it returns "".
func (t token) keyword() string {
	if t.kind == compound && len(t.inner) == 1 && t.inner[0].kind == bare {
		return strings.ToLower(t.inner[0].text)
	}
	return ""
}

var keywords = []string{
	"if", "elseif", "else", "foreach", "for", "while", "do", "until", "switch", "try", "catch", "finally", "trap",
	"function", "filter", "param", "begin", "process", "end",
}

var (
	operatorAhead = lazy.Regexp(`^(?:[1-6*]?>>?(?:&[12])?|&&|\|\||[;|&,\n])`)
	variableAhead = lazy.Regexp(`^[$@](?:\{([^}]*)\}|((?:[A-Za-z]+:)?[\pL\d_]+|\?))`)
	memberAhead   = lazy.Regexp(`^\.[A-Za-z]+`)
	assignAhead   = lazy.Regexp(`^[ \t]*(\+?=)`)
	hereAhead     = lazy.Regexp(`^@['"][ \t]*\n`)
	// PowerShell takes typographic quotes and dashes for the plain ones.
	plainText = strings.NewReplacer("\r\n", "\n", "‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-")
)

// A lexer splits PowerShell into tokens. It reads on past a mistake, and notes that there was one.
type lexer struct {
	rest   string
	depth  int
	failed bool
}

func (l *lexer) skip(prefix string) (found bool) {
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

func (l *lexer) take(n int) string {
	n = min(n, len(l.rest))
	text := l.rest[:n]
	l.rest = l.rest[n:]
	return text
}

// until returns the text before end, and skips both.
func (l *lexer) until(end string) string {
	text, rest, found := strings.Cut(l.rest, end)
	l.rest = rest
	l.failed = l.failed || !found
	return text
}

// tokens reads up to the closing bracket, or with "" to the end.
func (l *lexer) tokens(closing string) (out []token) {
	l.depth++
	defer func() { l.depth-- }()
	if l.depth > maxDepth {
		l.rest = ""
	}
	for l.rest != "" {
		if l.skip(" ") || l.skip("\t") || l.skip("`\n") {
			continue
		}
		op := operatorAhead().FindString(l.rest)
		switch {
		case closing != "" && l.skip(closing):
			return out
		case l.skip(")") || l.skip("}"):
			l.failed = true
		case l.skip("<#"):
			l.until("#>")
		case l.rest[0] == '#':
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(comment))
		case l.skip("{") || l.skip("@{"):
			// The block of a statement such as foreach may start on the next line.
			if n := len(out); n > 1 && out[n-1].is(";") && out[n-2].first().kind == group {
				out = out[:n-1]
			}
			out = append(out, token{kind: block, inner: l.tokens("}")})
		case op != "":
			l.take(len(op))
			out = appendOperator(out, op)
		default:
			out = append(out, l.word()...)
		}
	}
	l.failed = l.failed || closing != ""
	return out
}

// appendOperator appends an operator. A line break ends a statement, unless an operator before it or a pipe after it goes on.
func appendOperator(out []token, op string) []token {
	last := len(out) - 1
	if op == "\n" {
		if last >= 0 && out[last].is("|", "&&", "||", ",", "=", ";") {
			return out
		}
		op = ";"
	}
	if op == "|" && last >= 0 && out[last].is(";") {
		out = out[:last]
	}
	return append(out, token{kind: operator, text: op})
}

// word reads a word, and the sign of an assignment that follows it.
func (l *lexer) word() []token {
	w := token{kind: compound}
	for l.rest != "" && !strings.ContainsAny(l.rest[:1], " \t\n;|&,)}{") && !strings.HasPrefix(l.rest, "`\n") {
		afterValue := len(w.inner) > 0 && w.inner[len(w.inner)-1].kind >= named
		if l.rest[0] == '(' && slices.Contains(keywords, w.keyword()) || l.rest[0] == '>' && len(w.inner) > 0 {
			break
		}
		if name := memberAhead().FindString(l.rest); afterValue && name != "" {
			w.inner = append(w.inner, token{kind: member, text: strings.ToLower(l.take(len(name))[1:])})
		} else {
			w.inner = append(w.inner, l.parts(len(w.inner) == 0)...)
		}
		isTarget := w.inner[0].kind == named || strings.HasPrefix(w.inner[0].text, "[") && len(w.inner) > 1
		if sign := assignAhead().FindStringSubmatch(l.rest); sign != nil && isTarget {
			l.take(len(sign[0]))
			return []token{w, {kind: operator, text: sign[1]}}
		}
	}
	return []token{w}
}

// parts reads the next part of a word. A string with variables in it has several.
func (l *lexer) parts(startsWord bool) []token {
	switch {
	case hereAhead().MatchString(l.rest):
		mark := l.rest[1:2]
		l.until("\n")
		l.rest = "\n" + l.rest
		return []token{{kind: quoted, text: strings.TrimPrefix(l.until("\n"+mark+"@"), "\n")}}
	case l.skip("'"):
		texts := []string{l.until("'")}
		for l.skip("'") {
			texts = append(texts, l.until("'"))
		}
		return []token{{kind: quoted, text: strings.Join(texts, "'")}}
	case l.skip(`"`):
		return l.expandable()
	case l.skip("`"):
		return []token{{kind: quoted, text: l.take(1)}}
	case l.skip("(") || l.skip("$(") || l.skip("@("):
		return []token{{kind: group, inner: l.tokens(")")}}
	case (l.rest[0] == '$' || startsWord) && variableAhead().MatchString(l.rest):
		return []token{l.variable()}
	}
	return []token{{kind: bare, text: l.upTo(" \t\n;|&,(){}'\"`$>")}}
}

// upTo reads one character, and then up to any of the given ones.
func (l *lexer) upTo(characters string) string {
	if n := strings.IndexAny(l.rest[1:], characters); n >= 0 {
		return l.take(n + 1)
	}
	return l.take(len(l.rest))
}

func (l *lexer) variable() token {
	match := variableAhead().FindStringSubmatch(l.rest)
	l.take(len(match[0]))
	return token{kind: named, text: strings.ToLower(match[1] + match[2])}
}

var escapes = strings.NewReplacer("n", "\n", "t", "\t", "r", "")

// expandable reads the rest of a string in double quotes.
func (l *lexer) expandable() []token {
	out := []token{{kind: quoted}}
	for l.rest != "" {
		switch {
		case l.skip(`""`):
			out = append(out, token{kind: quoted, text: `"`})
		case l.skip(`"`):
			return append(out, token{kind: quoted})
		case l.skip("`"):
			out = append(out, token{kind: quoted, text: escapes.Replace(l.take(1))})
		case l.skip("$("):
			out = append(out, token{kind: group, inner: l.tokens(")")})
		case l.rest[0] == '$' && variableAhead().MatchString(l.rest):
			out = append(out, l.variable())
		default:
			out = append(out, token{kind: quoted, text: l.upTo("\"`$")})
		}
	}
	l.failed = true
	return out
}

// split cuts tokens at each of the operators.
func split(tokens []token, operators ...string) [][]token {
	var out [][]token
	for {
		at := slices.IndexFunc(tokens, func(t token) bool { return t.is(operators...) })
		if at < 0 {
			return append(out, tokens)
		}
		out = append(out, tokens[:at])
		tokens = tokens[at+1:]
	}
}
