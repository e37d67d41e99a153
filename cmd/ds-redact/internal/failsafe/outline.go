package failsafe

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"downshift/pkg/rawjson"
)

const (
	// A string of more than textLimit bytes is left out. One that may be an image has mediaLimit, because a reply hands
	// media back as they came.
	textLimit  = 64 << 10
	mediaLimit = 8 << 20
	// Once the outline has listLimit bytes, each array loses its further elements.
	listLimit = 256 << 10
	// An array or object at depthLimit is emptied.
	depthLimit = 200
	// leftOut takes the place of a string.
	leftOut = `"..."`
)

// An outliningReader keeps the outline of what is read through it.
type outliningReader struct {
	source io.Reader
	// limit is the number of bytes after which the caller stops reading.
	limit int
	read  int

	mu      sync.Mutex
	outline outline
}

func (r *outliningReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	_, _ = r.Write(p[:n])
	r.read += n
	if r.read > r.limit && err == nil { // the fields after an oversized one belong to the result's shape too
		_, err = io.Copy(r, r.source)
	}
	return n, err
}

// Write adds to the outline, and never fails.
func (r *outliningReader) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outline.add(p)
	return len(p), nil
}

// payload returns the outline so far, or nil if that is no JSON object. It reports whether it is the whole event.
func (r *outliningReader) payload() (payload rawjson.Object, whole bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, _ := rawjson.Parse(r.outline.closed())
	return value.Object(), r.outline.ended && !r.outline.shortened
}

// An outline is a JSON text without its bulk. It is made piece by piece, and can be closed at any point.
type outline struct {
	text []byte
	// closers has the closing bracket of each array and object that is open, the outermost first.
	closers []byte
	// sound is the length at which text last needed only its closers to be valid.
	sound int
	// skipFrom is the depth of the array or object whose rest is being left out, or 0.
	skipFrom int
	// last is the last byte outside strings that is no white space.
	last byte
	// current is the string that is open, or nil.
	current *openString

	shortened, ended bool
}

type openString struct {
	start   int // of its opening quote in the outline's text
	isValue bool
	isProse bool // it has a space or an escape, and so is no base64
	escaped bool // the next byte follows a backslash
	dropped bool
}

func (o *outline) add(data []byte) {
	for len(data) > 0 && !o.ended {
		if o.current != nil {
			data = o.addToString(data)
		} else {
			o.addByte(data[0])
			data = data[1:]
		}
	}
}

// addByte takes a byte that is outside strings.
func (o *outline) addByte(b byte) {
	switch b {
	case ' ', '\t', '\r', '\n':
		return
	case '"':
		o.current = &openString{start: len(o.text), isValue: o.last == ':' || o.inArray(), dropped: o.skipFrom > 0}
		o.keep(b)
	case '{':
		o.enter(b, '}')
	case '[':
		o.enter(b, ']')
	case '}', ']':
		o.leave(b)
	case ',':
		o.sound = len(o.text)
		if o.inArray() && len(o.text) > listLimit {
			o.skipRest()
		}
		o.keep(b)
	default:
		o.keep(b)
	}
	o.last = b
}

func (o *outline) inArray() bool { return bytes.HasSuffix(o.closers, []byte("]")) }

func (o *outline) keep(b byte) {
	if o.skipFrom == 0 {
		o.text = append(o.text, b)
	}
}

func (o *outline) skipRest() {
	if o.skipFrom == 0 {
		o.skipFrom = len(o.closers)
		o.shortened = true
	}
}

func (o *outline) enter(opener, closer byte) {
	o.keep(opener)
	o.sound = len(o.text)
	o.closers = append(o.closers, closer)
	if len(o.closers) == depthLimit {
		o.skipRest()
	}
}

func (o *outline) leave(closer byte) {
	if len(o.closers) == o.skipFrom {
		o.skipFrom = 0
	}
	o.keep(closer)
	o.sound = len(o.text)
	o.closers = o.closers[:max(0, len(o.closers)-1)]
	o.ended = len(o.closers) == 0
}

// addToString takes data up to the next quote, and returns the rest.
func (o *outline) addToString(data []byte) (rest []byte) {
	s := o.current
	piece, rest, hasQuote := bytes.Cut(data, []byte(`"`))
	backslashes := len(piece) - len(bytes.TrimRight(piece, `\`))
	if backslashes == len(piece) && s.escaped {
		backslashes++
	}
	s.escaped = backslashes%2 == 1
	if !s.dropped {
		s.isProse = s.isProse || bytes.ContainsAny(piece, ` \`)
		size := len(o.text) - s.start + len(piece)
		if size > mediaLimit || s.isProse && size > textLimit {
			o.text = append(o.text[:s.start], leftOut...)
			s.dropped = true
			o.shortened = true
		} else {
			o.text = append(o.text, data[:len(data)-len(rest)]...)
		}
	}
	if !hasQuote {
		return nil
	}
	if s.escaped {
		s.escaped = false
		return rest
	}
	o.current = nil
	if s.isValue {
		o.sound = len(o.text)
	}
	return rest
}

// closed returns the text so far as one JSON value.
func (o *outline) closed() []byte {
	text := slices.Clone(o.text[:o.sound])
	closers := o.closers
	if o.skipFrom > 0 {
		closers = closers[:o.skipFrom]
	} else if s := o.current; s != nil && s.isValue {
		text = slices.Concat(o.text[:s.start], []byte(leftOut))
	}
	for _, closer := range slices.Backward(closers) {
		text = append(text, closer)
	}
	return text
}
