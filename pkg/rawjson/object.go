package rawjson

import (
	"bytes"
	"slices"
)

// Member is one key of an object, as written, with its value.
type Member struct{ Key, Value Value }

// named reports whether the member's key, with its escapes undone, is key.
func (m *Member) named(key string) bool {
	if len(m.Key) < len(key)+len(`""`) || key != "" && m.Key[1] != key[0] && m.Key[1] != '\\' {
		return false // the length or the first byte settles most comparisons
	}
	if bytes.IndexByte(m.Key, '\\') >= 0 {
		return m.Key.Text() == key
	}
	return string(m.Key[1:len(m.Key)-1]) == key
}

// Object is the members of a JSON object, in order. Its methods never change it.
type Object []Member

// Get returns the value of key, or nil. As in JavaScript, the last of two equal keys counts.
func (o Object) Get(key string) Value {
	for i := len(o) - 1; i >= 0; i-- {
		if o[i].named(key) {
			return o[i].Value
		}
	}
	return nil
}

// With returns the object with key set to value: in its old place, or else at the end.
func (o Object) With(key string, value Value) Object {
	out := slices.Clone(o)
	if !slices.ContainsFunc(o, func(m Member) bool { return m.named(key) }) {
		return append(out, Member{String(key), value})
	}
	for i, m := range out {
		if m.named(key) {
			out[i].Value = value
		}
	}
	return out
}

// Without returns the object without key.
func (o Object) Without(key string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return m.named(key) })
}

// Value encodes the object.
func (o Object) Value() Value {
	size := 2
	for _, m := range o {
		size += len(m.Key) + len(m.Value) + 2
	}
	out := append(make([]byte, 0, size), '{')
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, m.Key...)
		out = append(out, ':')
		out = append(out, m.Value...)
	}
	return append(out, '}')
}
