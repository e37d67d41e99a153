package phrases

import (
	"encoding/binary"
	"fmt"
	"slices"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/words"
)

// Compile builds the index of the tables. The generator and the trainer call it, and the hook never does.
func Compile() (lexicon.Index, error) {
	keys, err := allKeys()
	if err != nil {
		return "", err
	}
	slots := uint32(1)
	for int(slots)*3/4 < len(keys) { // A lookup ends at an empty slot, so a quarter of them stay empty.
		slots *= 2
	}
	table := make([]byte, slots*lexicon.SlotSize)
	for _, k := range keys {
		at := k.hash % slots
		for table[at*lexicon.SlotSize] != 0 {
			at = (at + 1) % slots
		}
		binary.LittleEndian.PutUint32(table[at*lexicon.SlotSize:], k.hash&^0xff|uint32(k.entry+1))
	}
	return lexicon.Index(table), nil
}

// A key is the hash of a phrase with its entry, or the hash of a phrase's first words with the entry Unfinished.
type key struct {
	hash  uint32
	entry lexicon.Entry
}

// allKeys returns the keys of all phrases, each once, in the order of the tables.
func allKeys() ([]key, error) {
	rows, err := byEntry()
	if err != nil {
		return nil, err
	}
	var keys []key
	add := func(k key) {
		if !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	for entry := range lexicon.Entries {
		for _, phrase := range rows[entry].spelledOut() {
			text := words.Split(phrase)
			if len(text) == 0 {
				return nil, fmt.Errorf("the phrase %q has no letter or digit", phrase)
			}
			hash := words.Join(0, text[0].Hash)
			for _, w := range slices.DeleteFunc(text[1:], lexicon.IsArticle) {
				add(key{hash, lexicon.Unfinished})
				hash = words.Join(hash, w.Hash)
			}
			add(key{hash, entry})
		}
	}
	return keys, nil
}
