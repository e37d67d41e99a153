// Package taskline knows the prefixes that task runners put before the lines of their tasks, and those runners' own lines.
// Call [PrefixEnd] on each line, and [Cut] where that finds something.
package taskline

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// maxPrefix is the length of the longest prefix.
const maxPrefix = 200

// A Tool is a task runner with a form of prefix of its own.
type Tool uint8

// The task runners, each with a line of its form.
const (
	Turbo Tool = iota // "@shop/cart:test: text"
	Pnpm              // "packages/cart test: text"
	Lerna             // "@shop/cart: text"
	Mise              // "[test] text"
)

// Line is a line of a task.
type Line struct {
	Name, Text string
	Tool       Tool
	Announces  bool // the line is the task runner's own, and says that the task starts
}

// PrefixEnd returns the index of the space after a line's first or second word, if that word ends as a prefix does,
// and otherwise 0. Every line of a script comes here, and most go no further.
func PrefixEnd(line string) int {
	if line[0] == ' ' {
		return 0
	}
	words := 0
	for i := 1; i < min(len(line), maxPrefix) && words < 2; i++ {
		if line[i] != ' ' {
			continue
		}
		if last := line[i-1]; last == ':' || last == ']' || last == '$' {
			return i
		}
		words++
	}
	return 0
}

// Cut splits a line at the space at end, and reports whether it has the form of a task's.
func Cut(line string, end int) (Line, bool) {
	prefix, text := line[:end], line[end+1:]
	name, mark := prefix[:end-1], prefix[end-1]
	if _, script, twoWords := strings.Cut(name, " "); twoWords {
		return Line{name, text, Pnpm, mark == '$'}, mark != ']' && startsWithLetter(script)
	}
	if mark == ']' {
		return Line{prefix, text, Mise, strings.HasPrefix(text, "$ ")}, prefix[0] == '[' && startsWithLetter(prefix[1:])
	}
	if _, task, hasTask := strings.Cut(name, ":"); hasTask {
		return Line{prefix, text, Turbo, isTurboStart(text)}, mark == ':' && startsWithLetter(task)
	}
	// Only a scope tells a package's name from a word such as "error".
	return Line{prefix, text, Lerna, false}, mark == ':' && prefix[0] == '@' && strings.Contains(name, "/")
}

func startsWithLetter(s string) bool {
	return s != "" && ('a' <= s[0] && s[0] <= 'z' || 'A' <= s[0] && s[0] <= 'Z')
}

// IsScriptBanner matches "> cart@1.0.0 test /shop/cart" of pnpm, and npm's form without the folder.
func IsScriptBanner(line string) bool {
	rest, ok := strings.CutPrefix(line, "> ")
	name, script, _ := strings.Cut(rest, " ")
	at := strings.LastIndexByte(name, '@')
	if !ok || at < 1 || script == "" {
		return false
	}
	version := name[at+1:]
	return version == "" || match.IsDigit(version[0])
}

// turboHashSize is the number of hexadecimal digits with which Turborepo names a task's inputs.
const turboHashSize = 16

// isTurboStart matches a task's first line, such as "cache miss, executing d35ac496a09e97d6".
func isTurboStart(text string) bool {
	cut := len(text) - turboHashSize
	if cut < 0 {
		return false
	}
	switch text[:cut] {
	case "cache miss, executing ", "cache bypass, force executing ", "cache hit, replaying logs ", "cache hit, suppressing logs ",
		"cache hit (outputs already on disk), replaying logs ", "cache hit (outputs already on disk), suppressing logs ":
		return strings.Trim(text[cut:], "0123456789abcdef") == ""
	}
	return false
}

// IsTurboProgress matches the lines with which Turborepo opens, but for the one that counts the packages.
func IsTurboProgress(line string) bool {
	_, text := match.Indented(line)
	text, ok := strings.CutPrefix(text, "• ")
	if !ok {
		return false
	}
	return strings.HasPrefix(text, "Packages in scope: ") || text == "Remote caching disabled" || text == "Remote caching enabled"
}
