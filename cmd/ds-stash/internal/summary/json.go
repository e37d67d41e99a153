package summary

import (
	"bytes"
	"fmt"
	"slices"
)

// A path is a node with its name as jq writes it.
type path struct {
	*node
	name   string
	parent *node
	depth  int
	rank   int // grows with depth, and faster under keys that few objects have
}

// jsonView describes one JSON document, or a series of them.
func jsonView(src *source) (view, bool) {
	s := scanner{data: src.data, spot: spot{1, src.start}}
	if !s.scan() {
		return view{}, false
	}
	paths := pathsUnder(path{node: &s.root}, nil)
	strays := section{title: "Not JSON", weight: 3, byLine: true}
	for _, p := range s.strays {
		strays.entries = append(strays.entries, src.entry(p, wide))
	}
	v := view{shape: s.shape(paths), sections: []section{structure(paths), oddRecords(src, paths), strays}, ends: 1, records: true}
	if s.root.seen == 1 && src.count > 10 {
		v.ends = 3
	}
	return v, true
}

func pathsUnder(p path, found []path) []path {
	for _, c := range p.children {
		child := path{c, p.name + c.step, p.node, p.depth + 1, p.rank + 1}
		if 10*c.seen < p.objects {
			child.rank += 2
		}
		if child.name[0] == '[' {
			child.name = "." + child.name
		}
		found = pathsUnder(child, append(found, child))
	}
	return found
}

func (s *scanner) shape(paths []path) string {
	var text string
	switch root := &s.root; {
	case root.seen > 1:
		text = "JSON: " + plural(root.seen, "document")
	case root.element != nil:
		text = "JSON array of " + plural(root.element.seen, "item")
	default:
		text = "JSON object"
		most := 1
		for _, p := range paths {
			if p.parent.seen == 1 && p.seen > most {
				most = p.seen
				text = fmt.Sprintf("JSON object with %d items at %s", p.seen, clip([]byte(p.name), narrow))
			}
		}
	}
	if !blank(s.data[s.at:]) {
		text += "; the structure is sampled from the first " + size(s.at)
	} else if len(s.stack) > 0 {
		text += "; cut off before its end"
	}
	if s.partial {
		text += "; too deep or wide to count every path"
	}
	return text
}

// structure has a line for each path. Shallow and common paths come first, and are printed in the document's order.
func structure(paths []path) section {
	type ranked struct {
		entry
		rank int
	}
	var lines []ranked
	for i, p := range paths {
		text := p.describe()
		if text == "" {
			continue
		}
		lines = append(lines, ranked{entry{spot: spot{at: i}, text: "  " + clip([]byte(p.name), narrow) + text}, p.rank})
	}
	slices.SortStableFunc(lines, func(a, b ranked) int { return a.rank - b.rank })
	s := section{title: "Structure", weight: 7, total: len(lines), byLine: true}
	for _, l := range lines[:min(len(lines), 2*maxEntries)] {
		s.entries = append(s.entries, l.entry)
	}
	return s
}

// describe returns what follows the path's name, or nothing if its children say it all.
func (p path) describe() string {
	count := ""
	if p.node == p.parent.element || p.node == p.parent.member || p.seen != p.parent.objects {
		count = fmt.Sprintf(" (%d×)", p.seen)
	}
	switch {
	case p.scalars.count == p.seen:
		return count + ": " + p.scalars.describe()
	case p.scalars.count > 0:
		return fmt.Sprintf("%s: %d nested, else %s", count, p.objects+p.arrays, p.scalars.describe())
	case len(p.children) == 0 && p.depth < maxDepth:
		return count + ": empty"
	case p.element != nil && p.element.scalars.count > 0:
		return ""
	}
	return count
}

func oddRecords(src *source, paths []path) section {
	var odd []oddity
	for _, p := range paths {
		name := clip([]byte(p.name), 80)
		odd = append(odd, p.scalars.oddities(name)...)
		if p.rareIn(p.parent) && p.parent.rareKeys() <= maxExceptions {
			score := float64(max(neutral, severityOf([]byte(p.key)))) + 0.9/float64(p.seen)
			odd = append(odd, oddity{p.first, fmt.Sprintf("has %s (%d×)", name, p.seen), score})
		}
	}
	odd = rankOddities(odd)
	s := section{title: "Odd records", weight: 5, total: len(odd), byLine: true}
	for _, o := range best(odd) {
		text := fmt.Sprintf("%s, line %d, in %s", o.why, o.line, clip(record(src.data[o.record:]), wide))
		s.entries = append(s.entries, entry{spot: o.spot, text: text, noted: true})
	}
	return s
}

// rareIn reports whether n is a key that very few of its parent's objects have.
func (n *node) rareIn(parent *node) bool {
	return n.key != "" && parent.objects >= 20 && n.seen <= max(1, parent.objects/100)
}

func (n *node) rareKeys() int {
	count := 0
	for _, c := range n.children {
		if c.rareIn(n) {
			count++
		}
	}
	return count
}

// record returns the start of the value that b starts with, on one line.
func record(b []byte) []byte {
	b = upTo(b, longLine)
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			_, n := scalar(b[i:])
			if n == 0 {
				return oneLine(b)
			}
			i += n - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth <= 0 {
				return oneLine(b[:i+1])
			}
		case ',':
			if depth == 0 {
				return oneLine(b[:i])
			}
		}
	}
	return oneLine(b)
}

func oneLine(b []byte) []byte {
	var out []byte
	for l := range bytes.Lines(b) {
		out = append(out, bytes.TrimSpace(l)...)
	}
	return out
}
