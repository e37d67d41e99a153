package summary

const (
	maxFields = 24
	// Words are hashed with 32-bit FNV-1a.
	hashSeed  = 2166136261
	hashPrime = 16777619
)

// The classes of byte.
const (
	digitByte = 'd'
	hexLetter = 'h'
	wordByte  = 'w' // any other letter, an underscore, or a byte that is not ASCII
	spaceByte = 's'
	signByte  = '.'
)

// asciiClasses has the class of each ASCII byte, 32 to a row.
const asciiClasses = ".........s...s.................." +
	"s...............dddddddddd......" +
	".hhhhhhwwwwwwwwwwwwwwwwwwww....w" +
	".hhhhhhwwwwwwwwwwwwwwwwwwww....."

func classOf(c byte) byte {
	if c < 0x80 {
		return asciiClasses[c]
	}
	return wordByte
}

// A shape is a line without what varies between its repetitions: numbers, times and identifiers.
type shape struct {
	n        int               // how many fields it has
	fields   [maxFields]uint32 // a hash of each field's words, 0 if it has none
	numbers  [maxFields]int    // 1 + the offset in the line of each field's number; 0 if it has none, and -1 if several
	severity severity
	cause    uint32 // a hash of the severe word
	focus    int    // the offset of the severe word in the line
}

// read takes the shape of l, and counts its words. Fields end at spaces, and at the commas of JSON.
func (s *shape) read(l line, words *vocabulary) {
	s.n = 0
	s.severity = neutral
	s.cause = 0
	s.focus = 0
	text := l.text
	ceiling := fatal // the most that a word of this line can count for

	// The field that is being read.
	var (
		open   bool   // it has started
		field  uint32 // as in shape.fields
		number int    // as in shape.numbers
	)
	for i := 0; i < len(text); {
		c := text[i]
		class := classOf(c)
		switch {
		case class == spaceByte || c == ',' && i+1 < len(text) && text[i+1] == '"':
			if open {
				s.push(field, number)
			}
			open, field, number = false, 0, 0
			i++
			continue
		case c == escape:
			i = skipEscape(text, i)
			continue
		case class == signByte:
			open = true
			i++
			continue
		}
		open = true
		from := i
		end, hash, isWord := token(text, from)
		i = end
		found := neutral
		switch {
		case isWord:
			field = field*31 + hash
			found = words.add(text[from:end], hash, spot{l.line, l.at + from})
		case class == digitByte && number == 0:
			number = from + 1
			if end-from == 3 {
				found = statusSeverity(text, from)
			}
		case class == digitByte && text[from-1] != '.': // a second number, and not the decimals of the first
			number = -1
		}
		if found == routine && s.severity == neutral {
			ceiling = warning
		} else if level := min(found, ceiling); level > s.severity && !harmless(text, from, end) {
			s.severity = level
			s.cause = hash
			s.focus = from
		}
	}
	if open {
		s.push(field, number)
	}
}

func (s *shape) push(field uint32, number int) {
	if s.n < maxFields {
		s.fields[s.n], s.numbers[s.n] = field, number
		s.n++
	}
}

// token reads the letters and digits at from. They are a word unless they hold a digit or could be hexadecimal.
func token(text []byte, from int) (end int, hash uint32, isWord bool) {
	hash = hashSeed
	hasDigit, onlyHex := false, true
	for end = from; end < len(text); end++ {
		c := text[end]
		class := classOf(c)
		if class == spaceByte || class == signByte {
			break
		}
		if class == digitByte {
			hasDigit = true
		}
		if class == wordByte {
			onlyHex = false
		}
		hash = (hash ^ uint32(c)) * hashPrime
	}
	mayBeHex := onlyHex && end-from >= 4
	return end, hash, !hasDigit && !mayBeHex
}

// family returns a key that is equal for shapes that are worth comparing: those with the same first field of words,
// the same severe word and the same number of fields.
func (s *shape) family() uint64 {
	var first uint32
	for _, f := range s.fields[:s.n] {
		if f != 0 {
			first = f
			break
		}
	}
	return uint64(first^s.cause*hashPrime)<<32 | uint64(s.n)<<8 | uint64(s.severity)
}

// likeness is the percentage of fields with words that are the same in both shapes.
func (s *shape) likeness(fields []uint32) int {
	same, all := 0, 0
	for i, f := range fields {
		if f != 0 || s.fields[i] != 0 {
			all++
			if f == s.fields[i] {
				same++
			}
		}
	}
	if same == all {
		return 100
	}
	return 100 * same / all
}
