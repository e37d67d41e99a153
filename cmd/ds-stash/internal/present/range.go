package present

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// A Range is the lines First to Last, counted from 1. Last is 0 for "to the end", and the zero Range is every line.
type Range struct{ First, Last int }

// ParseRange reads "A-B", "A-" or "A".
func ParseRange(text string) (Range, error) {
	first, last, isSpan := strings.Cut(text, "-")
	if !isSpan {
		last = first
	}
	var r Range
	var ok bool
	r.First, ok = lineNumber(first)
	if ok && last != "" {
		r.Last, ok = lineNumber(last)
		ok = ok && r.Last >= r.First
	}
	if !ok {
		return Range{}, fmt.Errorf("%.40q is not a range of lines such as 120-180, 120- or 120", text)
	}
	return r, nil
}

func lineNumber(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 31)
	return int(n), err == nil && n > 0
}

// String writes the range as ParseRange reads it.
func (r Range) String() string {
	if r.Last == 0 {
		return fmt.Sprintf("%d-", max(r.First, 1))
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// Of returns the exact bytes of the range's lines. The range may end past the text, but not start there.
func (r Range) Of(data []byte) ([]byte, error) {
	if r == (Range{}) {
		return data, nil
	}
	number, start, end := 0, 0, 0
	for line := range bytes.Lines(data) {
		number++
		if number == r.First {
			start = end
		}
		end += len(line)
		if number == r.Last {
			break
		}
	}
	if number < r.First {
		return nil, fmt.Errorf("there is no line %d; the text has %s", r.First, count(number, "line", "lines"))
	}
	return data[start:end], nil
}
