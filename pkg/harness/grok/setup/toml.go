package setup

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"downshift/pkg/harness/internal/tomlfile"
)

// sameValues reports whether two documents have the same values. An empty table counts as none, since one that has no
// header of its own goes with its last key.
func sameValues(a, b tomlfile.Table) bool { return maps.Equal(valuesOf(a), valuesOf(b)) }

func valuesOf(t tomlfile.Table) map[string]string {
	values := map[string]string{}
	for key, value := range t {
		if t.Table(key) == nil {
			values[fmt.Sprintf("%q", key)] = fmt.Sprintf("%T %[1]v", value) // as text, NaN equals itself
		}
		for inner, text := range valuesOf(t.Table(key)) {
			values[fmt.Sprintf("%q.%s", key, inner)] = text
		}
	}
	return values
}

// withoutLines removes from a valid text our two comments, and the lines of the headers and keys at some paths.
// A comment at the end of such a line stays.
func withoutLines(text []byte, paths [][]string) []byte {
	body := bytes.TrimPrefix(text, []byte(tomlfile.ByteOrderMark))
	kept, from := slices.Clone(text[:len(text)-len(body)]), 0
	cut := func(at unstable.Range, comment *unstable.Node) {
		start, end := bytes.LastIndexByte(body[:at.Offset], '\n')+1, len(body)
		if comment != nil {
			end = int(comment.Raw.Offset)
		} else if n := bytes.IndexByte(body[start:], '\n'); n >= 0 {
			end = start + n + 1
		}
		kept, from = append(kept, body[from:start]...), end
	}
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(body)
	for table := []string(nil); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.Comment {
			if comment := string(bytes.TrimSpace(node.Data)); comment == blockBegin || comment == blockEnd {
				cut(node.Raw, nil)
			}
			continue
		}
		var path []string
		var at unstable.Range
		for keys := node.Key(); keys.Next(); {
			path, at = append(path, string(keys.Node().Data)), keys.Node().Raw
		}
		if node.Kind == unstable.KeyValue {
			path = slices.Concat(table, path)
		} else {
			table = path
		}
		if slices.ContainsFunc(paths, func(p []string) bool { return slices.Equal(p, path) }) {
			cut(at, node.Next())
		}
	}
	if from == 0 {
		return text
	}
	return append(kept, body[from:]...)
}
