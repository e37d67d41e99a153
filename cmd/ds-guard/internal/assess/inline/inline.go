// Package inline finds the function calls in a short program of a scripting language, such as the text given to
// "python -c". It scans Python, JavaScript, Ruby, Perl, PHP and awk alike, and parses none of them. Start with [Calls].
// A [Program] says which paths a call is given.
//
// Python, JavaScript, Ruby, Perl and PHP are scanned and not parsed. A variable counts as every value that the program
// gives to that name.
package inline

import (
	"slices"
	"strings"
)

// Call is a name that is given arguments, outside the program's strings and comments.
type Call struct {
	// Name is the function with any dotted prefix, such as "os.remove".
	Name string
	// Rest is the program's text from the first argument on.
	Rest string
	// Receiver is the string that came just before the name, as "x" does in Path("x").unlink().
	Receiver string
}

// Method returns the name without its prefix.
func (k Call) Method() string { return k.Name[strings.LastIndexByte(k.Name, '.')+1:] }

// Is reports whether the call's whole name, or its name without the prefix, is among the names.
func (k Call) Is(names ...string) bool {
	return slices.Contains(names, k.Name) || slices.Contains(names, k.Method())
}

// maxArguments bounds the text that is read for one call, so that nested calls are not quadratic.
const maxArguments = 500

// Arguments returns the text of the arguments.
func (k Call) Arguments() string {
	text := k.Rest[:min(len(k.Rest), maxArguments)]
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\'', '"', '`':
			_, n := quotedText(text[i:])
			i += n - 1
		case '(':
			depth++
		case ')', ';':
			if depth == 0 {
				return text[:i]
			}
			depth--
		}
	}
	return text
}

// Strings returns the string literals among the arguments.
func (k Call) Strings() []string {
	var texts []string
	rest := k.Arguments()
	for {
		at := strings.IndexAny(rest, "'\"`")
		if at < 0 {
			return texts
		}
		text, n := quotedText(rest[at:])
		texts = append(texts, text)
		rest = rest[at+n:]
	}
}

// quotedText returns the content and the length of the string literal that code starts with.
func quotedText(code string) (string, int) {
	quote := code[:1]
	if strings.HasPrefix(code, `"""`) || strings.HasPrefix(code, "'''") {
		quote = code[:3]
	}
	for i := len(quote); i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], quote):
			return code[len(quote):i], i + len(quote)
		case code[i] == '\n' && len(quote) == 1 && quote != "`":
			return code[1:i], i
		}
	}
	return code[len(quote):], len(code)
}

// Calls returns the calls in a program, in order.
func Calls(code string) []Call {
	var found []Call
	receiver := ""
	for i := 0; i < len(code); {
		switch ch := code[i]; {
		case ch == '\'' || ch == '"' || ch == '`':
			text, n := quotedText(code[i:])
			i += n
			if strings.HasPrefix(code[i:], ").") {
				receiver = text
			}
		case ch == '#' || strings.HasPrefix(code[i:], "// "):
			comment, _, _ := strings.Cut(code[i:], "\n")
			i += len(comment)
		case isNameByte(ch):
			start := i
			for i < len(code) && isNameByte(code[i]) {
				i++
			}
			name := code[start:i]
			if rest := strings.TrimLeft(code[i:], " "); startsArguments(name, rest) {
				k := Call{Name: name, Rest: strings.TrimPrefix(rest, "(")}
				if ch == '.' {
					k.Receiver = receiver
				}
				found = append(found, k)
			}
			receiver = ""
		default:
			i++
		}
	}
	return found
}

// startsArguments reports whether the text after a name gives it arguments. Perl and Ruby need no parentheses.
func startsArguments(name, rest string) bool {
	return rest != "" && (strings.IndexByte(`("'`, rest[0]) >= 0 || name == "unlink")
}

func isNameByte(ch byte) bool {
	return ch >= 'a' && ch <= 'z' || ch >= 'A' && ch <= 'Z' || ch >= '0' && ch <= '9' || ch == '_' || ch == '.'
}
