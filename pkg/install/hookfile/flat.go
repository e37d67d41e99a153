package hookfile

import (
	"cmp"
	"slices"

	"downshift/pkg/jsonc"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Flat is the layout that Cursor and KiroCrew have: one array of hooks for the event before a tool. A client's Format
// embeds it.
//
//	[{"matcher": MATCHER, "command": LINE}]
type Flat struct {
	Parse Parser
	// Shape says where a document has that array, and how a new hook is written there.
	Shape func(*Document) (keys []string, item func(Entry) rawjson.Object)
}

// FlatEvent is the event of every hook in a Flat.
const FlatEvent = "preToolUse"

// FlatItem writes a hook in the usual form.
func FlatItem(e Entry) rawjson.Object {
	return withLine(rawjson.Object{}.With("matcher", rawjson.String(e.Matcher)), e)
}

// Part implements [Format].
func (l Flat) Part(path string, text []byte) ([]byte, error) {
	doc, err := Open(path, text)
	if err != nil {
		return nil, err
	}
	return Encode(unchanged(l.ourHooks(doc))), nil
}

// Merge implements [Format].
func (l Flat) Merge(path string, text, part []byte) ([]byte, error) {
	return Edit(path, text, part, l.Set)
}

// Set leaves exactly the wanted hooks of ours in a document.
func (l Flat) Set(doc *Document, wanted []Entry) error {
	keys, item := l.Shape(doc)
	missing, stale := reconcile(l.ourHooks(doc), wanted, l.Parse)
	for _, e := range missing {
		list, err := doc.List(keys...)
		if err != nil {
			return err
		}
		doc.Append(list, len(keys), "", item(e).Value())
	}
	for _, h := range slices.Backward(stale) {
		parent := doc.At(keys[:len(keys)-1]...)
		list, at := jsonc.Find(parent, keys[len(keys)-1])
		RemoveNested(Place{list, h.index}, Place{parent, at}) // the parent itself stays, which the client may require
	}
	return nil
}

// Programs implements [Inspector].
func (l Flat) Programs(text []byte) tools.Programs {
	doc, err := Open("", text)
	if err != nil {
		return nil
	}
	return programsOf(l.ourHooks(doc))
}

// Portable implements [Portable].
func (l Flat) Portable(text []byte) []byte { return withPlainLines(text, l.ourHooks, "") }

func (l Flat) ourHooks(doc *Document) (ours []foundHook) {
	keys, _ := l.Shape(doc)
	for i, item := range Elements(doc.At(keys...)) {
		line := cmp.Or(Field(item, "command"), Field(item, "action", "command"))
		if command, ok := l.Parse(jsonc.Text(line)); ok {
			entry := Entry{FlatEvent, jsonc.Text(Field(item, "matcher")), jsonc.Text(line), timeoutOf(item)}
			ours = append(ours, foundHook{Entry: entry, command: command, line: line, index: i})
		}
	}
	return ours
}
