package hookline

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

// Parse recognises a line that has one of our hooks in it. A line that uses a binary of ours for something else, such
// as "ds-compact -- make lint", is the user's own. Of two [Branches] it returns the one that would run here.
func Parse(line string) (Command, bool) {
	found, ok := parse(line, "")
	return found.Command, ok
}

// Branches returns the hook's command inside the shell code that ds-setup writes around it, and the command that runs
// when the first one's program is missing. A project's line has only one, which is returned twice.
func Branches(line string) (first, second string, ok bool) {
	if strings.HasPrefix(line, "eval 'command -v ") {
		_, first, ok = strings.Cut(strings.TrimSuffix(line, "; exit 0"), "'; ")
		return first, first, ok
	}
	_, rest, _ := strings.Cut(line, " >/dev/null; then ")
	first, rest, _ = strings.Cut(rest, "; else ")
	// Only "&&" or "||" may follow. A pipe or a redirect would take the reply.
	second, _, ok = strings.Cut(strings.Replace(rest, "; fi && ", "; fi || ", 1), "; fi || ")
	return first, second, ok && strings.HasPrefix(line, "if command -v ")
}

// A parsedLine is a Command with what the rest of its line does to it.
type parsedLine struct {
	Command
	// doubtful is set when the line may not run the hook, or may not pass its reply on. The hook is then behind a
	// condition, in a pipe, or among the arguments of a program such as echo.
	doubtful bool
}

// parse finds the first hook in a line that starts one of our tools, or the binary with the given name.
func parse(line, binary string) (parsedLine, bool) {
	if first, second, ok := Branches(line); ok {
		found, ours := parse(first, binary)
		if other, hasOther := parse(second, binary); ours && hasOther && !installed(found.Chain[0]) && installed(other.Chain[0]) {
			return other, true
		}
		return found, ours
	}
	commands := shell.Split(line)
	for n, command := range commands {
		found, ok := hookIn(command.Words, binary)
		if !ok {
			continue
		}
		conditional := n > 0 && commands[n-1].End != ";"
		found.doubtful = found.doubtful || conditional || command.End == "|" || command.End == "&"
		found.Redirected = found.Redirected || command.StdoutMoved
		found.Customised = found.Customised || n > 0 || command.End != "" || command.HasRedirect
		return found, true
	}
	return parsedLine{}, false
}

// hookIn finds a hook among the words of one command, or in the script that they give to a shell.
func hookIn(words []string, binary string) (parsedLine, bool) {
	for i, word := range words {
		_, ours := tools.Of(word)
		found, ok := parsedLine{}, false
		if (ours || tools.BinaryName(word) == binary) && startsHook(words, i) {
			found, ok = parsedLine{Command: commandOf(words[i:])}, true
			found.Customised = i > 0
		} else if slices.Contains(shells, filepath.Base(word)) && i+2 < len(words) && slices.Contains([]string{"-c", "-lc"}, words[i+1]) {
			found, ok = parse(words[i+2], binary)
			found.Customised = true
		}
		if ok {
			found.doubtful = found.doubtful || !onlyLaunch(words[:i])
			return found, true
		}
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

var shells = []string{"sh", "bash", "zsh"}

// launchers are the programs that run the words after their own options as a command.
var launchers = []string{"command", "env", "exec", "nice", "timeout"}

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
