// Package deeds holds what a subagent is about to do against the classifier's table of risks. It reads words, and
// understands neither files nor shell: stopping a command is ds-guard's job.
package deeds

import (
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

// RiskyPath reports whether a file's path from its project's root names a risk, as "auth/session.go" and ".env" do.
func RiskyPath(file string) bool {
	envIsCode := strings.Contains(file, "env") && !strings.Contains(file, ".env") // as in "vite-env.d.ts"
	return names(file, 1, func(h lexicon.Hazard) bool {
		holdsSecrets := h == lexicon.Hazard{Risk: catalog.RiskSecrets, Role: lexicon.CommandObject}
		return h.Role == lexicon.Explicit || holdsSecrets && !envIsCode
	})
}

// names reports whether a text has a phrase of at least so many words from one of the wanted rows of the table.
func names(text string, leastWords int32, wanted func(lexicon.Hazard) bool) bool {
	return slices.ContainsFunc(lexicon.Shipped().Match(words.Split(text)), func(hit lexicon.Hit) bool {
		i, isHazard := hit.Entry.Hazard()
		return isHazard && hit.Last-hit.First+1 >= leastWords && wanted(lexicon.Hazards[i])
	})
}
