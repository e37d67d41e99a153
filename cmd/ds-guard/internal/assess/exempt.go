package assess

import (
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

// exemption is which verdicts on a command the user's exemptions override. A greater one overrides more.
type exemption int

const (
	notExempt exemption = iota
	// exemptFromReview comes from a pattern with a wildcard, whose author cannot have seen all that it matches.
	exemptFromReview
	// exemptFromAll comes from a pattern that spells the command out.
	exemptFromAll
)

// exemptionOf matches the exemptions against a command, by its program's bare name and as it was spelled. For a
// redirection, redirect holds the operator and the file, and only the exemptions that have a ">" count.
func (a *assessor) exemptionOf(c *script.Command, redirect ...script.Word) exemption {
	if len(a.setting.Exempt) == 0 {
		return notExempt
	}
	most := notExempt
	for _, program := range slices.Compact([]string{c.Name, a.current.programDir + c.Name}) {
		words := slices.Concat([]script.Word{{Text: program}}, c.Args, redirect)
		if program == "" {
			words = words[1:]
		}
		for _, pattern := range a.setting.Exempt {
			if len(redirect) > 0 && !strings.Contains(pattern, ">") {
				continue
			}
			hasWildcard := strings.Contains(pattern, "*")
			if !hasWildcard && pattern == strings.TrimSpace(script.Join(words)) {
				a.report.Exempted(a.current.text, pattern)
				return exemptFromAll
			}
			if hasWildcard && matchesWords(strings.Fields(pattern), words) {
				a.report.Exempted(a.current.text, pattern)
				most = exemptFromReview
			}
		}
	}
	return most
}

// matchesWords reports whether the parts of a pattern cover the words. A lone "*" covers any number of them.
func matchesWords(parts []string, words []script.Word) bool {
	// reached[i] says that parts[:i] can cover the first n words, and next[i] says the same of one word more.
	reached := make([]bool, len(parts)+1)
	next := make([]bool, len(parts)+1)
	reached[0] = true
	for n := 0; ; n++ {
		for i, part := range parts {
			if reached[i] && part == "*" {
				reached[i+1] = true
			}
		}
		if n == len(words) {
			return reached[len(parts)]
		}
		clear(next)
		spaces := strings.Count(words[n].Text, " ")
		for i, part := range parts {
			if !reached[i] {
				continue
			}
			next[i] = next[i] || part == "*"
			// A pattern has no quotes, so an argument with spaces in it may take several parts.
			for end := i + 1; end <= min(i+1+spaces, len(parts)); end++ {
				next[end] = next[end] || matchesWord(strings.Join(parts[i:end], " "), words[n])
			}
		}
		reached, next = next, reached
	}
}

// matchesWord matches one argument. A wildcard must not lead out of the directory that its pattern names, so it matches
// neither a word with ".." nor an unknown word, which may hold "..".
func matchesWord(pattern string, w script.Word) bool {
	if strings.Contains(pattern, "*") && (w.Unknown || strings.Contains(w.Text, "..")) {
		return false
	}
	return shell.Match(pattern, w.Text)
}
