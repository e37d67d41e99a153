package hookline

import (
	"regexp"
	"slices"

	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
)

// Listed is a command hook as a client's settings have it.
type Listed struct {
	Matcher, Line string
	// Options is the hook's whole entry.
	Options rawjson.Object
}

// List reads the hooks of one event. It takes Claude Code's layout, in which they are in groups that share a matcher,
// and Cursor's, in which each hook stands alone.
func List(event rawjson.Value) (hooks []Listed) {
	for value := range event.Elements() {
		group := value.Object()
		entries := slices.Collect(group.Get("hooks").Elements())
		if group.Get("command") != nil {
			entries = append(entries, value)
		}
		for _, entry := range entries {
			hooks = append(hooks, Listed{group.Get("matcher").Text(), lineOf(entry.Object()), entry.Object()})
		}
	}
	return hooks
}

// lineOf returns a hook's command line. One that has "args" runs without a shell, so its words are quoted here.
func lineOf(entry rawjson.Object) string {
	line, args := entry.Get("command").Text(), entry.Get("args")
	if args == nil {
		return line
	}
	line = shell.Quote(line)
	for arg := range args.Elements() {
		line += " " + shell.Quote(arg.Text())
	}
	return line
}

// MayMatch reports whether a matcher that is a regular expression can match a subject, such as a tool's name. It is
// true for an event that has no subject, and for a pattern that only JavaScript can read.
func MayMatch(matcher, subject string) bool {
	if matcher == "" || matcher == "*" || subject == "" {
		return true
	}
	pattern, err := regexp.Compile(matcher)
	return err != nil || pattern.MatchString(subject)
}
