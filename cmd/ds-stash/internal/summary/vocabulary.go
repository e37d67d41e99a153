package summary

// A vocabulary counts words in fixed memory, and remembers where each first occurs. It is a hash table that keeps only
// the hash of a word. A slot with a count of 0 is free, and at most half of the slots are ever used.
type vocabulary struct {
	slots []word
	used  int
}

type word struct {
	hash     uint32
	count    int32
	first    spot
	severity severity
}

func newVocabulary(textSize int) vocabulary {
	n := 1 << 10
	for n < textSize/4 && n < 1<<16 {
		n *= 2
	}
	return vocabulary{slots: make([]word, n)}
}

// full reports whether new words are no longer counted.
func (v *vocabulary) full() bool { return v.used >= len(v.slots)/2 }

// add counts one use of a word and returns its severity.
func (v *vocabulary) add(text []byte, hash uint32, p spot) severity {
	w := v.slot(hash)
	if w.count == 0 {
		if v.full() {
			return severityOf(text)
		}
		*w = word{hash: hash, first: p, severity: severityOf(text)}
		v.used++
	}
	w.count++
	return w.severity
}

// slot returns the slot that has a hash, or else the free one where it belongs.
func (v *vocabulary) slot(hash uint32) *word {
	mask := uint32(len(v.slots) - 1)
	for i := (hash ^ hash>>15) & mask; ; i = (i + 1) & mask {
		if w := &v.slots[i]; w.count == 0 || w.hash == hash {
			return w
		}
	}
}
