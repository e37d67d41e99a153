package hookfile

import (
	"bytes"
	"fmt"

	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc"
	"downshift/pkg/jsonc/syntax"
)

// Document is an open settings file.
type Document struct {
	*jsonc.Document
	path string
	text []byte
}

// Open parses a JSON file that may have comments. The path is for errors.
func Open(path string, text []byte) (*Document, error) {
	doc, err := jsonc.Open(path, text)
	return &Document{doc, path, text}, err
}

// At returns the value that the keys lead to, or nil.
func (d *Document) At(keys ...string) *hujson.Value { return Field(&d.Root, keys...) }

// List returns the array that the keys lead to, and adds what is missing of the way to it.
func (d *Document) List(keys ...string) (*hujson.Value, error) {
	parent := &d.Root
	for depth, key := range keys {
		empty, kind := "{}", "an object"
		if depth == len(keys)-1 {
			empty, kind = "[]", "an array"
		}
		child := Field(parent, key)
		if child == nil {
			child = d.Append(parent, depth, key, []byte(empty))
		} else if child.Value.Kind() != hujson.Kind(empty[0]) {
			return nil, syntax.ErrorAt(d.path, d.text, child.StartOffset, fmt.Errorf("%q must be %s", key, kind))
		}
		parent = child
	}
	return parent, nil
}

// HasByteOrderMark reports whether a text starts with one, as some editors on Windows save it.
func HasByteOrderMark(text []byte) bool { return bytes.HasPrefix(text, []byte("\ufeff")) }

// StrictWarning returns a warning if a client that takes only strict JSON cannot read a text.
func StrictWarning(title, path string, text []byte) []string {
	if doc, err := Open(path, text); err != nil || doc.Root.IsStandard() {
		return nil
	}
	return []string{path + " has comments or trailing commas. They were kept, but " + title + " cannot read the file until they are removed."}
}

// Field returns the value that the keys lead to from an object, or nil.
func Field(value *hujson.Value, keys ...string) *hujson.Value {
	for _, key := range keys {
		value, _ = jsonc.Find(value, key)
	}
	return value
}

// Members returns those of an object, and nothing for any other value.
func Members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if o, ok := v.Value.(*hujson.Object); ok {
			return o.Members
		}
	}
	return nil
}

// Elements returns those of an array, and nothing for any other value.
func Elements(v *hujson.Value) []*hujson.Value {
	var list []*hujson.Value
	if v != nil {
		if a, ok := v.Value.(*hujson.Array); ok {
			for i := range a.Elements {
				list = append(list, &a.Elements[i])
			}
		}
	}
	return list
}

// Place is an item of an object or an array.
type Place struct {
	Container *hujson.Value
	Index     int
}

// RemoveNested removes the first item, and goes on outwards while that leaves a container empty.
func RemoveNested(places ...Place) {
	for _, p := range places {
		jsonc.Remove(p.Container, p.Index)
		if jsonc.Len(p.Container) > 0 || jsonc.HasComments(p.Container) {
			return
		}
	}
}
