package hookline

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/tools"
)

// Parse recognises a line that has one of our hooks in it. A line that uses a binary of ours for something else, such
// as "ds-compact -- make lint", is the user's own.
func Parse(line string) (Command, bool) {
	found, ok := parse(line, "")
	return found.Command, ok
}

// Redirected reports whether a line sends the reply of our hook somewhere else than to the client.
func Redirected(line string) bool {
	found, _ := parse(line, "")
	return found.redirected
}

// A parsedLine is a Command with what the rest of its line does to it.
type parsedLine struct {
	Command
	// mentioned is set when the hook's words are the arguments of a program that may not run them, such as echo.
	mentioned  bool
	redirected bool
}

// parse finds the first hook in a line that starts one of our tools, or the binary with the given name.
func parse(line, binary string) (parsedLine, bool) {
	for rest := line; rest != ""; {
		words, after, ok := simpleCommand(rest)
		if !ok {
			break
		}
		for i, word := range words {
			_, ours := tools.Of(word)
			if (ours || tools.BinaryName(word) == binary) && startsHook(words, i) {
				found := parsedLine{Command: commandOf(words[i:]), mentioned: !onlyLaunch(words[:i])}
				found.Customised = i > 0 || rest != line || after != ""
				found.redirected = strings.Contains(strings.ReplaceAll(after, "2>", ""), ">")
				return found, true
			}
		}
		rest = after[min(1, len(after)):]
	}
	return parsedLine{}, false
}

// startsHook reports whether the binary at words[i] is used as a hook.
func startsHook(words []string, i int) bool {
	if i+1 < len(words) {
		return words[i+1] == "hook" || strings.HasPrefix(words[i+1], "--harness")
	}
	// With no argument it is a hook only in a program's place, and not in "which ds-route".
	return i == 0 || isAssignment(words[i-1]) || isDuration(words[i-1])
}

// launchers are the programs that run the words after their own options as a command.
var launchers = []string{"env", "exec", "nice", "timeout"}

// onlyLaunch reports whether words do nothing but start the program that follows them.
func onlyLaunch(words []string) bool {
	for _, word := range words {
		option := strings.HasPrefix(word, "-")
		if !option && !isAssignment(word) && !isDuration(word) && !slices.Contains(launchers, filepath.Base(word)) {
			return false
		}
	}
	return true
}

func isAssignment(word string) bool { return strings.Contains(word, "=") }

func isDuration(word string) bool { return strings.Trim(word, "0123456789s") == "" }
