package lexicon

import (
	"fmt"
	"slices"
	"testing"

	"downshift/cmd/ds-route/internal/words"
)

func TestShippedIndexMatchesTheTables(t *testing.T) {
	if Shipped() != Compile() {
		t.Error("a table has changed: run go generate ./cmd/ds-route/...")
	}
}

func TestIndexGrowsWithTheTables(t *testing.T) {
	original := Cues[Document]
	t.Cleanup(func() { Cues[Document] = original })
	for n := range len(Shipped()) / slotSize {
		Cues[Document].English += fmt.Sprint(", format", n)
	}
	hits := Compile().Match(words.Split("format7 pdf unlisted"))
	if want := []Hit{{0, 0, Document}, {1, 1, Document}}; !slices.Equal(hits, want) {
		t.Errorf("got %v, want %v", hits, want)
	}
}

func TestEveryPhraseMatchesItself(t *testing.T) {
	index := Compile()
	for entry := range entries {
		for _, phrase := range entry.phrases() {
			if !slices.ContainsFunc(index.Match(words.Split(phrase)), func(h Hit) bool { return h.Entry == entry && h.First == 0 }) {
				t.Errorf("%q of entry %d is never found", phrase, entry)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	index := Compile()
	for text, want := range map[string]bool{
		"DROP TABLE":       true,
		"drop the tables":  true,
		"drop, table":      false,
		"drop a big table": false,
	} {
		got := slices.ContainsFunc(index.Match(words.Split(text)), func(h Hit) bool {
			i, ok := h.Entry.Hazard()
			return ok && Hazards[i].Role == Explicit
		})
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestArticles(t *testing.T) {
	for i, w := range words.Split("table the a an our o os as um uma") {
		if isArticle(w) != (i > 0) {
			t.Errorf("word %d: got %v", i, isArticle(w))
		}
	}
}
