// Package jsonc edits the JSON that people write, with comments and trailing commas, and keeps their layout.
// Call [Open] first.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc/syntax"
)

// Document is someone else's file, open for edits that leave the rest of its bytes alone.
type Document struct {
	Root    hujson.Value
	bom     bool
	newline string
	indent  string // one level; empty in a file that is written on one line
}

// Open parses a file's text for editing. Empty text gives an empty object.
func Open(path string, text []byte) (*Document, error) {
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		return nil, syntax.ErrorAt(path, text, 0, errors.New("the file is saved as UTF-16, and must be UTF-8"))
	}
	d := &Document{newline: "\n", indent: "  "}
	text, d.bom = bytes.CutPrefix(text, []byte("\ufeff"))
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	var err error
	if d.Root, err = syntax.ParseObject(path, text); err != nil {
		return nil, err
	}
	if items := itemsOf(&d.Root); len(items) > 0 {
		d.indent = ""
		if indent, startsLine := indentOf(items[0].first.BeforeExtra); startsLine {
			d.indent = indent
		}
	}
	return d, nil
}

// Bytes returns the file's text.
func (d *Document) Bytes() []byte {
	if d.bom {
		return append([]byte("\ufeff"), d.Root.Pack()...)
	}
	return d.Root.Pack()
}

// Find returns the value of an object's key and its index, or nil. As in JavaScript, the last of two counts.
func Find(object *hujson.Value, key string) (*hujson.Value, int) {
	if object == nil {
		return nil, -1
	}
	if o, ok := object.Value.(*hujson.Object); ok {
		for i := range slices.Backward(o.Members) {
			if Text(&o.Members[i].Name) == key {
				return &o.Members[i].Value, i
			}
		}
	}
	return nil, -1
}

// Text returns the text of a string, and "" for any other value or for nil.
func Text(v *hujson.Value) string {
	if v == nil || v.Value.Kind() != '"' {
		return ""
	}
	literal, _ := v.Value.(hujson.Literal)
	return literal.String()
}

// Len returns the number of an object's members or an array's elements.
func Len(container *hujson.Value) int { return len(itemsOf(container)) }

// HasComments reports whether there is a comment in front of a container's closing bracket.
func HasComments(container *hujson.Value) bool { return !closingOf(container).IsStandard() }

// Append adds compact JSON to the end of an array, or under key to an object, laid out like its neighbours.
// Depth is that of the container, 0 for the root. It returns the new value, which is valid until the next edit of
// that container.
func (d *Document) Append(container *hujson.Value, depth int, key string, compact []byte) *hujson.Value {
	items, closing := itemsOf(container), closingOf(container)
	indent := strings.Repeat(d.indent, depth+1)
	ownLine := d.indent != "" // whether the new item starts a line
	var before, after hujson.Extra
	if len(items) > 0 {
		last := items[len(items)-1]
		indent, ownLine = indentOf(last.first.BeforeExtra)
		if !ownLine && len(items) > 1 {
			before = hujson.Extra(indent) // the space that the file has after a comma
		}
		if last.last.AfterExtra != nil {
			after = hujson.Extra{} // keeps the file's trailing comma
		}
	}
	text := bytes.NewBuffer(bytes.Clone(compact))
	if ownLine {
		// A comment after the last item stays with that item, in front of the new one.
		comments, rest := splitLastLine(*closing)
		if len(items) == 0 && !bytes.Contains(rest, []byte("\n")) {
			rest = hujson.Extra(d.newline + strings.Repeat(d.indent, depth))
		}
		before = slices.Concat(comments, []byte(d.newline+indent))
		*closing = rest
		text.Reset()
		_ = json.Indent(text, compact, indent, d.indent)
	}
	value, err := hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(d.newline)))
	if err != nil {
		panic("jsonc: Append needs valid JSON")
	}
	value.AfterExtra = after
	switch c := container.Value.(type) {
	case *hujson.Object:
		if ownLine {
			value.BeforeExtra = hujson.Extra(" ")
		}
		name := hujson.Value{BeforeExtra: before, Value: hujson.String(key)}
		c.Members = append(c.Members, hujson.ObjectMember{Name: name, Value: value})
	case *hujson.Array:
		value.BeforeExtra = before
		c.Elements = append(c.Elements, value)
	}
	return itemsOf(container)[len(items)].last
}

// Remove takes the item at index i out of an object or an array, and keeps the comments around it.
func Remove(container *hujson.Value, i int) {
	items, closing := itemsOf(container), closingOf(container)
	comments, space := splitLastLine(items[i].first.BeforeExtra)
	if beforeComma := items[i].last.AfterExtra; !beforeComma.IsStandard() {
		kept, rest := splitLastLine(beforeComma)
		comments, space = slices.Concat(comments, space, bytes.TrimLeft(kept, " \t")), rest
	}
	following := closing // the space and comments that come after the item
	// hujson writes a trailing comma exactly when the last item's AfterExtra is not nil.
	switch {
	case i+1 < len(items):
		following = &items[i+1].first.BeforeExtra
	case i > 0 && items[i].last.AfterExtra == nil:
		comments = slices.Concat(items[i-1].last.AfterExtra, comments)
		items[i-1].last.AfterExtra = nil
	case i > 0 && items[i-1].last.AfterExtra == nil:
		items[i-1].last.AfterExtra = hujson.Extra{}
	}
	// What follows on the same line takes the item's place if it becomes the first, or if a line comment would swallow it.
	_, startsLine := indentOf(*following)
	becomesFirst := i == 0 && len(items) > 1
	if !startsLine && (becomesFirst || bytes.Contains(comments, []byte("//"))) {
		comments = slices.Concat(comments, space)
		*following = bytes.TrimLeft(*following, " \t")
	}
	*following = slices.Concat(comments, *following)
	if len(items) == 1 && len(bytes.TrimSpace(*closing)) == 0 {
		*closing = nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
}

// An item is an array's element, or an object's member from its name to its value.
type item struct{ first, last *hujson.Value }

func itemsOf(container *hujson.Value) []item {
	var items []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			items = append(items, item{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{&c.Elements[i], &c.Elements[i]})
		}
	}
	return items
}

// closingOf returns the space and comments in front of a container's closing bracket.
func closingOf(container *hujson.Value) *hujson.Extra {
	switch c := container.Value.(type) {
	case *hujson.Object:
		return &c.AfterExtra
	case *hujson.Array:
		return &c.AfterExtra
	}
	panic("jsonc: not an object or an array")
}

// splitLastLine splits off the final line break and indentation, or the final spaces.
func splitLastLine(extra hujson.Extra) (comments, space hujson.Extra) {
	n := len(bytes.TrimRight(extra, " \t"))
	if bytes.HasSuffix(extra[:n], []byte("\r\n")) {
		n -= 2
	} else if bytes.HasSuffix(extra[:n], []byte("\n")) {
		n--
	}
	return extra[:n:n], extra[n:]
}

// indentOf returns the space in front of an item, and whether the item starts a line.
func indentOf(before hujson.Extra) (indent string, startsLine bool) {
	_, space := splitLastLine(before)
	if !bytes.Contains(space, []byte("\n")) {
		return string(space), false
	}
	return strings.TrimLeft(string(space), "\r\n"), true
}
