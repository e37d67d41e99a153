package hookfile

import (
	"fmt"
	"slices"
	"strings"

	"downshift/pkg/hookline"
	"downshift/pkg/jsonc"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

// Grouped is the layout of hooks that Claude Code has and several clients copy. A client's Format embeds it.
//
//	{"hooks": {EVENT: [{"matcher": MATCHER, "hooks": [{"type": "command", "command": LINE}]}]}}
type Grouped struct {
	// Head and Tail are shell syntax that we put around our own lines. It does not make a line customised.
	Head, Tail string
	// Refusal is the client's [Scope.Refusal].
	Refusal string
	// KeepPlaces leaves an emptied group where later ones follow, for a client that knows a hook by its position.
	KeepPlaces bool
}

// Part implements [Format].
func (g Grouped) Part(path string, text []byte) ([]byte, error) {
	doc, err := Open(path, text)
	if err != nil {
		return nil, err
	}
	return Encode(g.Ours(doc)), nil
}

// Ours returns our hooks in a document, without those that the user has made their own.
func (g Grouped) Ours(doc *Document) []Entry { return unchanged(g.ourHooks(doc)) }

// Merge implements [Format].
func (g Grouped) Merge(path string, text, part []byte) ([]byte, error) {
	return Edit(path, text, part, g.Set)
}

// Set leaves exactly the wanted hooks of ours in a document.
func (g Grouped) Set(doc *Document, wanted []Entry) error {
	missing, stale := reconcile(g.ourHooks(doc), wanted, g.parse)
	for _, e := range missing {
		if err := addGroup(doc, e); err != nil {
			return err
		}
	}
	for _, h := range slices.Backward(stale) {
		g.remove(doc, h)
	}
	return nil
}

// Entries returns every command hook in a text, ours and others.
func (Grouped) Entries(text []byte) []Entry {
	var entries []Entry
	if doc, err := Open("", text); err == nil {
		for _, h := range allHooks(doc) {
			entries = append(entries, h.Entry)
		}
	}
	return entries
}

// Programs implements [Inspector].
func (g Grouped) Programs(text []byte) tools.Programs {
	doc, err := Open("", text)
	if err != nil {
		return tools.Programs{}
	}
	return programsOf(g.ourHooks(doc))
}

// CustomisedWarnings returns a warning for each hook that the user has made their own, with a remark at its end.
func (g Grouped) CustomisedWarnings(doc *Document, remark string) (warnings []string) {
	const format = "%s has your own %s hook %q. It was left as it is and still runs%s."
	for _, h := range g.ourHooks(doc) {
		if h.command.Customised {
			warnings = append(warnings, fmt.Sprintf(format, doc.path, h.Event, h.Command, remark))
		}
	}
	return warnings
}

// Portable implements [Portable].
func (g Grouped) Portable(text []byte) []byte { return withPlainLines(text, g.ourHooks, g.Tail) }

func (g Grouped) parse(line string) (hookline.Command, bool) {
	return parseWith(strings.TrimPrefix(strings.TrimSuffix(line, g.Tail), g.Head), g.Refusal)
}

// Enclose puts the Tail after each line, and on Windows the Head before one that starts with a quoted program.
func (g Grouped) Enclose(hooks []Entry, scope Scope) []Entry {
	for i, h := range hooks {
		line := strings.TrimSuffix(h.Command, g.Tail) + g.Tail
		if scope.System == "windows" && strings.HasPrefix(line, "'") {
			line = g.Head + line
		}
		hooks[i].Command = line
	}
	return hooks
}

func (g Grouped) ourHooks(doc *Document) (ours []foundHook) {
	for _, h := range allHooks(doc) {
		if command, ok := g.parse(h.Command); ok {
			h.command = command
			ours = append(ours, h)
		}
	}
	return ours
}

func allHooks(doc *Document) (found []foundHook) {
	events := Members(doc.At("hooks"))
	for e := range events {
		for g, group := range Elements(&events[e].Value) {
			for i, hook := range Elements(Field(group, "hooks")) {
				h := foundHook{line: Field(hook, "command"), event: e, group: g, index: i}
				h.Entry = Entry{jsonc.Text(&events[e].Name), jsonc.Text(Field(group, "matcher")), jsonc.Text(h.line), timeoutOf(hook)}
				if args := Field(hook, "args"); args != nil {
					h.Command, h.line = shell.Quote(h.Command), nil
					for _, arg := range Elements(args) {
						h.Command += " " + shell.Quote(jsonc.Text(arg))
					}
				}
				found = append(found, h)
			}
		}
	}
	return found
}

func addGroup(doc *Document, e Entry) error {
	groups, err := doc.List("hooks", e.Event)
	if err != nil {
		return err
	}
	hook := withLine(rawjson.Object{}.With("type", rawjson.String("command")), e)
	var group rawjson.Object
	if e.Matcher != "" {
		group = group.With("matcher", rawjson.String(e.Matcher))
	}
	doc.Append(groups, 2, "", group.With("hooks", fmt.Appendf(nil, "[%s]", hook.Value())).Value())
	return nil
}

// remove deletes a hook. Later hooks must be removed first.
func (g Grouped) remove(doc *Document, h foundHook) {
	events, at := jsonc.Find(&doc.Root, "hooks")
	groups := &Members(events)[h.event].Value
	hooks := Field(Elements(groups)[h.group], "hooks")
	if g.KeepPlaces && h.group < jsonc.Len(groups)-1 {
		jsonc.Remove(hooks, h.index)
		return
	}
	RemoveNested(Place{hooks, h.index}, Place{groups, h.group}, Place{events, h.event}, Place{&doc.Root, at})
}
