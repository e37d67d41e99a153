// Package deeds holds what a subagent is about to do against the classifier's table of risks. It reads words, and
// understands neither files nor shell: stopping a command is ds-guard's job.
package deeds

import (
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
	"downshift/pkg/shell"
)

// RiskyPath reports whether a file's path from its project's root names a risk, as "auth/session.go" and ".env" do.
func RiskyPath(file string) bool {
	return names(file, func(h lexicon.Hazard) bool {
		return h.Role == lexicon.Explicit || h == lexicon.Hazard{Risk: catalog.RiskSecrets, Role: lexicon.CommandObject}
	})
}

// mentioners are the commands whose arguments are only text, so that a search for "drop table" is no deed.
var mentioners = []string{
	"grep", "egrep", "rg", "ag", "ls", "cat", "head", "tail", "wc", "echo", "printf", "cd", "sed", "awk", "jq", "tree", "diff",
	"git grep", "git log", "git show", "git diff", "git blame", "git add", "git commit", "gh search",
}

// Destructive reports whether a command line has a phrase that the table calls destructive, such as "reset --hard".
func Destructive(script string) bool {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		if slices.ContainsFunc(shell.Split(line), destroys) {
			return true
		}
	}
	return false
}

func destroys(c shell.Command) bool {
	if len(c.Words) == 0 {
		return false
	}
	verbs := []string{path.Base(c.Words[0])}
	var flags []string
	for _, word := range c.Words[1:] {
		isFile := strings.ContainsAny(word, "./*") && !strings.Contains(word, " ")
		if strings.HasPrefix(word, "-") {
			flags = append(flags, word)
		} else if !isFile {
			verbs = append(verbs, word)
		}
	}
	if slices.Contains(mentioners, verbs[0]) || len(verbs) > 1 && slices.Contains(mentioners, verbs[0]+" "+verbs[1]) {
		return false
	}
	// A flag can stand anywhere after its verb, as in "git push origin main --force".
	const mostVerbs, mostFlags = 8, 16
	phrases := []string{strings.Join(verbs, " ")}
	for _, verb := range verbs[:min(len(verbs), mostVerbs)] {
		for _, flag := range flags[:min(len(flags), mostFlags)] {
			phrases = append(phrases, verb+" "+flag)
		}
	}
	return names(strings.Join(phrases, "\n"), func(h lexicon.Hazard) bool {
		return h == lexicon.Hazard{Risk: catalog.RiskDestructive, Role: lexicon.Explicit}
	})
}

// names reports whether a text has a phrase from one of the wanted rows of the table.
func names(text string, wanted func(lexicon.Hazard) bool) bool {
	return slices.ContainsFunc(lexicon.Shipped().Match(words.Split(text)), func(hit lexicon.Hit) bool {
		i, isHazard := hit.Entry.Hazard()
		return isHazard && wanted(lexicon.Hazards[i])
	})
}
