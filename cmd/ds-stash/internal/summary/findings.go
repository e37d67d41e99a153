package summary

import (
	"cmp"
	"fmt"
	"slices"
)

// few is the most times that a rare word or line occurs.
const few = 3

// severe lists errors and warnings: the worst first, and of those the rarest.
// The commonest error comes second, as it is the other thing a reader asks for.
func (s *survey) severe(weight int) section {
	groups := s.filter(func(g *group) bool {
		return g.severity > neutral && !isFrame(s.src.lineOf(g.first).text)
	})
	rank := func(g *group) int {
		if g.count <= few {
			return 2*int(g.severity) + 1
		}
		return 2 * int(g.severity)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(rank(b)-rank(a), b.count-a.count) })
	if i := commonestFailure(groups); i > 1 {
		g := groups[i]
		groups = slices.Insert(slices.Delete(groups, i, i+1), 1, g)
	}
	out := section{title: "Severe", weight: weight, total: len(groups), byLine: true}
	for i, g := range best(spread(groups)) {
		e := s.entry(g, wide)
		if g.severity >= failure && !g.piece && (g.count <= few || i < 4) {
			for _, l := range s.src.trace(g.first) {
				e.trail = append(e.trail, s.src.entry(l.spot, narrow))
			}
		}
		out.entries = append(out.entries, e)
	}
	return out
}

// spread moves a group to the back when two before it are much like it, so that one noisy kind cannot fill a section.
func spread(groups []*group) []*group {
	var front, back []*group
	for _, g := range groups {
		if len(front) == maxEntries {
			break
		}
		alike := 0
		for _, f := range front {
			if f.severity == g.severity && overlap(f.fields, g.fields) {
				alike++
			}
		}
		if alike >= 2 {
			back = append(back, g)
		} else {
			front = append(front, g)
		}
	}
	return append(front, back[:min(len(back), 4)]...)
}

// overlap reports whether more than half of b's fields with words are in a.
func overlap(a, b []uint32) bool {
	balance := 0
	for _, f := range b {
		if f == 0 {
			continue
		}
		if slices.Contains(a, f) {
			balance++
		} else {
			balance--
		}
	}
	return balance > 0
}

func commonestFailure(groups []*group) int {
	found, most := -1, few
	for i, g := range groups {
		if g.severity >= failure && g.count > most {
			found, most = i, g.count
		}
	}
	return found
}

// repeated lists the commonest kinds of line that are not severe.
func (s *survey) repeated(weight int) section {
	least := s.read / 500
	if s.varied() {
		least = s.read / 30
	}
	groups := s.filter(func(g *group) bool {
		return g.severity == neutral && g.count > max(few, least) && slices.Max(g.fields) > 0
	})
	if len(groups) == 0 {
		groups = s.filter(func(g *group) bool { return g.severity == neutral && g.count > max(few, s.read/10) })
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return b.count - a.count })
	out := section{title: "Repeated", weight: weight, total: len(groups)}
	for _, g := range groups[:min(len(groups), 12)] {
		out.entries = append(out.entries, s.entry(g, narrow))
	}
	return out
}

// A rarity says what makes a line count as rare.
type rarity int

const (
	byWords         rarity = iota // it has words that the other lines lack
	byWordsAndShape               // or it has a shape that they lack
)

// rare lists the rare lines, the most unusual first.
func (s *survey) rare(weight int, by rarity) section {
	type candidate struct {
		spot
		score int
	}
	var found []candidate
	for _, w := range s.words.slots {
		if w.count > 0 && w.count <= few {
			found = append(found, candidate{w.first, few + 1 - int(w.count)})
		}
	}
	for _, g := range s.groups {
		if by == byWordsAndShape && g.count <= few && g.severity == neutral {
			found = append(found, candidate{g.first, 2})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return a.at - b.at })
	var lines []candidate
	for _, c := range found {
		if n := len(lines) - 1; n >= 0 && lines[n].line == c.line && c.at-lines[n].at < wide {
			lines[n].score += c.score
		} else {
			lines = append(lines, c)
		}
	}
	lines = slices.DeleteFunc(lines, func(c candidate) bool {
		// A score of 2 may be only a new arrangement of common words, which means little where there are many.
		unremarkable := c.score <= 2 && len(s.groups) > 100
		return unremarkable || isFrame(s.src.lineOf(c.spot).text)
	})
	slices.SortStableFunc(lines, func(a, b candidate) int { return b.score - a.score })
	out := section{title: "Rare", weight: weight, total: len(lines), byLine: true}
	if len(lines) > max(maxEntries, min(s.read/5, 10*maxEntries)) {
		// Where so many lines are rare, a few examples are enough.
		out.weight = 1
		lines = lines[:6]
	}
	for _, c := range best(lines) {
		out.entries = append(out.entries, s.src.entry(c.spot, wide))
	}
	return out
}

// outliers lists lines with a number far above that of similar lines.
func (s *survey) outliers() section {
	var spikes []extremes
	for _, g := range s.groups {
		for _, e := range g.numbers {
			if 10*e.n >= 9*g.count && e.spike() {
				spikes = append(spikes, e)
			}
		}
	}
	slices.SortStableFunc(spikes, func(a, b extremes) int { return cmp.Compare(b.high/(b.second+1e-9), a.high/(a.second+1e-9)) })
	out := section{title: "A number far above that of similar lines", weight: 1, byLine: true}
	for _, e := range spikes[:min(len(spikes), 3)] {
		out.entries = append(out.entries, s.src.entry(e.highAt.spot, wide))
	}
	return out
}

func (s *survey) filter(keep func(*group) bool) []*group {
	return slices.DeleteFunc(slices.Clone(s.groups), func(g *group) bool { return !keep(g) })
}

// entry quotes a group's first line, with its count and, for bad news, where it ends.
func (s *survey) entry(g *group, width int) entry {
	e := s.src.entry(g.first, width)
	switch {
	case g.count == 1:
		return e
	case g.piece:
		e.text = fmt.Sprintf("%d× or more, like %s", g.count, e.text)
	case g.severity > neutral && g.last > 0:
		e.text = fmt.Sprintf("%d× until line %d, like %s", g.count, g.last, e.text)
	default:
		e.text = fmt.Sprintf("%d× like %s", g.count, e.text)
	}
	e.noted = true
	return e
}
