// Package tomlfile looks values up in a client's TOML. A value of an unexpected type counts as missing, so that one
// odd setting does not hide the others.
package tomlfile

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"downshift/pkg/smallfile"
)

// ByteOrderMark may start a file that was saved on Windows.
const ByteOrderMark = "\ufeff"

// Table is a TOML table. Its keys are the user's, so they have no type of ours. A nil Table has no values.
type Table map[string]any

// Parse reads a document. With an error the Table is nil.
func Parse(text []byte) (Table, error) {
	doc := Table{}
	if err := toml.Unmarshal(bytes.TrimPrefix(text, []byte(ByteOrderMark)), &doc); err != nil {
		return nil, err
	}
	return doc, nil
}

// Read parses a file of at most limit bytes.
func Read(path string, limit int) (Table, error) {
	text, err := smallfile.Read(path, limit)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// Table returns the table at a path of keys, or nil.
func (t Table) Table(keys ...string) Table {
	for _, key := range keys {
		t, _ = t[key].(map[string]any)
	}
	return t
}

func (t Table) value(keys []string) any {
	if len(keys) == 0 {
		return nil
	}
	last := len(keys) - 1
	return t.Table(keys[:last]...)[keys[last]]
}

// Has reports whether there is a value at a path of keys.
func (t Table) Has(keys ...string) bool { return t.value(keys) != nil }

// Text returns a string, or a number, date or switch as text. It is "" for a table or an array.
func (t Table) Text(keys ...string) string { return textOf(t.value(keys)) }

func textOf(value any) string {
	switch value.(type) {
	case nil, map[string]any, []any:
		return ""
	}
	return fmt.Sprint(value)
}

// Texts returns each item of an array as Text does. A single value counts as an array of one.
func (t Table) Texts(keys ...string) (texts []string) {
	items, isArray := t.value(keys).([]any)
	if !isArray && t.Has(keys...) {
		return []string{t.Text(keys...)}
	}
	for _, item := range items {
		texts = append(texts, textOf(item))
	}
	return texts
}

// Tables returns the items of an array of tables. An item that is no table is nil.
func (t Table) Tables(keys ...string) (tables []Table) {
	items, _ := t.value(keys).([]any)
	for _, item := range items {
		table, _ := item.(map[string]any)
		tables = append(tables, table)
	}
	return tables
}

// Flatten returns each value that is not empty as text, by its dotted key. Of an array only the last item is kept.
func (t Table) Flatten() map[string]string {
	values := map[string]string{}
	flatten("", map[string]any(t), values)
	return values
}

// keyLimit bounds a dotted key, and with it the depth of tables that are followed.
const keyLimit = 1 << 10

func flatten(key string, value any, into map[string]string) {
	if len(key) > keyLimit {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			flatten(key+"."+name, inner, into)
		}
	case []any:
		if len(value) > 0 {
			flatten(key, value[len(value)-1], into)
		}
	default:
		if text := textOf(value); text != "" {
			into[strings.TrimPrefix(key, ".")] = text
		}
	}
}
