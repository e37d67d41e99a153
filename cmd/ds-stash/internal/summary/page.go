package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxEntries is more than any section has room for.
const maxEntries = 40

// A section is a titled list of findings, best first.
type section struct {
	title   string
	weight  int  // its share of the budget when sections compete
	total   int  // how many findings there are, if the reader should know of those left out
	byLine  bool // print in the order of the source
	whole   bool // prints its lines even if another section shows them, so that it has no gaps
	entries []entry
}

// An entry is one finding, printed whole or not at all.
type entry struct {
	spot          // its line is 0 unless it shows a place in the source
	text  string  // one line
	trail []entry // lines that explain it
	noted bool    // says more than its line, so is worth printing even if the line is shown elsewhere
}

// entry quotes the line at p.
func (s *source) entry(p spot, width int) entry { return entry{spot: p, text: s.quote(p, width)} }

// plain reports whether e only quotes a line, so that nothing is lost if another section shows that line instead.
func (e entry) plain() bool { return !e.noted && len(e.trail) == 0 }

// repeats reports whether e shows the same text as o. Parts of one long line that are far apart are different texts.
func (e entry) repeats(o entry) bool {
	return e.line > 0 && e.line == o.line && max(e.at-o.at, o.at-e.at) < narrow
}

// A page is a choice of entries within a budget.
type page struct {
	room  int
	parts []part
}

// A part is a section's progress on a page.
type part struct {
	section
	next    int // the index of the entry to offer next
	used    int // bytes
	taken   int // entries that were chosen, not counting their trails
	skipped int // entries whose line is shown elsewhere
	chosen  []entry
}

// layOut prints the headline and as much of each section as fits.
func layOut(src *source, headline string, sections []section, budget int) string {
	const footerRoom = 70
	p := page{room: budget - len(headline) - 1 - footerRoom}
	for _, s := range sections {
		p.parts = append(p.parts, part{section: s})
	}
	for i := p.neediest(); i >= 0; i = p.neediest() {
		p.offer(i)
	}
	var b strings.Builder
	b.WriteString(headline + "\n")
	lines := map[int]bool{}
	for _, part := range p.parts {
		part.print(&b)
		for _, e := range part.chosen {
			lines[e.line] = true
		}
	}
	delete(lines, 0)
	if left := src.count - len(lines); left > 0 && src.count > 1 {
		fmt.Fprintf(&b, "Left out: %s, and text cut at %s\n", plural(left, "line"), cutMark)
	} else if strings.Contains(b.String(), cutMark) {
		b.WriteString("Left out: text cut at " + cutMark + "\n")
	}
	return fit(b.String(), budget)
}

// neediest returns the part, of those with entries left, that has had the fewest bytes for its weight, or -1.
func (p *page) neediest() int {
	found := -1
	for i, c := range p.parts {
		if c.next >= len(c.entries) {
			continue
		}
		if found < 0 || c.used*p.parts[found].weight < p.parts[found].used*c.weight {
			found = i
		}
	}
	return found
}

// offer gives part i its next entry, if that is new and fits. A line belongs to the first section that wants it.
func (p *page) offer(i int) {
	const countRoom = len(" (40 of 10000000):\n")
	to := &p.parts[i]
	e := to.entries[to.next]
	to.next++
	if e.plain() && !to.whole && p.shows(i, e) {
		to.skipped++
		return
	}
	lines := slices.DeleteFunc(append([]entry{e}, e.trail...), func(l entry) bool {
		return !l.noted && slices.ContainsFunc(to.chosen, l.repeats)
	})
	cost := 0
	for _, l := range lines {
		cost += len(l.text) + 1
	}
	if len(to.chosen) == 0 {
		cost += len(to.title) + countRoom
	}
	if cost > p.room {
		// Passing on to shorter entries would leave unexplained gaps in the ranking.
		to.next = len(to.entries)
		return
	}
	p.room -= cost
	to.used += cost
	to.taken++
	to.chosen = append(to.chosen, lines...)
	for _, l := range lines {
		if !to.whole {
			p.withdraw(i+1, l)
		}
	}
}

// shows reports whether part i or an earlier one has e's text.
func (p *page) shows(i int, e entry) bool {
	return slices.ContainsFunc(p.parts[:i+1], func(c part) bool { return slices.ContainsFunc(c.chosen, e.repeats) })
}

// withdraw removes plain copies of e from the parts from i on.
func (p *page) withdraw(i int, e entry) {
	for ; i < len(p.parts); i++ {
		c := &p.parts[i]
		if n := slices.IndexFunc(c.chosen, e.repeats); n >= 0 && !c.whole && c.chosen[n].plain() {
			p.room += len(c.chosen[n].text) + 1
			c.chosen = slices.Delete(c.chosen, n, n+1)
			c.taken--
			c.skipped++
		}
	}
}

func (p part) print(b *strings.Builder) {
	if len(p.chosen) == 0 {
		return
	}
	b.WriteString(p.title)
	if total := p.total - p.skipped; total > max(1, p.taken) {
		fmt.Fprintf(b, " (%d of %d)", max(1, p.taken), total)
	}
	b.WriteString(":\n")
	if p.byLine {
		slices.SortStableFunc(p.chosen, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	}
	for _, e := range p.chosen {
		b.WriteString(e.text + "\n")
	}
}

// fit cuts text, which ends in a newline, when the budget is too small even for a headline.
func fit(text string, budget int) string {
	switch {
	case len(text) <= budget:
		return text
	case budget < 1:
		return ""
	}
	if i := strings.LastIndexByte(text[:budget], '\n'); i >= 0 {
		return text[:i+1]
	}
	return text[:boundary(text, budget-1)] + "\n"
}

// best returns as many of the items as a section can use.
func best[T any](items []T) []T { return items[:min(len(items), maxEntries)] }
