// Package search finds plain text in stored results. [Parse] a query, make a [Search] of it, add each text, and ask
// for the results.
//
// A scan finds the passages that match and grades them. BM25 orders those of one grade. There is no index on disk, so
// the time grows with the text. In return, words are found at any length in scripts that have no spaces.
package search

import (
	"bytes"
	"cmp"
	"slices"
)

// HitLimit is the most hits that a search keeps.
const HitLimit = 500

// A Hit is a passage that matches.
type Hit struct {
	Handle string
	Grade  Grade
	// Lines has the line that matches and its neighbours, in order.
	Lines []Line

	folded string  // the passage, for BM25
	rarity float64 // how rare the words are that it has; 0 unless its grade is SomeWords
	bm25   float64
}

// Results is what a search found.
type Results struct {
	// Hits is the best of them, best first.
	Hits  []Hit
	Total int
}

// A Search looks for its Query in one text after another.
type Search struct {
	Query  Query
	hits   []Hit
	counts [noMatch]int
}

// Add searches one text, and keeps no reference to it. Of two equal hits, the one added first ranks first.
func (s *Search) Add(handle string, data []byte) {
	found := s.Query.scan(data)
	for grade, count := range found.counts {
		s.counts[grade] += count
	}
	rarities := found.rarities()
	rarity := func(c candidate) (sum float64) {
		for n := range s.Query.words {
			if c.grade == SomeWords && c.have>>n&1 != 0 {
				sum += rarities[n]
			}
		}
		return sum
	}
	slices.SortStableFunc(found.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.grade, b.grade), cmp.Compare(rarity(b), rarity(a)))
	})
	for _, c := range found.candidates[:min(len(found.candidates), HitLimit)] {
		folded := fold(nil, bytes.TrimSpace(c.passage)) // untrimmed, a line would lose rank for its indentation
		s.hits = append(s.hits, Hit{Handle: handle, Grade: c.grade, Lines: c.excerpt(data), folded: string(folded), rarity: rarity(c)})
	}
	slices.SortStableFunc(s.hits, compare)
	s.hits = s.hits[:min(len(s.hits), HitLimit)]
}

// Results ranks what was found. Loose matches are left out when there are close ones, since they cost tokens.
func (s *Search) Results() (Results, error) {
	if len(s.hits) == 0 {
		return Results{}, nil
	}
	loosest := max(s.hits[0].Grade, Inside)
	if s.Query.spaced {
		loosest = max(loosest, AllWords)
	}
	r := Results{Hits: slices.DeleteFunc(slices.Clone(s.hits), func(h Hit) bool { return h.Grade > loosest })}
	for _, count := range s.counts[:loosest+1] {
		r.Total += count
	}
	if err := s.Query.score(r.Hits); err != nil {
		return Results{}, err
	}
	slices.SortStableFunc(r.Hits, compare)
	return r, nil
}

func compare(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Grade, b.Grade), cmp.Compare(b.rarity, a.rarity), cmp.Compare(b.bm25, a.bm25))
}
