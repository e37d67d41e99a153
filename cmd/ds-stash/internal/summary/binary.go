package summary

import "unicode/utf8"

// binary reports whether the start, middle and end are all far from text: a
// log with a stretch of NULs, or in Latin-1, is still text.
func (s *source) binary() bool {
	const window = 2048
	for _, at := range []int{0, len(s.data) / 2, max(0, len(s.data)-window)} {
		b := s.data[at:min(len(s.data), at+window)]
		odd := 0
		for i := 0; i < len(b); {
			r, n := utf8.DecodeRune(b[i:])
			isStrayByte := r == utf8.RuneError && n == 1
			usualInText := r >= ' ' || r >= '\b' && r <= '\r' || r == escape
			if isStrayByte || !usualInText {
				odd++
			}
			i += n
		}
		// A known type of file may have text inside, so for those only the start counts.
		if odd*5 < len(b) && (at == 0 || fileType(s.data) == "") {
			return false
		}
	}
	return true
}

func fileType(data []byte) string {
	for _, t := range []struct{ magic, name string }{
		{"\x7fELF", "ELF"},
		{"\x89PNG", "PNG"},
		{"\xff\xd8\xff", "JPEG"},
		{"\x1f\x8b", "gzip"},
		{"PK\x03\x04", "zip"},
		{"%PDF", "PDF"},
		{"SQLite format", "SQLite"},
		{"\xff\xfe", "UTF-16 text"},
		{"\xfe\xff", "UTF-16 text"},
	} {
		if hasPrefix(data, t.magic) {
			return " (" + t.name + ")"
		}
	}
	return ""
}

// printableRuns lists the first stretches of ASCII text, as strings(1) does.
func printableRuns(src *source) section {
	s := section{title: "First readable strings", weight: 1}
	data := src.data[:min(len(src.data), 1<<20)]
	start := 0
	for i := 0; i < len(data) && len(s.entries) < 15; i++ {
		if data[i] >= ' ' && data[i] <= '~' {
			continue
		}
		if i-start >= 12 {
			s.entries = append(s.entries, entry{text: "  " + clip(data[start:i], 100)})
		}
		start = i + 1
	}
	return s
}
