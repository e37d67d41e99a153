package tally

import (
	"encoding/binary"
	"iter"

	"downshift/pkg/catalog"
)

// pageSize is larger than the packed usage of the log's longest line.
const pageSize = 1 << 19

// A usageStore keeps usage packed into about 20 bytes a model. A later record replaces an earlier one of the same agent,
// so nothing can be added up before the log ends.
type usageStore struct{ pages [][]byte }

// A usageRef is a place in a usageStore. The zero usageRef has no usage, because each page starts with a count of 0.
type usageRef uint32

// store packs the number of usages, and then nine numbers for each. The first of those holds the model and the flags.
func (s *usageStore) store(usages []catalog.Usage, m *models) usageRef {
	const largest = 9 * binary.MaxVarintLen64
	if len(s.pages) == 0 || len(s.pages[len(s.pages)-1])+(len(usages)+1)*largest > pageSize {
		s.pages = append(s.pages, make([]byte, 1, pageSize))
	}
	last := len(s.pages) - 1
	page := s.pages[last]
	r := usageRef(last*pageSize + len(page))
	page = binary.AppendUvarint(page, uint64(len(usages)))
	for _, u := range usages {
		head := int64(m.id(u.Model))<<4 | count(u.Advisor)<<3 | count(u.Long)<<2 | count(u.Fast)<<1 | count(u.US)
		for _, n := range [...]int64{head, u.LongAbove, u.Requests, u.Input, u.Output, u.CacheRead, u.CacheWrite5m, u.CacheWrite1h, u.Searches} {
			page = binary.AppendUvarint(page, uint64(n))
		}
	}
	s.pages[last] = page
	return r
}

// load yields what was stored, with each model's id in place of its name.
func (s *usageStore) load(r usageRef) iter.Seq2[modelID, catalog.Usage] {
	return func(yield func(modelID, catalog.Usage) bool) {
		if r == 0 {
			return
		}
		rest := s.pages[r/pageSize][r%pageSize:]
		next := func() int64 {
			n, size := binary.Uvarint(rest)
			rest = rest[size:]
			return int64(n)
		}
		for range next() {
			head := next()
			u := catalog.Usage{
				Advisor: head&8 != 0, Long: head&4 != 0, Fast: head&2 != 0, US: head&1 != 0,
				LongAbove: next(), Requests: next(), Input: next(), Output: next(),
				CacheRead: next(), CacheWrite5m: next(), CacheWrite1h: next(), Searches: next(),
			}
			if !yield(modelID(head>>4), u) {
				return
			}
		}
	}
}

// count returns 1 for true and 0 for false.
func count(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}
