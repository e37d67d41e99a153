package assess

import (
	"slices"
	"strings"
	"unicode"

	"downshift/cmd/ds-guard/internal/assess/script"
)

var (
	productionWords = []string{"prod", "production", "prd", "proddb", "prodb"}
	// standInWords mark a name such as "non-prod" or "prod_copy" as something else.
	standInWords = []string{"non", "pre", "not", "test", "dev", "staging", "local", "copy", "clone", "mock", "fake"}
)

// productionName returns the first name in text that says production, or "". Only the name is returned, never the
// whole of a URL, which may hold a password.
func productionName(text string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	for name := range strings.FieldsFuncSeq(text, separates) {
		if len(name) > 100 || strings.HasPrefix(name, "--no-") {
			continue
		}
		parts := nameParts(name)
		if hasPart(parts, productionWords...) && !hasPart(parts, standInWords...) {
			return name
		}
	}
	return ""
}

// nameParts splits a name such as "db:reset-all" or "dropSchema" into its words, in lower case.
func nameParts(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

func hasPart(parts []string, words ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// inProduction reports whether any of the texts, or what the command inherits from the line, names production.
func (a *assessor) inProduction(c *script.Command, texts ...string) bool {
	// Only a directory that the line itself went to counts: a checkout may be called anything.
	if moved, ok := strings.CutPrefix(c.Dir, a.setting.Dir); ok {
		texts = append(texts, moved)
	}
	for _, text := range append(texts, c.TargetHints()...) {
		if name := productionName(text); name != "" {
			a.note("The name %q suggests production.", name)
			return true
		}
	}
	return false
}

// harm is how much a command destroys.
type harm int

const (
	// change is routine, except in production.
	change harm = iota
	// loss is always reviewed.
	loss
	// ruin destroys wholesale: it is reviewed, and denied in production.
	ruin
)

// weigh reports a rule with the verdict that its harm earns where the texts say that it acts.
func (a *assessor) weigh(c *script.Command, h harm, r rule, texts ...string) {
	if !a.inProduction(c, texts...) {
		if h != change {
			a.report(Review, r)
		}
		return
	}
	r.reason = strings.TrimSuffix(r.reason, ".") + ", and the target is named as production."
	if h == ruin {
		a.report(Deny, r)
	} else {
		a.report(Review, r)
	}
}
