package vault

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"sort"
)

// An index leads from a hash to lines in the vault's file, so that a hook reads only the lines that it needs. It is a
// file that is never changed, only replaced, and it can always be made again. The zero index has no lines.
//
// The file has three parts, all of them 64-bit numbers: a header, the entries and the filter.
type index struct {
	// lines is the start of the vault's file, as far as the index covers it.
	lines []byte
	// entries are sorted. Each has a hash in its upper half, and the offset of a line in its lower half.
	entries numbers
	// filter has two bits set for each hash. Testing them spares nearly every search in entries.
	filter numbers
}

// The header has these numbers.
const (
	headerLines   = iota // the size of lines, in bytes
	headerEntries        // the count of entries
	headerLength
)

// numbers is a list of 64-bit numbers as they are stored in a file.
type numbers []byte

const numberSize = 8

func (n numbers) len() int                 { return len(n) / numberSize }
func (n numbers) at(i int) uint64          { return binary.LittleEndian.Uint64(n[i*numberSize:]) }
func (n numbers) set(i int, number uint64) { binary.LittleEndian.PutUint64(n[i*numberSize:], number) }
func (n numbers) from(i int) numbers       { return n[i*numberSize:] }
func (n numbers) upTo(i int) numbers       { return n[:i*numberSize] }

// firstFrom returns the place of the first number that is at least as high as the given one, in a sorted list.
func (n numbers) firstFrom(number uint64) int {
	return sort.Search(n.len(), func(i int) bool { return n.at(i) >= number })
}

func entry(hash uint32, offset int64) uint64 { return uint64(hash)<<32 | uint64(offset) }

func hashOf(entry uint64) uint32 { return uint32(entry >> 32) }

// filterLength gives the filter 32 bits for each entry, with which about one search in 200 is needless.
func filterLength(entries int) int { return entries/2 + 1 }

// filterBits returns the number in a filter that has a hash's bits, and those bits.
func filterBits(filter numbers, hash uint32) (i int, mask uint64) {
	place, _ := bits.Mul32(hash, uint32(filter.len()))
	return int(place), 1<<(hash%64) | 1<<(hash/64%64)
}

func (v *Vault) indexFile() string { return filepath.Join(v.dir, "index") }

// openIndex returns the vault's index. One that does not fit the vault's file is deleted.
func (v *Vault) openIndex() index {
	data, err := mapFile(v.indexFile())
	if err != nil {
		return index{}
	}
	lines, _ := mapFile(v.file())
	x, ok := parseIndex(data, lines)
	if !ok {
		_ = os.Remove(v.indexFile())
	}
	return x
}

func parseIndex(data numbers, lines []byte) (x index, ok bool) {
	if data.len() < headerLength {
		return index{}, false
	}
	size, count, body := data.at(headerLines), data.at(headerEntries), data.from(headerLength)
	if size > uint64(len(lines)) || count > uint64(body.len()) {
		return index{}, false
	}
	x = index{lines: lines[:size], entries: body.upTo(int(count)), filter: body.from(int(count))}
	if x.filter.len() != filterLength(int(count)) {
		return index{}, false
	}
	return x, true
}

// mayHave reports false for nearly every hash that has no entry.
func (x *index) mayHave(hash uint32) bool {
	if len(x.filter) == 0 {
		return false
	}
	i, mask := filterBits(x.filter, hash)
	return x.filter.at(i)&mask == mask
}

// offsets returns the offsets of a hash's lines, in order. If there are more than limit, it returns the last ones.
func (x *index) offsets(hash uint32, limit int) (offsets []int) {
	if !x.mayHave(hash) {
		return nil
	}
	const highestOffset = 1<<32 - 1
	for i := x.entries.firstFrom(entry(hash, highestOffset)) - 1; i >= 0 && len(offsets) < limit; i-- {
		if hashOf(x.entries.at(i)) != hash {
			break
		}
		offsets = append(offsets, int(uint32(x.entries.at(i))))
	}
	slices.Reverse(offsets)
	return offsets
}

// with returns the file of an index that has more entries, and that covers size bytes of the vault's file.
func (x *index) with(more []uint64, size int64) []byte {
	slices.Sort(more)
	count := x.entries.len() + len(more)
	data := make(numbers, numberSize*(headerLength+count+filterLength(count)))
	data.set(headerLines, uint64(size))
	data.set(headerEntries, uint64(count))
	entries, filter := data.from(headerLength), data.from(headerLength+count)
	old := x.entries
	for i := range count {
		if len(more) == 0 || old.len() > 0 && old.at(0) < more[0] {
			entries.set(i, old.at(0))
			old = old.from(1)
		} else {
			entries.set(i, more[0])
			more = more[1:]
		}
		place, mask := filterBits(filter, hashOf(entries.at(i)))
		filter.set(place, filter.at(place)|mask)
	}
	return data
}

// saveIndex replaces the index with one that covers all that has been read. Of parallel hooks the last wins, which
// does no harm: the lines that an index does not cover are read one by one.
func (v *Vault) saveIndex() error {
	var entries []uint64
	for _, l := range v.recent {
		entries = l.appendEntries(entries)
	}
	f, err := os.CreateTemp(v.dir, ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(v.index.with(entries, v.read))
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), v.indexFile())
}
