package phrases

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

func compile(t *testing.T) lexicon.Index {
	t.Helper()
	index, err := Compile()
	if err != nil {
		t.Fatal(err)
	}
	return index
}

// restoreTables undoes what a test changes in the tables.
func restoreTables(t *testing.T) {
	cues, signals, hazards := maps.Clone(Cues), maps.Clone(Signals), maps.Clone(Hazards)
	rows := lexicon.Signals
	t.Cleanup(func() {
		Cues, Signals, Hazards = cues, signals, hazards
		lexicon.Signals = rows
	})
}

func TestShippedIndexMatchesTheTables(t *testing.T) {
	if lexicon.Shipped() != compile(t) {
		t.Error("a table has changed: run go generate ./cmd/ds-route/...")
	}
}

func TestIndexGrowsWithTheTables(t *testing.T) {
	restoreTables(t)
	documents := Cues[lexicon.Document]
	for n := range len(lexicon.Shipped()) / lexicon.SlotSize {
		documents.English += fmt.Sprint(", format", n)
	}
	Cues[lexicon.Document] = documents
	hits := compile(t).Match(words.Split("format7 pdf unlisted"))
	want := []lexicon.Hit{{First: 0, Last: 0, Entry: lexicon.Document}, {First: 1, Last: 1, Entry: lexicon.Document}}
	if !slices.Equal(hits, want) {
		t.Errorf("got %v, want %v", hits, want)
	}
}

func TestEveryPhraseMatchesItself(t *testing.T) {
	index := compile(t)
	rows, err := byEntry()
	if err != nil {
		t.Fatal(err)
	}
	for entry := range lexicon.Entries {
		for _, phrase := range rows[entry].spelledOut() {
			hits := index.Match(words.Split(phrase))
			if !slices.ContainsFunc(hits, func(h lexicon.Hit) bool { return h.Entry == entry && h.First == 0 }) {
				t.Errorf("%q of entry %d is never found", phrase, entry)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	index := compile(t)
	for text, want := range map[string]bool{
		"DROP TABLE":       true,
		"drop the tables":  true,
		"drop, table":      false,
		"drop a big table": false,
	} {
		got := slices.ContainsFunc(index.Match(words.Split(text)), func(h lexicon.Hit) bool {
			i, ok := h.Entry.Hazard()
			return ok && lexicon.Hazards[i].Role == lexicon.Explicit
		})
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAFaultInATableIsNamed(t *testing.T) {
	refund := lexicon.Hazard{Risk: catalog.RiskPayments, Role: lexicon.Explicit}
	unlisted := lexicon.Hazard{Risk: catalog.RiskPayments, Role: lexicon.Command}
	for want, spoil := range map[string]func(){
		"the cue 0 has no phrases":                func() { delete(Cues, lexicon.LeadIn) },
		"the signal design has no phrases":        func() { Signals["design"] = Phrases{English: " , "} },
		"the signal dream has phrases but no row": func() { Signals["dream"] = Phrases{English: "dream up"} },
		"the signal locate has two rows":          func() { lexicon.Signals[1].Name = "locate" },
		"{Risk:payments Role:2} has no phrases":   func() { delete(Hazards, refund) },
		"{Risk:payments Role:3} has phrases but":  func() { Hazards[unlisted] = Phrases{English: "pay"} },
		`the phrase "?!" has no letter or digit`:  func() { Signals["design"] = Phrases{English: "?!"} },
	} {
		t.Run(want, func(t *testing.T) {
			restoreTables(t)
			spoil()
			if _, err := Compile(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
