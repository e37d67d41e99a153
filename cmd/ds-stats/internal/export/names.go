package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// MaxNames is the most models or formats in one table.
const MaxNames = 50

const maxNameLength = 80

// Tidy makes every name printable and short, and folds the smallest entries of a long table into Other.
func (e *Export) Tidy() {
	for _, table := range []*map[string]int64{&e.Spawns.HeldBy, &e.Spawns.RuleHits} {
		tidy(table, func(n int64) float64 { return float64(n) })
	}
	if e.Escalations.ByCause != nil { // An export without escalations has no key for them.
		tidy(&e.Escalations.ByCause, func(n int64) float64 { return float64(n) })
	}
	for _, table := range []*map[string]Model{&e.Models.Subagents, &e.Models.Main} {
		tidy(table, func(m Model) float64 { return m.Cost })
	}
	for _, table := range []*map[string]Runs{&e.Compaction.Agents, &e.Compaction.People} {
		tidy(table, func(r Runs) float64 { return float64(r.Before) })
	}
}

func tidy[T any](table *map[string]T, size func(T) float64) {
	tidied := map[string]T{}
	for i, name := range Ranked(*table, size) {
		key := Other
		if i < MaxNames-1 || len(*table) <= MaxNames {
			key = printable(name)
		}
		tidied[key] = Plus(tidied[key], (*table)[name])
	}
	*table = tidied
}

// Ranked returns a table's names, the largest entry first.
func Ranked[T any](table map[string]T, size func(T) float64) []string {
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Or(cmp.Compare(size(table[b]), size(table[a])), cmp.Compare(a, b))
	})
}

// printable shortens a name and reduces it to printable ASCII, which cannot command a terminal or change the direction
// of text, and takes one column for each byte. An empty name becomes Other.
func printable(name string) string {
	short := fmt.Sprintf("%.*s", maxNameLength, name)
	ascii := strings.Map(func(r rune) rune {
		if r < ' ' || r >= unicode.MaxASCII {
			return '?'
		}
		return r
	}, short)
	return cmp.Or(strings.TrimSpace(ascii), Other)
}
