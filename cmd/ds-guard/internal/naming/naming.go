// Package naming reads the words in a name, such as that of a task, a host or a setting.
package naming

import (
	"slices"
	"strings"
	"unicode"
)

var (
	productionWords = []string{"prod", "production", "prd", "proddb", "prodb"}
	// nonProductionWords mark a name such as "non-prod" or "prod_copy" as something else.
	nonProductionWords = []string{"non", "pre", "not", "test", "dev", "staging", "local", "copy", "clone", "mock", "fake"}
)

// Production returns the first name in text that says production, or "". Only the name is returned, never the whole of
// a URL, which may hold a password.
func Production(text string) string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	for name := range strings.FieldsFuncSeq(text, separates) {
		if len(name) > 100 || strings.HasPrefix(name, "--no-") {
			continue
		}
		if HasWord(name, productionWords...) && !HasWord(name, nonProductionWords...) {
			return name
		}
	}
	return ""
}

// Words splits a name such as "db:reset-all", "dropSchema" or "DATABASE_URL" into its words, in lower case.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		camelHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if camelHump || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// HasWord reports whether any of the wanted words, which are in lower case, is a word of the name.
func HasWord(name string, wanted ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(wanted, word) })
}
