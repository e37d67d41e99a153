package recognise

import (
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
)

// Custom lists the commands that the user wants treated as test or build scripts. Each is the first words of a command,
// which may stand behind a launcher such as timeout. Further arguments such as "--watch", "--help" or "deploy" still leave
// the command alone. The list comes from the user's config.json; a project's policy cannot add to it.
type Custom []string

// viewers print files, which the agent wants to see as they are, whatever the user's list says.
var viewers = []string{"cat", "bat", "head", "tail", "less", "more", "grep", "egrep", "rg", "ag", "sed", "awk", "jq", "diff"}

// recognise judges a command that starts with an entry of c. For any other it returns otherwise as the reason.
func (c Custom) recognise(argv []string, otherwise string) (*family.Family, string) {
	for _, entry := range c {
		words := strings.Fields(entry)
		if !startsWith(argv, words) || slices.Contains(viewers, programName(argv[0])) {
			continue
		}
		rest := argv[len(words):]
		if slices.ContainsFunc(operands(rest, nil), isOtherWork) {
			otherwise = reasonTask
			continue
		}
		return acceptReporters(&family.AnyScript, rest, scriptRefusals, scriptReporters)
	}
	return nil, otherwise
}

// startsWith reports whether a command starts with the words of an entry. A program without a path matches in any
// folder, and a later word that ends in "*" matches every word that starts like it.
func startsWith(argv, words []string) bool {
	if len(words) == 0 || len(argv) < len(words) {
		return false
	}
	if path.Clean(argv[0]) != path.Clean(words[0]) && path.Base(argv[0]) != words[0] {
		return false
	}
	return slices.EqualFunc(argv[1:len(words)], words[1:], func(arg, word string) bool {
		start, open := strings.CutSuffix(word, "*")
		return arg == word || open && strings.HasPrefix(arg, start)
	})
}
