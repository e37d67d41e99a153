package restore

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

const byteOrderMark = "\ufeff"

// decode returns the text of a file, and what turns a text into the bytes of such a file. A file is taken for UTF-16
// only if it starts with a byte order mark and can be written back as it is.
func decode(data []byte) (text string, encode func(string) []byte) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) < 2 || order.Uint16(data) != 0xfeff {
			continue
		}
		var units []uint16
		for i := 2; i+1 < len(data); i += 2 {
			units = append(units, order.Uint16(data[i:]))
		}
		text = string(utf16.Decode(units))
		encode = func(text string) []byte {
			units := utf16.Encode([]rune(byteOrderMark + strings.TrimPrefix(text, byteOrderMark)))
			data, _ := binary.Append(nil, order, units) // fails only for a type without a fixed size
			return data
		}
		if string(encode(text)) == string(data) {
			return text, encode
		}
	}
	return string(data), func(text string) []byte { return append([]byte{}, text...) }
}
