package classify

import (
	"slices"
	"strings"
	"unicode"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

const (
	longestName = 8 // words
	// nameConfidence is about the share of plain lookups, by their names, whose real task was small.
	nameConfidence = 0.9
)

// The words that decide about a name.
var (
	// lookupVerbs ask for nothing but a place or a list.
	lookupVerbs = []string{"find", "locate", "grep", "enumerate"}
	// nounVerbs do so too, but also name features, as in search_page or list_view. They need a plural after them.
	nounVerbs = []string{"list", "count", "search"}
	// doubtfulWords count with or without a final s.
	doubtfulWords = []string{
		// These bring a second command.
		"and", "then", "or", "plus",
		// These name what is found by thinking, and not by searching.
		"bug", "issue", "problem", "error", "failure", "fault", "flaw", "defect", "mistake", "cause", "culprit", "reason",
		"leak", "loss", "flake", "hang", "bottleneck", "slow", "slowdown", "perf", "performance", "risk", "gap", "hole", "weak",
		"weakness", "smell", "missing", "dead", "unused", "duplicate", "unsafe", "unprotected", "unhandled", "stale", "bad",
		"best", "better", "optimal", "alternative", "candidate", "option", "solution", "fix", "workaround", "approach", "way",
		"idea", "proof", "breaking", "edge", "injection",
	}
)

// byName classifies a task of which only the name can be read, such as find_config_loader. Learned weights say little
// about three words, so this is a rule: a plain lookup is small, and any other name leaves the task unreadable.
func (c Classifier) byName(name string) Result {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") == "" })
	if len(parts) < 2 || len(parts) > longestName || !looksUp(parts) || c.doubtful(parts) {
		return Result{Enough: catalog.Frontier, Needs: catalog.Small, Unreadable: Encrypted}
	}
	return Result{Class: catalog.ClassTrivial, Confidence: nameConfidence, Enough: catalog.Small, Needs: catalog.Small, Lookup: true}
}

func looksUp(parts []string) bool {
	plural := func(word string) bool {
		return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us")
	}
	hasPlural := slices.ContainsFunc(parts[1:], plural)
	return slices.Contains(lookupVerbs, parts[0]) || slices.Contains(nounVerbs, parts[0]) && hasPlural
}

// doubtful reports whether a name has any word of risk or difficulty. A name has no grammar that could excuse one.
func (c Classifier) doubtful(parts []string) bool {
	for _, word := range parts {
		if slices.Contains(doubtfulWords, word) || slices.Contains(doubtfulWords, strings.TrimSuffix(word, "s")) {
			return true
		}
	}
	return slices.ContainsFunc(c.Index.Match(words.Split(strings.Join(parts, " "))), func(hit lexicon.Hit) bool {
		if i, ok := hit.Entry.Hazard(); ok {
			h := &lexicon.Hazards[i]
			if h.Risk == catalog.RiskDestructive { // Files, tables and branches are harmless until something is done to them.
				return h.Role != lexicon.Topic && h.Role != lexicon.CommandObject
			}
			return h.Role != lexicon.TopicVerb && h.Role != lexicon.Command
		}
		i, ok := hit.Entry.Signal()
		if !ok {
			return false
		}
		s := &lexicon.Signals[i]
		// An ordinary verb is a command only as the second word, as in find_replace_dialog. Later it is a noun: find_ci_build.
		secondCommand := hit.First == 1 && len(parts) > 2 && s.Intent == lexicon.Changes && s.Points > 1
		mediumMention := s.Class == catalog.ClassMedium && !hit.Entry.IsCommand()
		return s.Class == catalog.ClassComplex || mediumMention || secondCommand
	})
}
