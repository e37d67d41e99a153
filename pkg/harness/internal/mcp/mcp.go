// Package mcp reads and rewrites the results of MCP tools, which look alike in every client.
package mcp

import (
	"fmt"
	"hash/fnv"
	"strings"

	"downshift/pkg/rawjson"
)

// CallName names a call of an MCP tool. The input may hold a restored secret, so only its hash tells calls apart.
func CallName(tool string, input rawjson.Value) string {
	sum := fnv.New32a()
	_, _ = sum.Write(input)
	return fmt.Sprintf("%s #%08x", tool, sum.Sum32())
}

// Text returns a string, or the texts of a list of blocks.
func Text(value rawjson.Value) string {
	if !value.IsArray() {
		return value.Text()
	}
	var texts []string
	for block := range value.Elements() {
		if text := block.Object().Get("text"); text.IsString() {
			texts = append(texts, text.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// WithText returns a list of blocks with one text in the place of all its text blocks. Images and the like stay.
func WithText(list rawjson.Value, text string) rawjson.Value {
	first := rawjson.Object{}.With("type", rawjson.String("text")).With("text", rawjson.String(text))
	blocks := append(rawjson.Value("["), first.Value()...)
	for block := range list.Elements() {
		if !block.Object().Get("text").IsString() {
			blocks = append(append(blocks, ','), block...)
		}
	}
	return append(blocks, ']')
}
