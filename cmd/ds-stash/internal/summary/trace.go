package summary

import "bytes"

// trace returns the lines that explain the severe line at p: the nearest
// frames of a stack trace, or the first details indented under it.
func (s *source) trace(p spot) []line {
	const frames = 3
	head := s.lineOf(p)
	_, next := s.lineAt(p)
	after := s.following(next, 200)
	for i, l := range after[:min(len(after), frames)] {
		// Go indents only every second line of a trace.
		if hasPrefix(l.text, "goroutine ") {
			return after[:min(len(after), i+1+4)]
		}
	}
	// A logger prints its own line, then the exception.
	start := 0
	if len(after) > 1 && !isFrame(after[0].text) && isFrame(after[1].text) && !hasPrefix(after[0].text, "Traceback") {
		start = 1
	}
	end := start
	for end < len(after) && indent(after[end].text) > indent(head.text) {
		end++
	}
	// Python puts the nearest frame and the message last.
	if bytes.Contains(head.text, []byte("most recent call last")) {
		return after[max(0, end-4):min(len(after), end+1)]
	}
	return after[:min(end, start+frames)]
}

func indent(text []byte) int { return len(text) - len(bytes.TrimLeft(text, " \t")) }

// isFrame reports whether a line is a frame of a stack trace, which means little away from its message.
func isFrame(text []byte) bool {
	n := indent(text)
	text = text[n:]
	if n == 0 {
		return false
	}
	isGoFrame := hasPrefix(text, "/") && bytes.Contains(text, []byte(" +0x"))
	return isGoFrame || hasPrefix(text, "at ") || hasPrefix(text, `File "`) || hasPrefix(text, "from /")
}
