package summary

import "bytes"

const (
	maxDepth  = 16 // deeper values are skipped
	maxTokens = 3_000_000
)

// A scanner reads JSON documents into a tree. It forgives what tools do to JSON:
// other lines between the documents, and an end that was cut off.
type scanner struct {
	tree
	data    []byte
	spot            // the next byte
	stack   []frame // the open containers
	skipped int     // open containers beyond maxDepth
	strays  []spot  // the first lines that are not JSON
	stray   int     // bytes in such lines
}

// A frame is an object or an array that is open.
type frame struct {
	node   *node
	object bool
	keyed  bool  // the next value has its key
	next   *node // the node of that key
	keyAt  int   // where that key starts
	record int   // where the nearest record starts
}

// scan reports whether the data is mostly JSON.
func (s *scanner) scan() bool {
	for tokens := 0; s.at < min(len(s.data), maxBytes) && tokens < maxTokens; {
		switch c := s.data[s.at]; c {
		case '\n':
			s.line++
			s.at++
		case ' ', '\t', '\r', ',', ':':
			s.at++
		default:
			tokens++
			if !s.token(c) && !s.skipLine() {
				return false
			}
		}
	}
	return s.root.seen > 0 && s.size > 0 && 5*s.stray < s.at
}

// token reads the bracket, key or value that starts with c, and reports whether it is JSON.
func (s *scanner) token(c byte) bool {
	switch {
	case c == '{' || c == '[':
		s.open(c == '{')
		return true
	case len(s.stack) == 0:
		return false
	case c == '}' || c == ']':
		if s.skipped > 0 {
			s.skipped--
		} else {
			s.stack = s.stack[:len(s.stack)-1]
		}
		s.at++
		return true
	}
	value, length := scalar(s.data[s.at:])
	if length == 0 {
		return false
	}
	if top := &s.stack[len(s.stack)-1]; s.skipped == 0 && top.object && !top.keyed {
		top.keyed = true
		top.keyAt = s.at
		top.next = nil
		if top.node != nil {
			top.next = s.field(top.node, value)
		}
	} else if n, p := s.enter(false); n != nil {
		n.scalars.add(value, p)
	}
	s.at += length
	return true
}

func (s *scanner) open(object bool) {
	n, p := s.enter(object)
	s.at++
	if n != nil && object {
		n.objects++
	} else if n != nil {
		n.arrays++
	}
	if len(s.stack) == maxDepth {
		s.skipped++
		s.partial = true
		return
	}
	s.stack = append(s.stack, frame{node: n, object: object, record: p.record})
}

// enter counts the value that starts here, and returns its node and place.
func (s *scanner) enter(object bool) (*node, place) {
	n, p := &s.root, place{s.spot, s.at}
	if len(s.stack) > 0 {
		top := &s.stack[len(s.stack)-1]
		switch {
		case s.skipped > 0 || top.node == nil:
			top.keyed = false
			return nil, p
		case top.object:
			n = top.next
			top.keyed = false
			p.record = top.record
			// An object is a record of its own if it is in a dictionary, or in what may yet turn out to be one.
			if object && (n == top.node.member || top.node.seen == 1) {
				p.record = top.keyAt
			}
		default:
			n = s.elementOf(top.node)
			if !object && top.node.seen > 1 {
				p.record = top.record
			}
		}
	}
	if n != nil {
		n.seen++
		if n.seen == 1 {
			n.first = p
		}
	}
	return n, p
}

// skipLine passes over a line that is not JSON, and reports whether to go on.
func (s *scanner) skipLine() bool {
	if len(s.strays) < maxEntries {
		s.strays = append(s.strays, s.spot)
	}
	n := bytes.IndexByte(s.data[s.at:], '\n')
	if n < 0 {
		// The open containers show that the end was cut off.
		n = len(s.data) - s.at
	} else {
		s.stack = s.stack[:0]
		s.skipped = 0
	}
	s.at += n
	s.stray += n
	return 5*s.stray < s.at+10_000
}

// scalar reads a string, number or literal. It returns the text without quotes and the length with them, or 0.
func scalar(b []byte) ([]byte, int) {
	if b[0] == '"' {
		for i := 1; i < len(b) && b[i] != '\n'; i++ {
			switch b[i] {
			case '"':
				return b[1:i], i + 1
			case '\\':
				if i+1 < len(b) && b[i+1] != '\n' {
					i++
				}
			}
		}
		return nil, 0
	}
	n := 0
	for n < len(b) && (isDigit(b[n]) || isLetter(b[n]) || b[n] == '.' || b[n] == '-' || b[n] == '+') {
		n++
	}
	if word := b[:n]; isDigit(b[0]) || b[0] == '-' || string(word) == "true" || string(word) == "false" || string(word) == "null" {
		return word, n
	}
	return nil, 0
}
