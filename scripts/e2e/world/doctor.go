package world

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Finding is one entry of ds-doctor's report.
type Finding struct{ Status, Text, Fix string }

// Problems runs the ds-doctor in ~/bin and returns its warnings and failures.
func (w *World) Problems() []Finding {
	w.T.Helper()
	stdout, stderr, code := w.Exec("", nil, w.Path("~/bin/ds-doctor"), "--json")
	var report struct{ Findings []Finding }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		w.T.Fatalf("%v: %s%s", err, stdout, stderr)
	}
	failed := slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Status == "failure" })
	if (code == 1) != failed || code > 1 {
		w.T.Errorf("exited %d with:\n%s", code, stdout)
	}
	return slices.DeleteFunc(report.Findings, func(f Finding) bool { return f.Status == "ok" })
}

// WantMended checks that ds-doctor's first problem has the text, and that no problem is left after the fix.
func (w *World) WantMended(text string, fix func(Finding)) {
	w.T.Helper()
	found := w.Problems()
	if len(found) == 0 || !strings.Contains(found[0].Text, text) {
		w.T.Fatalf("want %q, got %+v", text, found)
	}
	fix(found[0])
	if left := w.Problems(); len(left) > 0 {
		w.T.Errorf("after %q: %+v", found[0].Fix, left)
	}
}

// A Remedy does what a person would on reading one form of ds-doctor's fixes.
type Remedy struct {
	// Form is a regular expression. Apply gets its submatches.
	Form  string
	Apply func(w *World, m []string)
}

// remedies are for the fixes that name no client. Those that remove something drop whole lines, so a test must
// plant a key or a hook on a line of its own.
var remedies = []Remedy{
	{`^Run: (.*)$`, func(w *World, m []string) { w.Sh(m[1]) }},
	{`^Install (\S+) again`, func(w *World, m []string) { w.Install("~/bin", m[1]) }},
	{`^Unset (\S+)$`, func(w *World, m []string) { w.Setenv(m[1] + "=") }},
	{`^Lower .* or (\S+)$`, func(w *World, m []string) { w.Setenv(m[1] + "=0.1") }},
	{`^Set (\S+) to a directory`, func(w *World, m []string) { w.Setenv(m[1] + "=" + w.Path("~/state")) }},
	{`^Change (".*") to (".*") in (.*)$`, func(w *World, m []string) { w.Replace(m[3], m[1], m[2]) }},
	{`^Add (".*"|\{.*\}) to "(.*)" in (.*)$`, func(w *World, m []string) { w.Replace(m[3], m[2]+`": [`, m[2]+`": [`+m[1]+",") }},
	{`^Replace or delete (.*)$`, func(_ *World, m []string) { _ = os.RemoveAll(m[1]) }},
	{`^Remove the comments .* from (.*)$`, func(w *World, m []string) { w.dropLines(m[1], "//") }},
	{`^Remove (?:the \w+ hook )?(".*") from (.*)$`, func(w *World, m []string) { w.dropLines(m[2], m[1]) }},
	{`^Fix line (\d+) of (.*)$`, func(w *World, m []string) {
		n, _ := strconv.Atoi(m[1])
		w.dropLines(m[2], strings.Split(w.Read(m[2]), "\n")[n-1])
	}},
	{`^Give it a tier in config.json: (.*)$`, func(w *World, m []string) { w.Write("~/.downshift/config.json", "{"+m[1]+"}") }},
}

// Follow does what a fix of ds-doctor says. A client's tests pass the remedies for that client's own fixes.
func (w *World) Follow(fix string, more ...Remedy) {
	w.T.Helper()
	if first, command, ok := strings.Cut(fix, ". Then run: "); ok {
		w.Follow(first, more...)
		w.Sh(command)
		return
	}
	for _, r := range slices.Concat(remedies, more) {
		if m := regexp.MustCompile(r.Form).FindStringSubmatch(fix); m != nil {
			r.Apply(w, m)
			return
		}
	}
	w.T.Fatalf("cannot follow the fix %q", fix)
}

// dropLines removes from a file every line that has the text.
func (w *World) dropLines(name, text string) {
	lines := strings.Split(w.Read(name), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, text) })
	w.Write(name, strings.Join(lines, "\n"))
}
