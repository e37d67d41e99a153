// Package lexicon holds what the classifier knows without training, as three tables: [Signals] of difficulty,
// [Hazards] and cues of grammar. Call [Index.Match] on the [Shipped] index.
//
// The phrases of each row are in the package phrases, which the hook does not link. It has only their hashes, in
// index.bin. After a change to a table, run "go generate ./cmd/ds-route/..." and commit index.bin with the change.
package lexicon

import (
	_ "embed"
	"encoding/binary"
	"slices"

	"downshift/cmd/ds-route/internal/words"
)

// Entry numbers the rows of all three tables: the cues, then Signals, then Hazards.
type Entry uint8

const (
	firstSignal = Cues
	firstHazard = firstSignal + Entry(len(Signals))
	// Entries is the number of rows in all tables.
	Entries = firstHazard + Entry(len(Hazards))
	// Unfinished marks the first words of a longer phrase in an Index.
	Unfinished = Entries
)

// IsCue reports whether the entry is a cue.
func (e Entry) IsCue() bool { return e < firstSignal }

// Signal returns the entry's position in Signals, if it is one.
func (e Entry) Signal() (int, bool) { return int(e - firstSignal), e >= firstSignal && e < firstHazard }

// Hazard returns the entry's position in Hazards, if it is one.
func (e Entry) Hazard() (int, bool) { return int(e - firstHazard), e >= firstHazard }

// IsCommand reports whether the entry is a signal that counts only as a command.
func (e Entry) IsCommand() bool {
	i, ok := e.Signal()
	return ok && Signals[i].Intent >= Reads
}

// Hit is a phrase that was found, from word First to word Last.
type Hit struct {
	First, Last int32
	Entry       Entry
}

// Index is an open-addressed hash table of all phrases. A slot is a little-endian uint32 that holds the top 24 bits of
// a phrase's hash, and in its low byte an Entry plus one. An empty slot is zero.
type Index string

// SlotSize is the length of a slot in bytes.
const SlotSize = 4

// The index is generated, because building it takes longer than all the rest of a hook's run.
//
//go:generate go run ./generate
//go:embed index.bin
var shipped string

// Shipped returns the embedded index.
func Shipped() Index { return Index(shipped) }

// Match returns the phrases in text, in the order of their first words and shorter ones first. No phrase spans two clauses.
func (x Index) Match(text []words.Word) []Hit {
	const articleReach = 8 // Articles are skipped only this far into a phrase, which keeps the time linear.
	slots := uint32(len(x) / SlotSize)
	hits := make([]Hit, 0, len(text))
	for first := range text {
		var hash uint32
		for last, more := first, true; more && last < len(text); last++ {
			if last > first && text[last].Is(words.Clause) {
				break
			}
			if last > first && last-first < articleReach && IsArticle(text[last]) {
				continue
			}
			hash = words.Join(hash, text[last].Hash)
			more = false
			for at := hash % slots; x.slot(at) != 0; at = (at + 1) % slots {
				if x.slot(at)>>8 != hash>>8 {
					continue
				}
				if entry := Entry(x.slot(at)&0xff - 1); entry == Unfinished {
					more = true
				} else {
					hits = append(hits, Hit{int32(first), int32(last), entry})
				}
			}
		}
	}
	return hits
}

func (x Index) slot(at uint32) uint32 {
	return binary.LittleEndian.Uint32([]byte(x[at*SlotSize:][:SlotSize]))
}

// articles do not count inside a phrase, so that "drop table" also matches "drop the table".
var articles = words.Split("the a an our o os as um uma")

// IsArticle reports whether a word is skipped inside a phrase.
func IsArticle(w words.Word) bool {
	return slices.ContainsFunc(articles, func(article words.Word) bool { return article.Hash == w.Hash })
}
