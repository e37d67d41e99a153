package secrets

import (
	"sort"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/keyformat"
)

// vendorsFrom returns the vendors whose prefix starts with b.
func vendorsFrom(b byte) []keyformat.Vendor {
	vendors := keyformat.Vendors
	i := sort.Search(len(vendors), func(i int) bool { return vendors[i].Prefix[0] >= b })
	j := i
	for j < len(vendors) && vendors[j].Prefix[0] == b {
		j++
	}
	return vendors[i:j]
}

// findVendors claims the keys of known formats in the run text[start:end], and reports whether there were any.
func (s *scanner) findVendors(start, end int) bool {
	text := s.text
	claimed := len(s.candidates)
	if end-start >= 30 {
		s.findMarked(start, end)
		s.findWebhook(start, end)
	}
	for i := start; i+minToken <= end; i++ {
		midWord := i > start && chars.Alnum.Has(text[i-1])
		if midWord && !isAfterEscape(text, start, i) && !s.followsColourCode(i) {
			continue
		}
		for _, v := range vendorsFrom(text[i]) {
			// Comparing the second byte first is only for speed.
			if v.Prefix[1] != text[i+1] || !strings.HasPrefix(text[i:], v.Prefix) {
				continue
			}
			if i > start+1 && prefixMayBeChance(v, text[i-1], end-start) {
				continue
			}
			stop, ok := matchKey(v, text, i)
			if ok {
				s.claim(i, stop, Secret)
			}
			if ok || s.exhausted(stop-i) {
				i = stop - 1
				break
			}
		}
	}
	return len(s.candidates) > claimed
}

// prefixMayBeChance reports whether the vendor's prefix, in the middle of a run and after the given byte, may be there by
// chance. Long random text has short prefixes in it.
func prefixMayBeChance(v keyformat.Vendor, previous byte, runLength int) bool {
	switch {
	case len(v.Prefix) > 4:
		return false
	case chars.Dash.Has(previous):
		return len(v.Prefix) < 4 || runLength > maxToken
	case chars.Plus.Has(previous) && chars.Alnum.All(v.Prefix):
		return len(v.Prefix) < 4 || runLength > 60
	}
	return false
}

// isAfterEscape reports whether text[i] follows the %3D or \x3d that the run at text[start] begins in.
func isAfterEscape(text string, start, i int) bool {
	switch i - start {
	case len("3D"):
		return chars.ByteAt(text, start-1) == '%'
	case len("x3d"):
		return chars.ByteAt(text, start-1) == '\\' && text[start] == 'x'
	}
	return false
}

// matchKey returns the end of the key that starts at text[start], and whether it is one.
func matchKey(v keyformat.Vendor, text string, start int) (int, bool) {
	from := start + len(v.Prefix)
	read := v.Body.End(text, from)
	end := max(from, chars.Dot.Start(text, read))
	if chars.Alnum.At(text, end) || !isKeyBody(v, text[from:end]) {
		return read, false
	}
	// A vendor may have lengthened its keys with characters that the table does not know of.
	for (chars.Dash | chars.Dot).At(text, end) {
		next := chars.Alnum.End(text, end+1)
		if piece := text[end+1 : next]; len(piece) < 6 || !chance.IsGenerated(piece) {
			break
		}
		end = next
	}
	return end, true
}

// isKeyBody reports whether body, which follows the vendor's prefix, makes it a key.
func isKeyBody(v keyformat.Vendor, body string) bool {
	if len(body) < v.Min {
		return false
	}
	isWords := chance.Randomness(body) < -len(body)*chance.Bit*2/5 && !chance.IsHexKey(body)
	if isWords || isSample(body) {
		return false
	}
	if v.Prefix == jwtPrefix {
		return isJWT(body)
	}
	// Little but its length tells a key such as AWS's from other text in capitals.
	allCapitals := chars.Alnum.All(v.Prefix) && !chars.Lower.In(string(v.Body))
	return !allCapitals || len(body) <= v.Min+4
}

// jwtPrefix is the base64 of `{"` and a letter.
const jwtPrefix = "eyJ"

func isJWT(s string) bool { return strings.Count(s, ".") >= 2 }

// findMarked claims a key whose vendor's mark is not at its start.
func (s *scanner) findMarked(start, end int) {
	text := s.text
	for _, m := range keyformat.Marked {
		from := max(0, start-1) // Telegram's mark starts before the run
		i := strings.Index(text[from:end], m.Mark)
		if i < 0 {
			continue
		}
		i += from
		tail := i + len(m.Mark)
		first := m.Head.Start(text, i)
		last := chars.Dot.Start(text, m.Tail.End(text, tail))
		if i-first < m.MinHead || last-tail < m.MinTail || chars.Alnum.At(text, last) {
			continue
		}
		key := text[first:last]
		if (chance.IsGenerated(key) || chance.IsHexKey(text[first:i])) && !isSample(key) {
			s.claim(first, last, Secret)
		}
	}
}

// findWebhook claims the path of a URL that is itself the credential. The host stays in sight.
func (s *scanner) findWebhook(start, end int) {
	run := s.text[start:end]
	if !strings.Contains(run, "/") || !chars.Digit.In(run) && !chars.Upper.In(run) { // isRandomPath would refuse every part of it
		return
	}
	for _, w := range keyformat.Webhooks {
		i := strings.Index(run, w.Prefix)
		if i < 0 {
			continue
		}
		from := start + i + len(w.Prefix)
		to := (chars.Word | chars.Plus | chars.AtSign).End(s.text[:min(len(s.text), from+maxToken)], from)
		if isRandomPath(s.text[from:to]) {
			s.claim(from, to, Secret)
		}
	}
}

func isRandomPath(path string) bool {
	hasVariety := chars.Digit.In(path) || chance.MixedCase(path)
	if len(path) < 12 || !hasVariety || isSample(path) {
		return false
	}
	return chance.IsGenerated(path) || chance.IsGenerated(path[strings.LastIndexByte(path, '/')+1:])
}
