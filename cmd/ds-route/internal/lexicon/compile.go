package lexicon

import (
	"encoding/binary"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/words"
)

// Compile builds the index of the tables. The generator and the trainer call it, and the hook never does.
func Compile() Index {
	keys := allKeys()
	slots := uint32(1)
	for int(slots)*3/4 < len(keys) { // A lookup ends at an empty slot, so a quarter of them stay empty.
		slots *= 2
	}
	table := make([]byte, slots*slotSize)
	for _, k := range keys {
		at := k.hash % slots
		for table[at*slotSize] != 0 {
			at = (at + 1) % slots
		}
		binary.LittleEndian.PutUint32(table[at*slotSize:], k.hash&^0xff|uint32(k.entry+1))
	}
	return Index(table)
}

// A key is the hash of a phrase with its entry, or the hash of a phrase's first words with the entry unfinished.
type key struct {
	hash  uint32
	entry Entry
}

// allKeys returns the keys of all phrases, each once, in the order of the tables.
func allKeys() (keys []key) {
	add := func(k key) {
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	for entry := range entries {
		for _, phrase := range entry.phrases() {
			text := words.Split(phrase)
			if len(text) == 0 {
				panic("lexicon: the phrase " + phrase + " has no letter or digit")
			}
			hash := words.Join(0, text[0].Hash)
			for _, w := range slices.DeleteFunc(text[1:], isArticle) {
				add(key{hash, unfinished})
				hash = words.Join(hash, w.Hash)
			}
			add(key{hash, entry})
		}
	}
	return keys
}

// phrases spells out every phrase of the entry.
func (e Entry) phrases() []string {
	var row Phrases
	if i, ok := e.Signal(); ok {
		row = Signals[i].Phrases
	} else if i, ok := e.Hazard(); ok {
		row = Hazards[i].Phrases
	} else {
		row = Cues[e]
	}
	var all []string
	for pattern := range strings.SplitSeq(row.English+","+row.Portuguese, ",") {
		all = append(all, expand(strings.Fields(pattern))...)
	}
	return all
}

// expand turns the words of a pattern, such as "a|b" and "c", into the phrases "a c" and "b c".
func expand(pattern []string) []string {
	if len(pattern) == 0 {
		return nil
	}
	heads := strings.Split(pattern[0], "|")
	if len(pattern) == 1 {
		return heads
	}
	var all []string
	for _, tail := range expand(pattern[1:]) {
		for _, head := range heads {
			all = append(all, head+" "+tail)
		}
	}
	return all
}
