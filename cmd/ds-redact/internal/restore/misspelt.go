package restore

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// anySpelling matches the inside of a placeholder in any letter case, with hyphens that are escaped, encoded or left out.
var anySpelling = sync.OnceValue(func() *regexp.Regexp {
	const hyphen = `(?:%2d|%252d|\\+u002d|\\+x2d|&#0*45;|&#x0*2d;|&hyphen;|&dash;|[\W_]){0,6}`
	return regexp.MustCompile(`(?i)REDACTED` + hyphen + `(SECRET|EMAIL|IP)` + hyphen + `([0-9a-f]{8,64})`)
})

// NewText returns the text that a change adds, without the backslashes that Markdown puts before the brackets of a
// placeholder. In another file they may belong to a pattern, in which the value itself would need escapes.
func NewText(c hook.FileChange, current string) string {
	if !strings.EqualFold(filepath.Ext(c.Path), ".md") {
		return c.New
	}
	found := uses(c.New)
	return replaceUses(c.New, found, func(i int) string {
		if written := c.New[found[i].start:found[i].end]; strings.Contains(current, written) {
			return written
		}
		return found[i].placeholder
	})
}

// A Misspelling is a placeholder in a spelling that is not restored.
type Misspelling struct{ Text, Placeholder string }

// MayBeOrdinary reports whether the text could as well be code or prose, as in: redactedSecret = "0123abcd".
func (m Misspelling) MayBeOrdinary() bool {
	return !strings.HasPrefix(m.Text, "REDACTED") || strings.ContainsAny(m.Text, ` "'=:(`)
}

// Misspellings returns those of a text for a file, or of a command line, in which brackets may be escaped.
func Misspellings(text string, isCommand bool) (found []Misspelling) {
	if !strings.Contains(strings.ToLower(text), "redacted") {
		return nil
	}
	rest := replacePlaceholders(text, func(string) string { return "x" })
	if isCommand {
		rest = replaceUses(text, uses(text), func(int) string { return "x" })
	}
	for _, m := range anySpelling().FindAllStringSubmatch(rest, -1) {
		for kind := secrets.Secret; kind <= secrets.IP; kind++ {
			if strings.EqualFold(kind.String(), m[1]) {
				found = append(found, Misspelling{Text: m[0], Placeholder: secrets.Placeholder(kind, strings.ToLower(m[2]))})
			}
		}
	}
	return found
}
