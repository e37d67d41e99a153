package hookfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// A foundHook is a command hook in an open settings file.
type foundHook struct {
	Entry
	command hookline.Command
	// line is the command's string, or nil when the hook also has "args" and so runs without a shell.
	line *hujson.Value
	// Its place: the event among the hooks, the group in the event, the hook in the group.
	event, group, index int
}

// Parser recognises a command of ours.
type Parser func(line string) (hookline.Command, bool)

// reconcile returns the wanted entries that no found hook serves, and the hooks that serve none. A hook that only
// has another line is changed in place, which keeps its position and any option that the user added.
func reconcile(found []foundHook, wanted []Entry, parse Parser) (missing []Entry, stale []foundHook) {
	serves := func(h foundHook, e Entry) bool {
		command, ok := parse(e.Command)
		return ok && h.Event == e.Event && h.command.Tool() == command.Tool()
	}
	// The user's own variants go first, so that they stand in for ours and are not doubled.
	missing = slices.DeleteFunc(wanted, func(e Entry) bool {
		return slices.ContainsFunc(found, func(h foundHook) bool { return h.command.Customised && serves(h, e) })
	})
	for _, h := range found {
		if h.command.Customised {
			continue
		}
		i := slices.IndexFunc(missing, func(e Entry) bool { return serves(h, e) && h.Matcher == e.Matcher })
		if i < 0 || h.line == nil {
			stale = append(stale, h)
			continue
		}
		if h.Command != missing[i].Command {
			h.line.Value = hujson.Literal(rawjson.String(missing[i].Command))
		}
		missing = slices.Delete(missing, i, i+1)
	}
	return missing, stale
}

// unchanged returns the entries of the hooks that the user has not made their own.
func unchanged(found []foundHook) (entries []Entry) {
	for _, h := range found {
		if !h.command.Customised {
			entries = append(entries, h.Entry)
		}
	}
	return entries
}

// withPlainLines returns a text in which each line of ours is only its command. A line that lacks the tail which its
// client needs stays as it is.
func withPlainLines(text []byte, ourHooks func(*Document) []foundHook, tail string) []byte {
	doc, err := Open("", text)
	if err != nil {
		return text
	}
	for _, h := range ourHooks(doc) {
		if h.line != nil && !h.command.Customised && strings.HasSuffix(h.Command, tail) {
			h.command.Flags = strings.Fields(strings.ReplaceAll(strings.Join(h.command.Flags, " "), "=", " "))
			h.line.Value = hujson.Literal(rawjson.String(spell.Line(h.command) + tail))
		}
	}
	return doc.Bytes()
}

func timeoutOf(hook *hujson.Value) int {
	timeout := Field(hook, "timeout")
	if timeout == nil {
		return 0
	}
	literal, _ := timeout.Value.(hujson.Literal)
	return int(literal.Int())
}

// withLine adds an entry's command and timeout to a hook.
func withLine(hook rawjson.Object, e Entry) rawjson.Object {
	hook = hook.With("command", rawjson.String(e.Command))
	if e.Timeout > 0 {
		hook = hook.With("timeout", fmt.Append(nil, e.Timeout))
	}
	return hook
}

func programsOf(found []foundHook) tools.Programs {
	programs := tools.Programs{}
	for _, h := range found {
		maps.Copy(programs, spell.Programs(h.command))
	}
	return programs
}
