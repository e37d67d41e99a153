package summary

import "slices"

const (
	maxGroups   = 16_000 // each severity has its own, smaller limit, so that noise cannot crowd out an error
	maxSiblings = 24     // groups in one family
	maxMeasured = 1000   // groups whose numbers are followed
	maxVariants = 32     // exact shapes that are counted in one severe group
	pieceSize   = 500    // a long line is read in pieces
)

// A survey is what one pass over the lines learns.
type survey struct {
	src      *source
	words    vocabulary
	families map[uint64][]*group
	groups   []*group
	levels   [fatal + 1]int // groups of each severity
	read     int            // lines and pieces that are not blank
}

// A group is a set of similar lines.
type group struct {
	first    spot // at the severe word, if any
	last     int  // the number of its last line, or 0 if that is not known
	count    int
	severity severity
	piece    bool       // it holds pieces of long lines, and not whole lines
	fields   []uint32   // those of its first line's shape
	numbers  []extremes // by field
	variants []group    // the first exact shapes in a severe group
}

func surveyOf(src *source) *survey {
	s := &survey{src: src, words: newVocabulary(len(src.data)), families: map[uint64][]*group{}}
	var sh shape
	for l := range src.lines {
		if len(l.text) > longLine {
			s.addPieces(l, &sh)
			continue
		}
		sh.read(l, &s.words)
		if sh.n > 0 {
			s.read++
			s.add(l, &sh)
		}
	}
	for _, g := range s.groups {
		if burst := g.splitBurst(); burst != nil {
			s.groups = append(s.groups, burst)
		}
	}
	return s
}

// addPieces groups the pieces of a long line by their severe word alone, as they start anywhere.
func (s *survey) addPieces(l line, sh *shape) {
	for len(l.text) > 0 {
		n := min(len(l.text), pieceSize)
		limit := min(len(l.text), 2*pieceSize)
		for n < limit && l.text[n] != ' ' && l.text[n] != ',' {
			n++
		}
		piece := line{l.spot, l.text[:n]}
		sh.read(piece, &s.words)
		s.read++
		sh.n = 0 // drops the fields, so that only the severe word is compared
		if sh.severity > neutral {
			s.add(piece, sh)
		}
		l.at += n
		l.text = l.text[n:]
	}
}

// add counts a line in the group that is most like it, or starts a group.
func (s *survey) add(l line, sh *shape) {
	key := sh.family()
	siblings := s.families[key]
	g := closest(siblings, sh)
	if g == nil {
		if s.levels[sh.severity] >= maxGroups>>sh.severity {
			return
		}
		s.levels[sh.severity]++
		g = &group{first: spot{l.line, l.at + sh.focus}, severity: sh.severity, piece: sh.n == 0, fields: slices.Clone(sh.fields[:sh.n])}
		if len(s.groups) < maxMeasured {
			g.numbers = make([]extremes, sh.n)
		}
		s.groups = append(s.groups, g)
		if len(siblings) < maxSiblings {
			s.families[key] = append(siblings, g)
		} else {
			siblings[smallest(siblings)] = g
		}
	}
	g.count++
	g.last = l.line
	if g.severity > neutral && g.numbers != nil {
		g.addVariant(l, sh)
	}
	for i := range g.numbers {
		if at := sh.numbers[i] - 1; at >= 0 {
			if v, ok := quantity(l.text[at:]); ok {
				g.numbers[i].add(v, place{spot: spot{l.line, l.at + at}})
			}
		}
	}
}

func (g *group) addVariant(l line, sh *shape) {
	for i := range g.variants {
		if v := &g.variants[i]; slices.Equal(v.fields, sh.fields[:sh.n]) {
			v.count++
			v.last = l.line
			return
		}
	}
	if len(g.variants) < maxVariants {
		first := spot{l.line, l.at + sh.focus}
		fields := slices.Clone(sh.fields[:sh.n])
		g.variants = append(g.variants, group{first: first, last: l.line, count: 1, severity: g.severity, fields: fields})
	}
}

// splitBurst takes out the exact shape that makes up most of a group, so that
// one failing route is not counted under the odd failures of others.
func (g *group) splitBurst() *group {
	for i := range g.variants {
		if v := &g.variants[i]; len(g.variants) > 1 && v.count >= 20 && 2*v.count > g.count {
			g.count -= v.count
			if i == 0 {
				g.first = g.variants[1].first
			}
			if g.last == v.last {
				g.last = 0
			}
			return v
		}
	}
	return nil
}

// closest returns the group that a line belongs to, if any. Errors must be more
// alike than other lines, as merging two would hide one.
func closest(siblings []*group, sh *shape) *group {
	var found *group
	need := 50
	if sh.severity >= failure {
		need = 70
	}
	for _, g := range siblings {
		if n := sh.likeness(g.fields); n == 100 {
			return g
		} else if n >= need {
			found, need = g, n+1
		}
	}
	return found
}

func smallest(groups []*group) int {
	least := 0
	for i, g := range groups {
		if g.count < groups[least].count {
			least = i
		}
	}
	return least
}

// varied reports whether so few lines repeat, as in prose or code, that being rare means nothing.
func (s *survey) varied() bool {
	repeats := 0
	for _, g := range s.groups {
		if g.count > 3 {
			repeats += g.count
		}
	}
	fewRepeat := 10*repeats < 6*s.read // under 60%
	manyWords := s.words.used > s.read+200
	return fewRepeat || manyWords
}
