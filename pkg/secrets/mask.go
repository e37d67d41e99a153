package secrets

import "strings"

// Mask returns a text with a fixed word in place of each secret that the default options find. Addresses stay.
func Mask(text, word string) string {
	o := DefaultOptions()
	o.Emails, o.IPs = false, false
	var out strings.Builder
	done := 0
	for _, m := range Find(text, &o) {
		out.WriteString(text[done:m.Start])
		out.WriteString(word)
		done = m.End
	}
	out.WriteString(text[done:])
	return out.String()
}
