package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
)

// decodeText returns the printable ASCII that s is the base64 of, or "".
func decodeText(s string) string {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var text []byte
	buffer, n := 0, 0 // the last n bits of buffer are not yet in text
	for _, d := range []byte(strings.TrimRight(s, "=")) {
		buffer = buffer<<6 | strings.IndexByte(digits, d)&63
		n += 6
		if n >= 8 {
			n -= 8
			b := byte(buffer >> n)
			if b < ' ' || b > '~' {
				return ""
			}
			text = append(text, b)
		}
	}
	return string(text)
}

// isBasicCredential reports whether s encodes user:password, and not a sample of that.
func isBasicCredential(s string) bool {
	_, password, ok := strings.Cut(decodeText(s), ":")
	return ok && len(s) >= 12 && !isSample(password)
}

// encodesProse reports whether s only looks random because it is the base64 of a sentence or of a sample login.
func encodesProse(s string) bool {
	text := decodeText(s)
	if strings.Contains(text, ":") {
		return isSampleLogin(text)
	}
	return strings.Count(text, " ") >= 3 && chance.Randomness(text) < 0 && !namesSecret(text)
}

func isSampleLogin(text string) bool {
	_, password, ok := strings.Cut(text, ":")
	return ok && len(password) <= 16 && isSample(password)
}
