package inline

import (
	"slices"
	"strings"
)

// token is a name, a string literal, a line break or one byte of punctuation.
type token struct {
	// text is a string's content, without its quotes.
	text string
	// quote is the mark that opened a string, or 0. Formatted is set for Python's f"...".
	quote     byte
	formatted bool
	// at is the token's offset in the program.
	at int
}

func (t token) is(texts ...string) bool { return t.quote == 0 && slices.Contains(texts, t.text) }

func (t token) isName() bool { return t.quote == 0 && t.text != "" && startsName(t.text[0]) }

// hasSigil reports whether the token is a variable of Perl or PHP.
func (t token) hasSigil() bool { return t.isName() && (t.text[0] == '$' || t.text[0] == '@') }

func startsName(ch byte) bool { return ch == '$' || ch == '@' || ch != '.' && isNameByte(ch) }

// tokens is a stretch of a program.
type tokens []token

func tokenize(code string) tokens {
	var all tokens
	for i := 0; i < len(code); {
		size := 1
		switch ch := code[i]; {
		case ch == '\'' || ch == '"' || ch == '`':
			t := token{quote: ch, at: i}
			t.text, size = quotedText(code[i:])
			if prefix := all.get(len(all) - 1); prefix.is("f", "r") && prefix.at == i-1 {
				t.formatted = prefix.is("f")
				all = all[:len(all)-1]
			}
			all = append(all, t)
		case strings.HasPrefix(code[i:], "%w["): // This is Ruby's list of words.
			words, _, _ := strings.Cut(code[i+len("%w["):], "]")
			size = len("%w[") + len(words)
			all = append(all, token{text: "[", at: i})
			for word := range strings.FieldsSeq(words) {
				all = append(all, token{text: word, quote: '\'', at: i}, token{text: ",", at: i})
			}
		case ch == '#' || strings.HasPrefix(code[i:], "// "):
			comment, _, _ := strings.Cut(code[i:], "\n")
			size = len(comment)
		case ch != ' ' && ch != '\t' && ch != '\r':
			for startsName(ch) && i+size < len(code) && startsName(code[i+size]) {
				size++
			}
			all = append(all, token{text: code[i : i+size], at: i})
		}
		i += size
	}
	return all
}

// get returns an empty token for an index that is out of range.
func (ts tokens) get(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// nesting is 1 for an opening bracket and -1 for a closing one.
func (t token) nesting() int {
	switch {
	case t.is("(", "[", "{"):
		return 1
	case t.is(")", "]", "}"):
		return -1
	}
	return 0
}

// until returns the tokens before the first of the marks outside brackets, or before a bracket that they did not open.
func (ts tokens) until(marks ...string) tokens {
	depth := 0
	for i, t := range ts {
		if depth == 0 && (t.is(marks...) || t.nesting() < 0) {
			return ts[:i]
		}
		depth += t.nesting()
	}
	return ts
}

// split cuts the tokens at each comma outside brackets, and ends at a bracket that they did not open.
func (ts tokens) split() []tokens {
	var parts []tokens
	for {
		part := ts.until(",")
		if trimmed := part.trim(); len(trimmed) > 0 {
			parts = append(parts, trimmed)
		}
		if !ts.get(len(part)).is(",") {
			return parts
		}
		ts = ts[len(part)+1:]
	}
}

// trim removes the line breaks and keywords around an expression that do not change its value.
func (ts tokens) trim() tokens {
	for ts.get(0).is("\n", "await", "new") {
		ts = ts[1:]
	}
	for ts.get(len(ts) - 1).is("\n") {
		ts = ts[:len(ts)-1]
	}
	return ts
}

// openBracket returns the index of the innermost bracket that is still open after the tokens, or -1.
func (ts tokens) openBracket() int {
	depth := 0
	for i, t := range slices.Backward(ts) {
		depth += t.nesting()
		if depth > 0 {
			return i
		}
	}
	return -1
}

// lastOperand returns the chain of names, calls and brackets that the tokens end in, such as pathlib.Path("x").
func (ts tokens) lastOperand() tokens {
	start := len(ts)
	for {
		for ts.get(start-1).is(")", "]") {
			start = max(ts[:start-1].openBracket(), 0)
		}
		if before := ts.get(start - 1); before.isName() || before.quote != 0 {
			start--
		}
		if !ts.get(start - 1).is(".") {
			return ts[start:]
		}
		start--
	}
}
