package hide

import (
	"math/bits"
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

const (
	// gram is the length of the overlapping pieces, called grams, by which a known value is recognised.
	gram = vault.Gram
	// gramLimit bounds the index. Past it, only enough grams are added to find each part of [vault.MinPart] bytes.
	gramLimit = 1 << 16
	// A value that is shorter than a gram is looked for on its own, as a whole word, unless it is shorter than this.
	minShortValue = 4
)

// An index finds the vault's secrets, and parts of them, in text that gives no other sign of them.
type index struct {
	grams map[uint64][]place
	short []string // the values that are shorter than a gram
	// filter has a bit set for the hash of each gram. Testing that bit spares nearly every lookup in grams.
	filter []uint64
	// shift is how many bits of a hash are dropped to get the number of its bit in filter.
	shift int
}

// A place is a gram's offset in a value.
type place struct {
	value string
	at    int
}

// Known returns a text with a fixed word in place of each secret that the vault has. It adds nothing to the vault.
func Known(text, word string, o *secrets.Options, v *vault.Vault) string {
	found := newIndex(v, []hook.Text{{Value: text}}, o).find(text, nil)
	return Replace(text, merge(found, nil), func(secrets.Match) string { return word })
}

// newIndex returns an index of those of the vault's secrets that may be in some texts.
func newIndex(v *vault.Vault, texts []hook.Text, o *secrets.Options) *index {
	var plain []string
	for _, t := range texts {
		plain = append(plain, t.Value)
	}
	values := v.SecretsFor(plain)
	if len(values) == 0 {
		return nil
	}
	x := &index{grams: map[uint64][]place{}}
	for _, value := range slices.Backward(values) {
		if o.Allows(value, secrets.Secret) {
			continue
		}
		if len(value) < gram && len(value) >= minShortValue && len(x.short) < vault.ShortSecrets {
			x.short = append(x.short, value)
		}
		last := len(value) - gram
		for at := 0; at <= last; at++ {
			if len(x.grams) > gramLimit && at%vault.GramStep != 0 && at != last {
				continue
			}
			if g := vault.GramAt(value, at); len(x.grams[g]) < vault.SecretsPerGram {
				x.grams[g] = append(x.grams[g], place{value, at})
			}
		}
	}
	// The filter has at least 64 bits for each gram, so few of its bits are set however full the vault is.
	size := bits.Len(uint(len(x.grams)) | 1<<8)
	x.filter = make([]uint64, 1<<size)
	x.shift = 64 - 6 - size // 6 bits of a hash choose a bit in a word, and size bits choose the word
	for g := range x.grams {
		bit := x.bitOf(g)
		x.filter[bit/64] |= 1 << (bit % 64)
	}
	return x
}

// bitOf returns the number of a gram's bit in the filter, by Fibonacci hashing.
func (x *index) bitOf(g uint64) uint64 { return g * 0x9e3779b97f4a7c15 >> (x.shift & 63) }

// find returns the places of known values, and of parts of them. The cuts are where the client has dropped some text.
func (x *index) find(text string, cuts []int) (found []secrets.Match) {
	if x == nil {
		return nil
	}
	slices.Sort(cuts)
	isCut := func(at int) bool {
		_, ok := slices.BinarySearch(cuts, at)
		return ok
	}
	const maxOverlap = 256
	floor := 0 // nothing before it is compared again, which keeps the search linear
	for i := 0; i+gram <= len(text); i++ {
		g := vault.GramAt(text, i)
		if bit := x.bitOf(g); x.filter[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		end := i + gram
		for _, p := range x.grams[g] {
			m := p.extend(text, floor, i)
			part := text[m.Start:m.End]
			isWhole := len(part) == len(p.value)
			touchesCut := isCut(m.Start) || isCut(m.End)
			if isWhole || touchesCut || len(part) >= vault.MinPart && secrets.Fragment(part) {
				found = append(found, m)
			}
			end = max(end, m.End)
		}
		floor = max(floor, i-maxOverlap)
		i = end - gram // the next gram is the first that reaches past end
	}
	for _, value := range x.short {
		found = append(found, findWord(text, value)...)
	}
	return found
}

// extend grows the gram at text[i] in both directions, for as long as the text is the same as the value.
func (p place) extend(text string, floor, i int) secrets.Match {
	start, end := i, i+gram
	for at := p.at; start > floor && at > 0 && text[start-1] == p.value[at-1]; at-- {
		start--
	}
	for at := p.at + gram; end < len(text) && at < len(p.value) && text[end] == p.value[at]; at++ {
		end++
	}
	return secrets.Match{Start: start, End: end}
}

// findWord returns the places where word stands with no letter or digit on either side.
func findWord(text, word string) (found []secrets.Match) {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return found
		}
		m := secrets.Match{Start: from + i, End: from + i + len(word)}
		if !isAlnumAt(text, m.Start-1) && !isAlnumAt(text, m.End) {
			found = append(found, m)
		}
		from = m.End
	}
}

func isAlnumAt(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
