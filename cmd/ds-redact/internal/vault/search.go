package vault

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"downshift/pkg/secrets"
)

// A secret is recognised by its overlapping pieces, which are called grams.
const (
	// Gram is the length of a gram.
	Gram = 8
	// MinPart is the length of the shortest part of a secret that is recognised anywhere.
	MinPart = 12
	// GramStep is how far apart the grams of a secret may start, for each of those parts to hold one of them.
	GramStep = MinPart - Gram + 1
	// SecretsPerGram is the most secrets that are found by one gram. The keys of one vendor share their first grams,
	// and are told apart by later ones.
	SecretsPerGram = 4
	// ShortSecrets is how many of the secrets that are shorter than a gram are looked for. They are the newest.
	ShortSecrets = 16

	// The secrets in this many bytes at the start of the vault's file have every gram in the index.
	everyGramLimit = 256 << 10
	// shortHash stands in the index for every secret that is shorter than a gram.
	shortHash = 0
)

// GramAt returns the gram that starts at s[i], as a number. The compiler turns this into a single load.
func GramAt(s string, i int) uint64 {
	s = s[i : i+Gram]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// gramHash hashes the gram at s[i] by Fibonacci hashing.
func gramHash(s string, i int) uint32 { return uint32(GramAt(s, i) * 0x9e3779b97f4a7c15 >> 32) }

// digitsHash is the hash of a digest or of a placeholder's digits: the number that they start with.
func digitsHash(digits string) uint32 {
	number, _ := strconv.ParseUint(digits[:min(shortest, len(digits))], 16, 32)
	return uint32(number)
}

// appendEntries appends what the index must hold to find a line: by its digest, and for a secret by its grams.
func (l line) appendEntries(entries []uint64) []uint64 {
	entries = append(entries, entry(digitsHash(l.digest), l.offset))
	if l.value.Kind != secrets.Secret {
		return entries
	}
	text := l.value.Plain()
	last := len(text) - Gram
	if last < 0 {
		return append(entries, entry(shortHash, l.offset))
	}
	for at := range last + 1 {
		if at%GramStep == 0 || at == last || l.offset+int64(at) < everyGramLimit {
			entries = append(entries, entry(gramHash(text, at), l.offset))
		}
	}
	return entries
}

// lineAt returns one of the lines that the index covers.
func (x *index) lineAt(offset int) (l line, ok bool) {
	text, _, _ := bytes.Cut(x.lines[min(offset, len(x.lines)):], []byte("\n"))
	l.value, l.digest, ok = parseLine(string(text))
	return l, ok
}

// recall remembers the indexed values whose digests start like some digits. Only such values compete for a
// placeholder, so they get the same placeholders as if the whole file had been read.
func (v *Vault) recall(digits string) {
	hash := digitsHash(digits)
	if !v.index.mayHave(hash) || v.recalled[hash] {
		return
	}
	v.recalled[hash] = true
	for _, offset := range v.index.offsets(hash, math.MaxInt) {
		if l, ok := v.index.lineAt(offset); ok && digitsHash(l.digest) == hash {
			v.remember(l.value, l.digest)
		}
	}
}

// SecretsFor returns the secrets that may stand in some texts, whole or in part, oldest first. Its work grows with
// the texts, and not with the vault.
func (v *Vault) SecretsFor(texts []string) (found []string) {
	for _, offset := range v.index.offsetsFor(texts) {
		if l, ok := v.index.lineAt(offset); ok && l.value.Kind == secrets.Secret {
			found = append(found, l.value.Plain())
		}
	}
	for _, l := range v.recent {
		if l.value.Kind == secrets.Secret {
			found = append(found, l.value.Plain())
		}
	}
	return found
}

// offsetsFor returns the offsets of the short secrets, and of those that may share a gram with some texts.
func (x *index) offsetsFor(texts []string) []int {
	if len(x.entries) == 0 {
		return nil
	}
	hashes := map[uint32]bool{}
	for _, text := range texts {
		for i := 0; i+Gram <= len(text); i++ {
			if hash := gramHash(text, i); x.mayHave(hash) {
				hashes[hash] = true
			}
		}
	}
	offsets := x.offsets(shortHash, ShortSecrets)
	for hash := range hashes {
		offsets = append(offsets, x.offsets(hash, SecretsPerGram)...)
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}
