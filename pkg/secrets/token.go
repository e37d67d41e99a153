package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/keyformat"
)

const (
	// minToken is the length of the shortest token of any vendor.
	minToken = 16
	// maxToken is the length beyond which unnamed base64 is data, not a key.
	maxToken = 400
)

// findTokens looks at each long run of the characters that keys are made of.
func (s *scanner) findTokens() {
	text := s.text
	shortest := max(1, min(minToken, s.o.MinLength))
	// A line of a private key is claimed already. As a bare token it would take what stands before it along, such as
	// a diff's "+", so the run that ends at keyEnd is skipped.
	keyEnd := -1
	if s.block.kind == privateBlock {
		if start, end := s.block.body(text); s.block.holds(text, start, end) {
			keyEnd = chars.Equals.Start(text, end)
		}
	}
	urlEnd := 0   // the end of the last URL; a bare token in a URL is taken for an id
	searched := 0 // how far URLs have been looked for
	// Only one byte in every shortest is probed, because a run that is long enough cannot fit between two probes.
	for probe := shortest - 1; probe < len(text); probe += shortest {
		if !chars.Token.Has(text[probe]) {
			continue
		}
		start, end := chars.Token.Start(text, probe), chars.Token.End(text, probe)
		probe = end
		if end-start < shortest || isQualifiedName(text[start:end]) {
			continue
		}
		if i := strings.LastIndex(text[searched:min(start+2, end)], "://"); i >= 0 && searched+i >= urlEnd {
			urlEnd = endOfURL(text, searched+i)
		}
		searched = end
		if s.findVendors(start, end) {
			continue
		}
		if start >= urlEnd && s.block.kind != publicBlock && end != keyEnd {
			s.findBare(start, end)
		}
	}
}

// endOfURL returns the end of the URL that text[i] is in.
func endOfURL(text string, i int) int {
	for i < len(text) && !(chars.Space | chars.Quote).Has(text[i]) && !chars.OneOf(text[i], "<>,") {
		i++
	}
	return i
}

// isQualifiedName picks out, at little cost, the short runs of letters and dots that fill source code.
func isQualifiedName(run string) bool {
	return len(run) < 32 && (chars.Letter | chars.Dot).All(run) && chars.Lower.In(run) && strings.Contains(run, ".")
}

// findBare judges a run that has no vendor's mark, by its looks and its surroundings.
func (s *scanner) findBare(start, end int) {
	text := s.text
	for start < end && isLeadingPunctuation(text, start, end) {
		start++
	}
	for end > start && chars.Dot.Has(text[end-1]) {
		end--
	}
	if end-start < s.o.MinLength-2 || !chars.Digit.In(text[start:end]) {
		return
	}
	run := text[start:end]
	if padded := chars.Equals.End(text, end); padded-end <= 2 && !chars.Alnum.At(text, padded) {
		end = padded
	}
	if end-start < s.o.MinLength {
		return
	}
	if isPrivateKey(run) || s.isBareKey(run) && !s.publicPlace(start, end) && !s.inDrawing(start, end) {
		s.claim(start, end, Secret)
	}
}

// isLeadingPunctuation reports whether the first byte of the run text[start:end] is no part of a token:
// a dot, the dash of a flag, or the mark that a diff puts before a line.
func isLeadingPunctuation(text string, start, end int) bool {
	switch text[start] {
	case '-':
		return start == 0 || chars.ByteAt(text, start+1) == '-'
	case '+':
		// A + is a digit of base64 too, but base64 comes in groups of four and has no dashes.
		return start == 0 && (end%4 == 1 || chars.Dash.In(text[:end]))
	}
	return chars.Dot.Has(text[start])
}

// isBareKey reports whether run is random enough for a key, and is none of the harmless things that look like one.
func (s *scanner) isBareKey(run string) bool {
	if len(run) > maxToken {
		return false
	}
	random := looksLikeKey(run) && chance.Entropy(run) > s.o.MinEntropy ||
		hasKeyPrefix(run) && chance.Entropy(run) > s.o.ContextMinEntropy
	return random && !isPath(run) && !isPublic(run) && !isSample(run) && !encodesProse(run)
}

// looksLikeKey reports whether run is, after any prefix of words, random letters of both cases and digits.
func looksLikeKey(run string) bool {
	c := chance.Core(run)
	if len(c) < min(18, len(run)*3/4) || !chance.MixedCase(c) || !chars.Digit.In(c) || chance.IsHexKey(c) {
		return false
	}
	return chance.Randomness(c) >= 3*chance.Bit+len(c)*chance.Bit/5 && !chance.IsPattern(c)
}

// The last word of a prefix may say that a key follows. A weak word says so only before an underscore.
var (
	keyPrefixWords     = []string{"sk", "pat", "tok", "token", "secret", "apikey"}
	weakKeyPrefixWords = []string{"live", "key", "api", "ak", "rk"}
)

// hasKeyPrefix reports whether run is a prefix such as "acme_sk_" and a random tail, which may be in one letter case.
func hasKeyPrefix(run string) bool {
	i := chars.Alnum.Start(run, len(run))
	prefix, tail := run[:i], run[i:]
	if len(prefix) < 3 || len(prefix) > 24 || len(tail) < 20 {
		return false
	}
	separator := run[i-1]
	if !chars.Dash.Has(separator) || !chars.Word.All(run) || !chance.IsGenerated(tail) || !chars.Digit.In(tail) {
		return false
	}
	last := strings.ToLower(run[chars.Alnum.Start(run, i-1) : i-1])
	if slices.Contains(weakKeyPrefixWords, last) {
		return separator == '_' && !strings.Contains(run, "cache")
	}
	return slices.Contains(keyPrefixWords, last)
}

// isPath reports whether run is a path, a file name or a host name.
func isPath(run string) bool {
	if i := strings.LastIndexByte(run, '.'); i >= 0 && len(run)-i <= 9 && (chars.Lower | chars.Digit).All(run[i+1:]) {
		return true
	}
	if !strings.Contains(run, "/") {
		return false
	}
	if (chars.Dash | chars.Dot).In(run) {
		return true
	}
	for part := range strings.SplitSeq(run, "/") {
		isWord := len(part) >= 3 && chars.Letter.All(part) && chars.Lower.All(part[1:]) && chance.Randomness(part) < -len(part)*chance.Bit/2
		if isWord || part == "tmp" {
			return true
		}
	}
	return false
}

// findPrefixes claims each token that starts with one of the prefixes.
func (s *scanner) findPrefixes(prefixes []string) {
	text := s.text
	for _, prefix := range prefixes {
		for at := 0; prefix != ""; {
			i := strings.Index(text[at:], prefix)
			if i < 0 {
				break
			}
			start := at + i
			at = start + len(prefix)
			if chars.Alnum.At(text, start-1) && chars.Alnum.Has(prefix[0]) && !s.followsColourCode(start) {
				continue
			}
			body := at
			at = chars.Token.End(text, at)
			end := chars.Dot.Start(text, at)
			if padded := chars.Equals.End(text, end); padded-end <= 2 && !chars.Token.At(text, padded) && !chars.Quote.At(text, padded+1) {
				end = padded
			}
			n := len(s.candidates)
			if end > body && (chars.Letter | chars.Dash).In(text[start:end]) {
				s.claim(start, end, Secret)
			}
			if len(s.candidates) > n {
				s.candidates[n].denied = true
			}
		}
	}
}

// Fragment reports whether a token that touches a place where output was cut could
// be the head or the tail of a secret: a vendor's prefix with a few random
// characters, or 8 or more that look random.
func Fragment(token string) bool {
	for _, v := range vendorsFrom(chars.ByteAt(token, 0)) {
		if body, ok := strings.CutPrefix(token, v.Prefix); ok && mayStartKey(v, body) {
			return true
		}
	}
	token = strings.Trim(token, ".=")
	if len(token) < 8 || !(chars.Dotted | chars.Plus).All(token) || isPath(token) || isPublic(token) || chance.IsPattern(token) {
		return false
	}
	c := chance.Core(token)
	mostlyWords := len(c) < 8 && len(c)*2 < len(token)
	if mostlyWords || !chars.Letter.In(c) {
		return false
	}
	if chars.Hex.All(c) {
		return len(c) >= 8 && chars.Digit.In(c)
	}
	return (chance.MixedCase(c) || chars.Digit.In(c)) && chance.Randomness(c) >= 2*chance.Bit+len(c)*chance.Bit/10
}

// mayStartKey reports whether body, which follows the vendor's prefix, could be the first few characters of a key.
func mayStartKey(v keyformat.Vendor, body string) bool {
	if len(body) < 3 || v.Body.End(body, 0) < len(body) || isSample(body) {
		return false
	}
	unlikeAWord := chars.Digit.In(body) || chars.Upper.In(body[1:]) || chance.Randomness(body) > 0
	if !unlikeAWord || chance.Randomness(body) <= -len(body)*chance.Bit/2 {
		return false
	}
	// A short prefix is weak evidence, so the body must say more.
	return len(v.Prefix) > 3 || len(body) >= 6 && chance.IsGenerated(body)
}
