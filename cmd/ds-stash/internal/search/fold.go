package search

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold appends text to out in lower case, without accents, and with spaces for control characters and stray bytes.
func fold(out, text []byte) []byte {
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(text[i:])
			out = foldWide(out, r, text[i:i+size])
			i += size
			continue
		case 'A' <= c && c <= 'Z':
			out = append(out, c+'a'-'A')
		case c < ' ':
			out = append(out, ' ')
		default:
			out = append(out, c)
		}
		i++
	}
	return out
}

// foldWide is fold for one character that is not ASCII.
func foldWide(out []byte, r rune, encoded []byte) []byte {
	if r == utf8.RuneError {
		return append(out, ' ')
	}
	parts := norm.NFKD.Properties(encoded).Decomposition()
	if parts == nil {
		parts = encoded
	}
	for _, part := range string(parts) {
		part = unicode.ToLower(part)
		if plain := plainLetter(part); plain != "" {
			out = append(out, plain...)
		} else if !isAccent(part) {
			out = utf8.AppendRune(out, part)
		}
	}
	return out
}

// isAccent reports whether r is a combining diacritical mark. Other marks, such as those of kana, make another letter.
func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

// plainLetter spells out what people type for a character that Unicode does not take apart.
func plainLetter(r rune) string {
	switch r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	case '‘', '’':
		return "'"
	case '“', '”':
		return `"`
	}
	return ""
}

// unfold returns the offset in text of an offset in its folded form.
func unfold(text []byte, folded int) int {
	var buffer [64]byte
	at := 0
	for folded > 0 && at < len(text) {
		_, size := utf8.DecodeRune(text[at:])
		folded -= len(fold(buffer[:0], text[at:at+size]))
		at += size
	}
	return at
}
