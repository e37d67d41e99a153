package summary

import (
	"fmt"
	"slices"
	"strings"
)

// A tally counts values, up to a limit of different ones.
type tally struct {
	index    map[string]int
	values   []tallied
	overflow bool // some values were not counted
}

type tallied struct {
	text  string
	count int
	first place
}

// add counts a value, which stands at p. It is left out if it is new and the tally has limit values already.
func (t *tally) add(text []byte, count int, p place, limit int) {
	if i, ok := t.index[string(text)]; ok {
		t.values[i].count += count
		return
	}
	if len(t.values) >= limit {
		t.overflow = true
		return
	}
	if t.index == nil {
		t.index = map[string]int{}
	}
	v := tallied{string(text), count, p}
	t.index[v.text] = len(t.values)
	t.values = append(t.values, v)
}

// ranked returns the values, commonest first.
func (t *tally) ranked() []tallied {
	values := slices.Clone(t.values)
	slices.SortStableFunc(values, func(a, b tallied) int { return b.count - a.count })
	return values
}

// distinct says how many different values there are, as in "3 files".
func (t *tally) distinct(noun string) string {
	if t.overflow {
		return "over " + plural(len(t.values), noun)
	}
	return plural(len(t.values), noun)
}

// list gives the commonest values with their counts, in about width bytes.
func (t *tally) list(width int) string {
	var parts []string
	for i, v := range t.ranked() {
		if width <= 0 {
			parts = append(parts, fmt.Sprintf("%d more", len(t.values)-i))
			break
		}
		parts = append(parts, fmt.Sprintf("%s %d×", label(v.text), v.count))
		width -= len(parts[i]) + 2
	}
	return strings.Join(parts, ", ")
}

// section lists the commonest values, one a line.
func (t *tally) section(title string, weight, most int) section {
	s := section{title: title, weight: weight, total: len(t.values)}
	for _, v := range t.ranked()[:min(len(t.values), most)] {
		s.entries = append(s.entries, entry{text: fmt.Sprintf("  %d× %s", v.count, clip([]byte(v.text), narrow))})
	}
	return s
}

func label(value string) string {
	if value == "" {
		return "(empty)"
	}
	return clip([]byte(value), 60)
}
