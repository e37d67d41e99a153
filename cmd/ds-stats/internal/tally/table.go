package tally

import "iter"

const chunkRows = 1 << 12

// A table maps evenly spread keys to rows, in the order of insertion. It takes about half the memory of a Go map
// and never copies a row, which is what lets a million spawns fit.
type table[T any] struct {
	chunks []*[chunkRows]entry[T]
	size   uint32
	slots  []uint32 // a hash table with open addressing; a slot has a row's index plus 1, or 0 when it is empty
}

type entry[T any] struct {
	row T
	key uint64
}

func (t *table[T]) at(i uint32) *entry[T] { return &t.chunks[i/chunkRows][i%chunkRows] }

// slot returns the slot that holds a key, or else the empty one where it belongs.
func (t *table[T]) slot(key uint64) *uint32 {
	for i := key; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; *s == 0 || t.at(*s-1).key == key {
			return s
		}
	}
}

// find returns a key's row, or nil.
func (t *table[T]) find(key uint64) *T {
	if t.size == 0 {
		return nil
	}
	if s := *t.slot(key); s != 0 {
		return &t.at(s - 1).row
	}
	return nil
}

// put returns a key's row, and whether it had to be added.
func (t *table[T]) put(key uint64) (row *T, added bool) {
	if int(t.size) >= len(t.slots)/2 {
		t.slots = make([]uint32, max(64, 2*len(t.slots)))
		for i := range t.size {
			*t.slot(t.at(i).key) = i + 1
		}
	}
	s := t.slot(key)
	added = *s == 0
	if added {
		if t.size%chunkRows == 0 {
			t.chunks = append(t.chunks, new([chunkRows]entry[T]))
		}
		t.at(t.size).key = key
		t.size++
		*s = t.size
	}
	return &t.at(*s - 1).row, added
}

func (t *table[T]) rows() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range t.size {
			if !yield(&t.at(i).row) {
				return
			}
		}
	}
}
