// Package rawjson picks fields out of JSON and puts changed ones back, leaving every other value byte for byte.
//
// Call [Parse] first. The package uses no recursion, because a stack overflow in a hook would block the user's call.
package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Value is one valid JSON value without surrounding space. The nil Value is a missing one.
type Value []byte

// ErrSyntax reports text that is not one JSON value, or that nests more than 10,000 deep.
var ErrSyntax = errors.New("not valid JSON")

// Parse checks data and returns it as a Value, without copying.
func Parse(data []byte) (Value, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !json.Valid(data) {
		if len(data) > 10_000 && strings.Contains(json.Unmarshal(data, new(json.RawMessage)).Error(), "exceeded max depth") {
			return nil, fmt.Errorf("%w within the limit of 10,000 levels of nesting", ErrSyntax)
		}
		return nil, ErrSyntax
	}
	return bytes.TrimSpace(data), nil
}

// Absent reports whether the value is missing or null.
func (v Value) Absent() bool { return len(v) == 0 || v[0] == 'n' }

// True reports whether the value is the literal true.
func (v Value) True() bool { return v.opens('t') }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.opens('"') }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.opens('{') }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.opens('[') }

func (v Value) opens(c byte) bool { return len(v) > 0 && v[0] == c }

// Text returns the text of a string, and "" for any other value.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	rest := v[1 : len(v)-1]
	if bytes.IndexByte(rest, '\\') < 0 {
		return string(rest)
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			text.Write(rest)
			return text.String()
		}
		text.Write(rest[:i])
		r, size := unescape(rest[i:])
		text.WriteRune(r)
		rest = rest[i+size:]
	}
}

// unescape returns the character for the valid escape at the start of text, and the escape's length. Half a
// surrogate pair is not a character, and ends up as U+FFFD.
func unescape(text []byte) (r rune, size int) {
	if text[1] != 'u' {
		const letters, meanings = `"\/ntrbf`, "\"\\/\n\t\r\b\f"
		return rune(meanings[strings.IndexByte(letters, text[1])]), 2
	}
	r = hexRune(text[2:6])
	if utf16.IsSurrogate(r) && bytes.HasPrefix(text[6:], []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, hexRune(text[8:12])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

func hexRune(digits []byte) rune {
	n, _ := strconv.ParseUint(string(digits), 16, 16)
	return rune(n)
}

// Int returns the value of an integer, and 0 for any other value.
func (v Value) Int() int64 {
	if v.Absent() { // ParseInt would make an error, which is slow
		return 0
	}
	n, err := strconv.ParseInt(string(v), 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// Elements yields the elements of an array, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		element, rest := next(v[1:])
		for element != nil && yield(element) {
			element, rest = next(rest)
		}
	}
}

// Object splits an object into its members. Any other value has none.
func (v Value) Object() Object {
	// The method is short enough to be inlined, so a caller that only looks at the members keeps them on its stack.
	return v.appendMembers(make(Object, 0, 16))
}

func (v Value) appendMembers(members Object) Object {
	if !v.IsObject() {
		return nil
	}
	for key, rest := next(v[1:]); key != nil; key, rest = next(rest) {
		var value Value
		value, rest = next(rest)
		members = append(members, Member{key, value})
	}
	return members
}

// String encodes text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func String(text string) Value {
	const hex = "0123456789abcdef"
	out := append(make([]byte, 0, len(text)+len(text)/16+2), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, '\\', 'n')
		case r == '\t':
			out = append(out, '\\', 't')
		case r < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// next returns the first value in the rest of a valid container, or nil at the container's end.
func next(data []byte) (value Value, rest []byte) {
	for data[0] <= ' ' || data[0] == ',' || data[0] == ':' {
		data = data[1:]
	}
	var end int
	switch data[0] {
	case '}', ']':
		return nil, nil
	case '"':
		end = stringEnd(data, 0)
	case '{', '[':
		end = containerEnd(data)
	default:
		// Only in a text that Skim reads can an object follow at once: it is the line after a torn one.
		for data[end] > ' ' && data[end] != ',' && data[end] != '}' && data[end] != ']' && data[end] != '{' {
			end++
		}
	}
	return data[:end:end], data[end:]
}

// stringEnd returns the index after the string that opens at start.
func stringEnd(data []byte, start int) int {
	for i := start + 1; ; i++ {
		quote := bytes.IndexByte(data[i:], '"')
		if quote < 0 { // only in a text that Skim reads
			return len(data)
		}
		i += quote
		slashes := 0
		for data[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

// containerEnd returns the index after the object or array that opens data.
func containerEnd(data []byte) int {
	depth := 0
	for i := 0; ; i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
}
