// Package words splits a task into hashed words, and notes which of them are code and where sentences start.
// Call [Split]. Letter case and accents do not count, so "Função" and "funcao" are one word.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags say what kind of word this is and where it stands.
type Flags uint16

// The flags of a word.
const (
	Sentence Flags = 1 << iota // first of a sentence or list item
	Clause                     // first of a sentence, or after a comma, colon or dash
	Code                       // part of a path, an identifier or text in backticks
	Quoted                     // between quotation marks
	Number                     // all digits
	Plural                     // ends in an s, which Hash leaves out
	Accented                   // has a Latin letter that neither English nor Portuguese uses
	Script                     // a run of letters that are not Latin
	Blob                       // a long run of base64 or hex
)

// FernetPrefix starts every Fernet token, which is the form of a task that Codex has encrypted.
const FernetPrefix = "gAAAAA"

// Word is one word of a text, or one part of an identifier.
type Word struct {
	Hash       uint32 // of the whole word
	Stem       uint32 // of its first letters, which stand for all its inflections in either language
	Start, End int32  // byte offsets
	Flags      Flags
}

// Is reports whether the word has any of the flags.
func (w Word) Is(f Flags) bool { return w.Flags&f != 0 }

// Prose reports whether the word is the author's own language, and not code, a quotation, a number or encoded data.
func (w Word) Prose() bool { return !w.Is(Code | Quoted | Number | Blob) }

// Join returns the hash of a sequence from the hash of its beginning and that of its next word.
func Join(first, next uint32) uint32 {
	h := (first*0x9e3779b1 + next) * 0x85ebca6b
	return h ^ h>>15
}

// Split returns the words of text in linear time. Invalid UTF-8 separates words.
func Split(text string) []Word {
	s := splitter{text: text, words: make([]Word, 0, len(text)/5+4), next: Sentence | Clause}
	for i := 0; i < len(text); {
		if text[i] <= ' ' {
			if text[i] == '\n' {
				s.newline(text[i+1:])
			}
			i++
			continue
		}
		start := i
		for i < len(text) && text[i] > ' ' {
			i++
		}
		s.chunk(start, i)
	}
	return s.words
}

type splitter struct {
	text   string
	words  []Word
	next   Flags // for the next word only
	inside Flags // for every word until the quote, backtick or line closes
	single Flags // for every word until the single quote or line closes
	fence  Flags // for every word until the code fence closes
}

// newline starts a sentence, unless the next line reads like the rest of a wrapped one.
func (s *splitter) newline(rest string) {
	s.inside, s.single = 0, 0
	s.next |= Clause
	if rest == "" || !lower(rest[0]) {
		s.next |= Sentence
	}
}

// chunk splits a run of text that has no white space.
func (s *splitter) chunk(start, end int) {
	chunk := s.text[start:end]
	kind := shape(chunk)
	switch {
	case strings.HasPrefix(chunk, "```") && strings.Count(chunk, "```") == 1:
		s.fence ^= Code
		return
	case kind == Blob:
		s.add(Word{Start: int32(start), End: int32(end), Flags: Blob})
		return
	case len(chunk) <= 3 && digit(chunk[0]) && s.next&Clause != 0 && strings.ContainsAny(chunk, ".)"):
		s.next |= Sentence // a list item's number
		return
	}
	// A single quote counts only at an end of a chunk, because elsewhere it is an apostrophe.
	bare := strings.Trim(chunk, "()[]*.,:;?!")
	if strings.HasPrefix(bare, "'") || strings.HasPrefix(bare, "‘") {
		s.single = Quoted
	}
	for i := start; i < end; {
		r, size := utf8.DecodeRuneInString(s.text[i:end])
		if letter, _ := fold(r); letter != 0 {
			i = s.word(i, end, kind)
			continue
		}
		i += size
		last := i == end || strings.IndexByte(`*)"`, s.text[i]) >= 0
		s.punctuation(r, last, size == len(chunk))
	}
	if strings.HasSuffix(bare, "'") || strings.HasSuffix(bare, "’") {
		s.single = 0
	}
}

// punctuation reads a mark, which may be the last of its chunk, closing brackets and quotes aside, or alone in it.
func (s *splitter) punctuation(r rune, last, alone bool) {
	switch {
	case r == '`':
		s.inside ^= Code
	case r == '"' || r > unicode.MaxASCII && strings.ContainsRune("“”„«»「」『』", r):
		s.inside ^= Quoted
	case s.inside&Code != 0:
		return // Marks between backticks end no sentence or clause.
	case last && (r == '.' || r == '?' || r == '!' || r == ';'), r == '。', r == '！', r == '？':
		s.next |= Sentence | Clause
	case last && (r == ',' || r == ':'), alone && r == '-', r == '—':
		s.next |= Clause
	}
}

// word adds the word that starts at start and returns its end. A capital after a small letter starts another.
func (s *splitter) word(start, end int, flags Flags) int {
	const basis, prime = 2166136261, 16777619 // FNV-1a
	const stemLetters = 6
	var hash, hashBeforeLast, stem uint32 = basis, basis, 0
	var last byte
	var letters, digits int
	i := start
	for i < end {
		r, size := utf8.DecodeRuneInString(s.text[i:end])
		if silent(r) {
			i += size
			continue
		}
		letter, kind := fold(r)
		if letter == 0 || i > start && s.hump(i, end) {
			break
		}
		flags |= kind
		if digit(letter) {
			digits++
		}
		last = letter
		hashBeforeLast = hash
		hash = (hash ^ uint32(letter)) * prime
		letters++
		if letters == stemLetters {
			stem = hash
		}
		i += size
	}
	switch {
	case digits == letters:
		flags |= Number
		if digits != 3 { // All numbers hash alike, except those of three digits, which are often an HTTP status.
			hash = 1
		}
	case last == 's' && letters > 3 && plural(s.text[start:i]):
		flags |= Plural
		hash = hashBeforeLast
		letters--
	}
	if letters <= stemLetters || flags&Number != 0 {
		stem = hash
	}
	s.add(Word{Hash: hash, Stem: stem, Start: int32(start), End: int32(i), Flags: flags})
	return i
}

// plural reports whether the final s of a word may be left out. Without it "loss" would be the Spanish "los",
// and "CORS" the Portuguese "cor".
func plural(word string) bool {
	return toLower(word[len(word)-2]) != 's' && !strings.EqualFold(word, "cors")
}

// hump reports whether a part of a camel-case name starts at i, as in "userID" or "JWTSecret" but not "OAuth" or "APIs".
func (s *splitter) hump(i, end int) bool {
	t := s.text
	followsAcronym := i >= 2 && i+2 < end && upper(t[i-2]) && lower(t[i+1]) && lower(t[i+2])
	return upper(t[i]) && (lower(t[i-1]) || followsAcronym)
}

func (s *splitter) add(w Word) {
	w.Flags |= s.next | s.inside | s.single | s.fence
	s.words = append(s.words, w)
	s.next = 0
}

// shape tells code and blobs from prose.
func shape(chunk string) Flags {
	if len(chunk) >= 32 && blob(chunk) {
		return Blob
	}
	if strings.Contains(chunk, "。") || strings.Contains(chunk, "，") { // Chinese and Japanese put no spaces around a path.
		return 0
	}
	for i := 1; i < len(chunk); i++ {
		before, c := chunk[i-1], chunk[i]
		camelCase := lower(before) && upper(c)
		joined := strings.IndexByte(`/_.\=@$`, before) >= 0 && (lower(c) || upper(c))
		if camelCase || joined {
			return Code
		}
	}
	return 0
}

// blob reports whether chunk is encoded data, which changes between capitals, small letters and digits
// far more often than a path or a name does.
func blob(chunk string) bool {
	changes := 0
	for i := 1; i < len(chunk); i++ {
		a, b := chunk[i-1], chunk[i]
		if b >= utf8.RuneSelf || b == '(' {
			return false
		}
		endsCapitals := upper(a) && upper(b) && i+1 < len(chunk) && lower(chunk[i+1])
		if digit(a) != digit(b) || lower(a) && upper(b) || endsCapitals {
			changes++
		}
	}
	isPath := strings.Count(chunk, "/")*12 >= len(chunk)
	return strings.HasPrefix(chunk, FernetPrefix) || changes*5 >= len(chunk) && !isPath
}

// fold returns the small ASCII letter or digit that stands for r, or 0 when r is not part of a word.
func fold(r rune) (byte, Flags) {
	// This has the plain letter for each of à to ÿ: a small one where Portuguese uses the accent, a capital where it does not.
	const latin1 = "aaaaAAAcEeeEIiIIDNOoooO\x00OUuUUYTY"
	switch {
	case r < utf8.RuneSelf:
		if c := toLower(byte(r)); lower(c) || digit(c) {
			return c, 0
		}
	case r >= 'À' && r <= 'ÿ':
		c := latin1[r%32] // À to ß are 32 places before their small letters.
		if upper(c) {
			return toLower(c), Accented
		}
		return c, 0
	case r > 'ÿ' && r < 0x250, r >= 0x1e00 && r < 0x1f00: // the extended Latin blocks
		return '?', Accented
	case r > 'ÿ' && (r < 0x2000 || r >= 0x2c00) && unicode.IsLetter(r): // The blocks in between hold symbols.
		return '?', Script
	}
	return 0, 0
}

// silent reports whether r stands inside a word without changing it: apostrophes, combining accents, invisible marks.
func silent(r rune) bool {
	return r == '\'' || r == '’' || r == 0xad || r >= 0x300 && r < 0x370 || r >= 0x200b && r <= 0x200d
}

func lower(c byte) bool { return 'a' <= c && c <= 'z' }
func upper(c byte) bool { return 'A' <= c && c <= 'Z' }
func digit(c byte) bool { return '0' <= c && c <= '9' }

func toLower(c byte) byte {
	if upper(c) {
		return c + 'a' - 'A'
	}
	return c
}
