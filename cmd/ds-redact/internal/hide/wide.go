package hide

import (
	"strings"
	"unicode/utf8"

	"downshift/pkg/secrets"
)

// narrow returns a value without the NULs that UTF-16 puts between its characters, raw or as JSON spells them.
// So a value has one placeholder in every encoding. One that is not ASCII stays as it is, and is then [Garbled].
func narrow(value string) string {
	raw := strings.ReplaceAll(value, `\u0000`, "\x00")
	if !strings.Contains(raw, "\x00") {
		return value
	}
	for character := range strings.SplitSeq(raw, "\x00") {
		isASCII := len(character) == 1 && character[0] < utf8.RuneSelf
		isEscape := raw != value && len(character) == 2 && character[0] == '\\'
		if !isASCII && !isEscape {
			return raw
		}
	}
	return strings.ReplaceAll(raw, "\x00", "")
}

// Garbled reports whether a value came from text in another encoding than UTF-8 and is not ASCII. A client replaces
// the bytes that it cannot decode, so the real value is not known and must not be restored.
func Garbled(value string) bool { return strings.ContainsAny(value, "\x00\ufffd") }

// encodedLike returns the placeholder in UTF-16 if the value that it replaces is, so that the text around it stays readable.
// A value runs from its first character to its last, so the NULs at its ends, which tell the byte order, are not replaced.
func encodedLike(value, placeholder string) string {
	if !strings.Contains(value, "\x00") {
		return placeholder
	}
	wide := strings.Join(strings.Split(placeholder, ""), "\x00")
	if len(value)%2 == 0 { // it ends in a character that fills both of its bytes
		wide += "\x00"
	}
	return wide
}

// findWide returns the places of known values that are written in UTF-16.
func (x *index) findWide(text string) []secrets.Match {
	if x == nil || !strings.Contains(text, "\x00") {
		return nil
	}
	offsets := make([]int32, 0, len(text)) // where each byte that is no NUL stands
	for i := range len(text) {
		if text[i] != 0 {
			offsets = append(offsets, int32(i))
		}
	}
	var found []secrets.Match
	for _, m := range x.find(strings.ReplaceAll(text, "\x00", ""), nil) {
		start, end := int(offsets[m.Start]), int(offsets[m.End-1])+1
		if nuls := (end - start) - (m.End - m.Start); nuls*2 >= m.End-m.Start { // fewer only separate fields
			found = append(found, secrets.Match{Start: start, End: end})
		}
	}
	return found
}
