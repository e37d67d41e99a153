package search

import (
	"bytes"
	"iter"
	"math"
	"unicode/utf8"
)

const (
	// longLine is the length past which a line is searched and shown in parts.
	longLine = 600
	// reach is the distance within which words in a long line are sure to be in one part, and so to match together.
	reach = 200
)

// A candidate is a passage that matches: a line, or a part of a long one.
type candidate struct {
	grade      Grade
	have       wordSet
	passage    []byte
	number     int // of the line
	start, end int // of the line, in the text
	at         int // of the match, in the line
}

// A scan is what one pass over a text found.
type scan struct {
	candidates []candidate
	counts     [noMatch]int    // the matches of each grade
	passages   int             // all passages, whether they match or not
	sets       map[wordSet]int // the matches that have exactly these words
	kept       map[kind]int    // the candidates of each kind
}

// Passages of one kind are alike until BM25 ranks them, so only the first HitLimit of each are kept.
type kind struct {
	grade Grade
	have  wordSet
}

func (q Query) scan(data []byte) *scan {
	s := &scan{sets: map[wordSet]int{}, kept: map[kind]int{}}
	var folded []byte
	number, start := 0, 0
	for line := range bytes.Lines(data) {
		number++
		best := candidate{grade: noMatch}
		for offset, passage := range passages(line, max(reach, len(q.exact))) {
			s.passages++
			folded = fold(folded[:0], passage)
			grade, have, at := q.match(passage, folded)
			if grade == noMatch {
				continue
			}
			// Parts overlap, and one excerpt shows matches that are close together.
			c := candidate{grade, have, passage, number, start, start + len(line), offset + at}
			if best.grade != noMatch && c.at-best.at >= reach {
				s.add(best)
				best = c
			} else if grade < best.grade {
				best = c
			}
		}
		if best.grade != noMatch {
			s.add(best)
		}
		start += len(line)
	}
	return s
}

func (s *scan) add(c candidate) {
	s.counts[c.grade]++
	s.sets[c.have]++
	if k := (kind{c.grade, c.have}); s.kept[k] < HitLimit {
		s.kept[k]++
		s.candidates = append(s.candidates, c)
	}
}

// rarities returns each word's inverse document frequency, as BM25 has it.
func (s *scan) rarities() (rarity [wordLimit]float64) {
	for n := range rarity {
		with := 0
		for have, count := range s.sets {
			with += count * int(have>>n&1)
		}
		rarity[n] = math.Log(1 + (float64(s.passages-with)+0.5)/(float64(with)+0.5))
	}
	return rarity
}

// passages yields a line, or overlapping parts of a long one with their offsets. The parts overlap by at least step
// bytes, so a match of up to that length is whole in one of them.
func passages(line []byte, step int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if len(line) <= longLine {
			yield(0, line)
			return
		}
		for from, middle := 0, cut(line, step); ; {
			to := cut(line, middle+step)
			if !yield(from, line[from:to]) || to == len(line) {
				return
			}
			from, middle = middle, to
		}
	}
}

// cut returns an offset at or soon after at that splits no character, and if possible no word.
func cut(line []byte, at int) int {
	for limit := at + 40; at < len(line); at++ {
		if utf8.RuneStart(line[at]) && (at >= limit || !midWord(line, at)) || at >= limit+utf8.UTFMax {
			return at
		}
	}
	return len(line)
}
