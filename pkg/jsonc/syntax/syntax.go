// Package syntax parses the JSON that people write, with comments and trailing commas, and says where it is wrong.
// Call [ParseObject]. A program that only reads such files needs nothing from package jsonc, which edits them.
package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tailscale/hujson"
)

// DepthLimit bounds nesting, because the parser recurses and a stack overflow cannot be recovered from.
const DepthLimit = 200

// Error is a fault at a line of a file.
type Error struct {
	Path string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// ErrorAt places a fault at an offset into a file's text.
func ErrorAt(path string, text []byte, offset int, err error) *Error {
	return &Error{path, 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")), err}
}

// ParseObject parses a file's text, which must hold one object. Text with nothing but space and comments counts as
// an empty object after them.
func ParseObject(path string, text []byte) (hujson.Value, error) {
	if offset := tooDeep(text); offset >= 0 {
		return hujson.Value{}, ErrorAt(path, text, offset, fmt.Errorf("nested deeper than the limit of %d", DepthLimit))
	}
	value, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		// These endings complete a text that ends in a line comment, which hujson wants closed, or that has no object.
		for _, ending := range []string{"\n", "{}\n", "\n{}\n"} {
			if v, e := hujson.Parse(append(bytes.Clone(text), ending...)); e == nil && v.Value.Kind() == '{' {
				return v, nil
			}
		}
		return value, syntaxError(path, err)
	}
	if value.Value.Kind() != '{' {
		return value, ErrorAt(path, text, value.StartOffset, errors.New("the file must hold one object, {...}"))
	}
	return value, nil
}

// syntaxError rewords hujson's "hujson: line 3, column 7: cause", which has no type of its own.
func syntaxError(path string, err error) error {
	line, column := 1, 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	parts := strings.SplitN(err.Error(), ": ", 3)
	return &Error{path, line, fmt.Errorf("not valid JSON at column %d: %.80s", column, parts[len(parts)-1])}
}

// tooDeep returns the offset at which nesting passes the limit, or -1.
func tooDeep(text []byte) int {
	depth := 0
	for i := range outsideStringsAndComments(text) {
		switch text[i] {
		case '{', '[':
			depth++
			if depth > DepthLimit {
				return i
			}
		case '}', ']':
			depth--
		}
	}
	return -1
}

// LowerLiterals changes True, FALSE and the like to lower case, in place.
func LowerLiterals(text []byte) {
	for i := range outsideStringsAndComments(text) {
		if 'A' <= text[i] && text[i] <= 'Z' {
			text[i] += 'a' - 'A'
		}
	}
}

// outsideStringsAndComments yields the offset of each byte that is outside strings and comments.
func outsideStringsAndComments(text []byte) iter.Seq[int] {
	// skipTo returns the offset of the last byte of the next end.
	skipTo := func(from int, end string) int {
		if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(text)
	}
	return func(yield func(int) bool) {
		for i := 0; i < len(text); i++ {
			switch {
			case text[i] == '"':
				for i++; i < len(text) && text[i] != '"'; i++ {
					if text[i] == '\\' {
						i++
					}
				}
			case bytes.HasPrefix(text[i:], []byte("//")):
				i = skipTo(i+2, "\n")
			case bytes.HasPrefix(text[i:], []byte("/*")):
				i = skipTo(i+2, "*/")
			case !yield(i):
				return
			}
		}
	}
}
