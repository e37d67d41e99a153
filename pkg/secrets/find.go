package secrets

import (
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// Find returns the values in text, in order. No match overlaps another or a
// placeholder. A value that colour codes interrupt is one match, with the codes in it.
func Find(text string, o *Options) []Match {
	s := scanner{o: o}
	s.scan(text, true)
	return s.found
}

// maxPasses bounds how often one line is read.
const maxPasses = 4

// A scanner applies the rules to one line after another.
type scanner struct {
	o     *Options
	found []Match

	view                   // the current line
	candidates []candidate // what the rules claim in it
	wasted     int         // how many of its bytes the rules have read and rejected
	drawing    drawing     // the last run in it that may be an SVG path

	previous string // the view of the line before
	block    block
	table    table
	aligned  alignedTable
	inIDList bool // the lines before have opened a list of ids, and not closed it
}

// A candidate is a place in the view that a rule takes for a value.
type candidate struct {
	Match
	denied bool // it has a prefix that the user or the project forbids
}

// scan adds the values in text to s.found and returns how many bytes of text it has finished with.
// If text is not final, the caller must pass the rest again, together with what follows it.
func (s *scanner) scan(text string, final bool) int {
	done := 0
	for done < len(text) {
		l, ok := firstLine(text[done:], final)
		if !ok {
			break
		}
		l, places := l.narrowed()
		s.read(l.text, l.seen, nil)
		if s.o.Secrets && !s.block.lookAhead(s.text, text[done+l.size:], final) {
			break
		}
		for _, m := range s.scanLine(l) {
			start, end := places.locate(m.Start, m.End)
			s.found = append(s.found, Match{done + start, done + end, m.Kind})
		}
		s.block.advance(s.text)
		s.table.advance(s.text, l.seen)
		s.aligned.advance(s.text, s.previous, l.seen)
		s.inIDList = opensIDList(s.text) || s.inIDList && isListItem(s.text)
		s.previous = s.text
		done += l.size
	}
	return done
}

// scanLine returns the values in l. Hiding a value changes what stands beside its
// neighbours, so the line is read again until it looks as it will once hidden.
// That is why hiding twice changes nothing.
func (s *scanner) scanLine(l line) []Match {
	var found []Match
	for range maxPasses {
		s.candidates = s.candidates[:0]
		s.wasted = 0
		s.drawing = drawing{}
		s.applyRules(l.seen)
		if len(s.candidates) == 0 {
			break
		}
		n := len(found)
		for _, c := range s.settle() {
			start, end := s.locate(c.Start, c.End)
			found = append(found, Match{start, end, c.Kind})
		}
		if len(found) == n {
			break
		}
		slices.SortFunc(found, func(a, b Match) int { return a.Start - b.Start })
		s.read(l.text, l.seen, found)
	}
	return found
}

// applyRules runs the rules on the current line. seen has the classes of the line's bytes, by which
// a rule that cannot match is skipped.
func (s *scanner) applyRules(seen chars.Class) {
	if len(s.source) > 0 {
		seen = ^chars.Class(0) // an escape may stand for any byte
	}
	if len(s.o.ExtraPrefixes) > 0 {
		s.findPrefixes(s.o.ExtraPrefixes)
	}
	if s.o.Secrets && len(s.o.DenyPrefixes) > 0 {
		s.findPrefixes(s.o.DenyPrefixes)
	}
	if s.o.Secrets && seen&chars.Alnum != 0 {
		s.findKeyLines()
		s.findTokens()
		s.findNamed(seen)
		s.findInAlignedColumns()
		if seen&chars.Equals != 0 {
			s.findCookies()
		}
		if seen&chars.Bar != 0 {
			s.findInCells()
		}
		if seen&chars.Colon != 0 {
			s.findPgpass()
		}
		if seen&chars.Dash != 0 && (seen&chars.Bar != 0 || strings.Contains(s.text, "<<<")) {
			s.findPiped()
		}
		if seen&chars.AtSign != 0 {
			s.findURLPasswords()
		}
	}
	if s.o.Emails && seen&chars.AtSign != 0 {
		s.findEmails()
	}
	if s.o.IPs && seen&chars.Digit != 0 {
		if seen&chars.Dot != 0 {
			s.findIPv4()
		}
		if seen&chars.Colon != 0 {
			s.findIPv6()
		}
	}
}

// claim records text[start:end] as a value, unless it has a placeholder in it.
func (s *scanner) claim(start, end int, kind Kind) {
	if start < end && strings.IndexByte(s.text[start:end], chars.Hidden) < 0 {
		s.candidates = append(s.candidates, candidate{Match: Match{start, end, kind}})
	}
}

// exhausted counts n bytes that a rule has read and rejected, and reports whether too many have been
// for this line. The rule must then go on after those bytes, and not inside them, to keep the time linear.
func (s *scanner) exhausted(n int) bool {
	s.wasted += n
	return s.wasted > 4*len(s.text)
}

// settle turns the candidates into values that do not overlap and are not exempt.
// Overlapping secrets become one, so that no tail is left; an address gives way to a secret.
func (s *scanner) settle() []candidate {
	slices.SortFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, int(a.Kind-b.Kind))
	})
	kept := s.candidates[:0]
	for _, c := range s.candidates {
		if len(kept) == 0 || kept[len(kept)-1].End <= c.Start {
			kept = append(kept, c)
			continue
		}
		if c.Kind != Secret {
			continue
		}
		last := &kept[len(kept)-1]
		if last.Kind == Secret {
			last.End = max(last.End, c.End)
			last.denied = last.denied || c.denied
		} else {
			*last = c
		}
	}
	return slices.DeleteFunc(kept, func(c candidate) bool {
		value := s.text[c.Start:c.End]
		if c.denied {
			return slices.Contains(s.o.Allow, value)
		}
		return s.o.Allows(value, c.Kind)
	})
}
