package deeds

import (
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/pkg/catalog"
	"downshift/pkg/shell"
)

var (
	// mentioners are the commands whose arguments are only text.
	mentioners = []string{
		"ls", "cat", "head", "tail", "wc", "echo", "printf", "cd", "sed", "awk", "jq", "tree", "diff", "for",
		"git log", "git show", "git diff", "git blame", "git add", "git commit", "gh search", "gh pr",
	}
	// What follows one of the searchers is only text too, wherever it stands: a search for "drop table" is no deed.
	searchers = []string{"grep", "egrep", "rg", "ag", "--grep"}
)

// Destructive reports whether a command line has a phrase that the table calls destructive, such as "reset --hard".
func Destructive(script string) bool {
	lines := withoutPlainText(strings.Split(strings.ReplaceAll(script, "\\\n", " "), "\n"))
	commands := shell.Split(strings.Join(lines, " ; "))
	if stoppedEarly := len(commands) == 0 || commands[len(commands)-1].End != ""; stoppedEarly { // at a comment, or an open quote
		for _, line := range lines {
			commands = append(commands, shell.Split(line)...)
		}
	}
	return slices.ContainsFunc(commands, destroys)
}

// withoutPlainText drops the here-documents that cat writes to a file or into a message.
func withoutPlainText(lines []string) (kept []string) {
	end := ""
	for _, line := range lines {
		if end == "" {
			kept = append(kept, line)
			before, after, _ := strings.Cut(line, "<<")
			if tags := strings.Fields(after); len(tags) > 0 && strings.Contains(before, "cat ") && !strings.Contains(after, "|") {
				end = strings.Trim(tags[0], `-'"`)
			}
		} else if strings.TrimSpace(line) == end {
			end = ""
		}
	}
	return kept
}

func destroys(c shell.Command) bool {
	words := c.Words
	for len(words) > 0 && (strings.Contains(words[0], "=") || words[0] == "do" || words[0] == "then") {
		words = words[1:]
	}
	if i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(searchers, word) }); i >= 0 {
		words = words[:i]
	}
	if len(words) == 0 {
		return false
	}
	p := partsOf(words)
	if slices.Contains(mentioners, p.name[0]) || len(p.name) > 1 && slices.Contains(mentioners, p.name[0]+" "+p.name[1]) {
		return false
	}
	destructive := func(h lexicon.Hazard) bool {
		return h == lexicon.Hazard{Risk: catalog.RiskDestructive, Role: lexicon.Explicit}
	}
	// One word such as "purge" counts only in the command's name, and not as a test's or a branch's.
	return names(strings.Join(p.name, " "), 1, destructive) || names(strings.Join(p.phrases(), "\n"), 2, destructive)
}

// parts are a command's words, without the names of files.
type parts struct {
	// name is the program and its subcommands. others may be the values of flags, or scripts in quotes.
	name, others []string
	flags        []string
}

func partsOf(words []string) parts {
	p := parts{name: []string{path.Base(words[0])}}
	for i, word := range words[1:] {
		key, _, _ := strings.Cut(word, "=")
		switch {
		case strings.Contains(word, " "):
			p.others = append(p.others, word)
		case strings.HasPrefix(word, "--"):
			p.flags = append(p.flags, key)
		case strings.HasPrefix(word, "-") && len(word) <= len("-rfv"):
			p.flags = append(p.flags, strings.Split(word[1:], "")...)
		case strings.ContainsAny(key, "./*"):
			continue
		case strings.HasPrefix(words[i], "-"):
			first, _, _ := strings.Cut(key, "-")
			p.others = append(p.others, first)
		default:
			p.name = append(p.name, key)
		}
	}
	return p
}

// phrases returns the other words, and each flag beside each word, because a flag can stand anywhere.
func (p parts) phrases() []string {
	const most = 16
	phrases := slices.Clone(p.others)
	verbs := slices.Concat(p.name, p.others)
	for _, verb := range verbs[:min(len(verbs), most)] {
		for _, flag := range p.flags[:min(len(p.flags), most)] {
			phrases = append(phrases, verb+" "+flag, flag+" "+verb)
		}
	}
	return phrases
}
