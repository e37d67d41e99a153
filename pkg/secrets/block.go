package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
)

const (
	// minBodyLine is the length from which a run of base64 is a full line of a block.
	minBodyLine = 40
	// minTail is the length of the shortest line that may be what is left of a block.
	minTail = 12
	// maxAhead is how many bytes are read in search of the end of a block that has no head.
	maxAhead = 16 << 10
	// maxGap is how many blank lines and headers may stand between two lines of a block.
	maxGap = 4
	// keyWidth is the length of the longest line that a key is wrapped to.
	keyWidth = 70
	// dataWidth is the same for attachments and embedded files.
	dataWidth = 128
)

type blockKind int

const (
	noBlock blockKind = iota
	privateBlock
	publicBlock // a certificate, a public key, an attachment
)

// A block is the state, from line to line, of base64 between BEGIN and END markers, as in a PEM file.
type block struct {
	kind    blockKind
	started bool // a line of its body has been seen
	added   bool // its lines start with a diff's +, which is also a base64 digit
	margin  int  // where the body started in the last line
	gap     int  // how many lines have passed since the last line of the body
	judged  int  // how many of the coming lines lookAhead has already read
}

// armour finds the last marker in text, and returns the kind of block and where the marker starts.
// The edge is "BEGIN " to find "-----BEGIN label", or "END " to find "-----END label".
func armour(text, edge string) (kind blockKind, start int) {
	if !strings.Contains(text, "----") {
		return noBlock, 0
	}
	start = strings.LastIndex(text, edge)
	if start < 0 || !chars.OneOf(chars.ByteAt(text, start-1), "- ") || chars.ByteAt(text, start-2) != '-' {
		return noBlock, 0
	}
	end := (chars.Upper | chars.Digit | chars.Space).End(text, start)
	kind = publicBlock
	if chars.ContainsAny(text[start:end], "PRIVATE KEY", "SECRET KEY") {
		kind = privateBlock
	}
	return kind, chars.Dash.Start(text, start-1)
}

// body returns the place of the base64, or the placeholder, that ends a line
// apart from the punctuation of a string in source code.
func (b *block) body(text string) (start, end int) {
	end = len(text)
	if kind, marker := armour(text, "END "); kind != noBlock {
		end = marker
	}
	for end > 0 && isTrailingPunctuation(text, end-1) {
		end--
	}
	if chars.ByteAt(text, end-1) == chars.Hidden {
		return end - 1, end
	}
	start = chars.Base64.Start(text, end)
	if i := strings.IndexByte(strings.TrimRight(text[start:end], "="), '='); i > 0 {
		start += i + 1
	}
	if chars.ByteAt(text, start) == '+' && b.isDiffMark(start, end-start) {
		start++
	}
	return start, end
}

// isTrailingPunctuation reports whether text[i] may follow a string in source code, as a comma or the + of a sum does.
func isTrailingPunctuation(text string, i int) bool {
	if text[i] == '+' {
		return (chars.Space | chars.Quote).At(text, i-1)
	}
	return (chars.Space | chars.Quote).Has(text[i]) || chars.OneOf(text[i], `,;\)]}$`)
}

// isDiffMark reports whether the + that starts a run, at the given offset in its line, is a diff's and not the block's.
func (b *block) isDiffMark(offset, runLength int) bool {
	if runLength == 64+1 || runLength == keyWidth+1 { // one more than a full line
		return true
	}
	return b.added && (offset == 0 || runLength%2 == 1)
}

// isMargin reports whether text is what tools put before a file's line:
// indentation, a line number, a diff or comment mark, grep's file name.
func isMargin(text string) bool {
	text = strings.TrimRight(text, " \t\"'`+")
	if !chars.Letter.In(text) {
		return true
	}
	if chars.Space.In(text) {
		return false
	}
	return strings.HasSuffix(text, "-") || strings.HasSuffix(text, ":") && chars.ContainsAny(text, ".", "/", "_")
}

// holds reports whether text[start:end] continues the block.
func (b *block) holds(text string, start, end int) bool {
	run := text[start:end]
	switch n := len(run); {
	case n == 0:
		return false
	case run[0] == chars.Hidden:
		return true
	case n >= minBodyLine:
		usualWidth := n == 64 || n == keyWidth || b.kind == publicBlock && n%4 == 0
		return chars.Upper.In(run) && (usualWidth || chance.Randomness(run) > 0)
	case !isMargin(text[:start]) && start != b.margin:
		return false
	case n >= 16 && chance.MixedCase(run) && chance.Randomness(run) > 0:
		return true
	}
	// The last line is short. It must not be a word that follows a block that was cut.
	if !b.started {
		return false
	}
	if padded := strings.Contains(run, "=") && chars.Letter.In(run); padded {
		return true
	}
	return len(run)%4 == 0 && chars.Upper.In(run[1:]) && !chars.Upper.All(run) && chance.Randomness(run) > -len(run)*chance.Bit*3/4
}

// isFiller reports whether a line may stand inside a block without being part of its body.
func isFiller(text string) bool {
	return !chars.Letter.In(text) || chars.ContainsAny(text, "Proc-Type:", "DEK-Info:", "Version:", "Comment:", "Charset:")
}

// advance moves the state past a line in which the values are already hidden.
func (b *block) advance(text string) {
	b.judged = max(0, b.judged-1)
	if b.kind == noBlock && strings.IndexByte(text, '-') < 0 {
		return
	}
	kind, start := armour(text, "BEGIN ")
	closed, closedAt := armour(text, "END ")
	switch {
	case kind != noBlock && (closed == noBlock || closedAt < start):
		*b = block{kind: kind, added: chars.ByteAt(text, start-1) == '+', margin: -1}
	case closed != noBlock:
		*b = block{}
	case strings.Contains(chars.Before(text, len(text), 24), "Private-Lines: "): // PuTTY
		*b = block{kind: privateBlock, margin: -1}
	case strings.Contains(chars.Before(text, len(text), 24), "Public-Lines: "):
		*b = block{kind: publicBlock, margin: -1}
	case b.kind != noBlock:
		if start, end := b.body(text); b.holds(text, start, end) {
			b.started = true
			b.margin = start
			b.gap = 0
		} else if b.gap < maxGap && isFiller(text) {
			b.gap++
		} else {
			*b = block{}
		}
	}
}

// lookAhead recognises a block whose head was cut off, from its first line and
// the text after it. It reports false if more text is needed to tell.
func (b *block) lookAhead(first, rest string, final bool) bool {
	if len(first) < minTail || b.kind != noBlock || b.judged > 0 {
		return true
	}
	// A margin has no space after a letter, which rules out most lines at once.
	if i := chars.Letter.Next(first, 0); chars.Space.In(first[i:min(len(first), i+8)]) {
		return true
	}
	start, end := b.body(first)
	run := first[start:end]
	if len(run) < minTail || len(run) > dataWidth || !isMargin(first[:start]) ||
		!chance.MixedCase(run) || chance.Randomness(run) < len(run)*chance.Bit/8 {
		return true
	}
	ahead := block{started: true, added: chars.ByteAt(first, start-1) == '+', margin: start}
	ahead.kind, _ = armour(first, "END ")
	var v view
	head := run
	for read := 0; ahead.kind == noBlock && read < maxAhead; {
		l, ok := firstLine(rest[read:], final)
		if !ok {
			return false
		}
		read += l.size
		ahead.judged++
		l, _ = l.narrowed()
		v.read(l.text, l.seen, nil)
		ahead.kind, _ = armour(v.text, "END ")
		if ahead.kind != noBlock {
			break
		}
		start, end := ahead.body(v.text)
		if !ahead.holds(v.text, start, end) || end-start > dataWidth {
			if chars.Quote.In(v.text) && !chars.Alnum.In(v.text) && ahead.gap == 0 { // a line such as `" +`, between two strings in source code
				ahead.gap++
				continue
			}
			break
		}
		ahead.gap = 0
		if ahead.judged <= maxGap && !chars.StartsWithAny(head, privateMagic) && !isPrivateDER(head) && isWrappedData(run, v.text[start:end]) {
			ahead.kind = publicBlock
		}
		run = v.text[start:end]
	}
	*b = ahead
	return true
}

// isWrappedData reports whether two lines of base64 are of a file that is no key.
func isWrappedData(first, second string) bool {
	if len(first) != len(second) || len(first)%4 != 0 {
		return false
	}
	return chars.StartsWithAny(first, publicMagic) || len(first) > keyWidth && (chars.Plus.In(first) || chars.Plus.In(second))
}

// findKeyLines claims the part of a private key that is in this line.
func (s *scanner) findKeyLines() {
	text := s.text
	if s.block.kind == privateBlock {
		if start, end := s.block.body(text); s.block.holds(text, start, end) {
			s.claim(start, end, Secret)
		}
	}
	// A key that was squeezed into one line follows its marker.
	const label = "PRIVATE KEY-----"
	for at := 0; len(text)-at > len(label)+minBodyLine; {
		i := strings.Index(text[at:], label)
		if i < 0 {
			return
		}
		at = chars.Space.End(text, at+i+len(label))
		start, end := at, chars.Base64.End(text, at)
		if end-start < minBodyLine {
			continue
		}
		// The key's lines follow, each after one space. A short one belongs to it only just before the END marker.
		at = end
		for chars.ByteAt(text, end) == ' ' {
			at = chars.Base64.End(text, end+1)
			length := at - (end + 1)
			if length == 0 || length < minBodyLine && !strings.HasPrefix(text[chars.Space.End(text, at):], "---") {
				break
			}
			end = at
		}
		s.claim(start, end, Secret)
	}
}
