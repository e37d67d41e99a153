package summary

import "strconv"

// A place is where a value is, and where the JSON record around it starts.
type place struct {
	spot
	record int
}

// extremes follows a series of numbers.
type extremes struct {
	n             int
	sum           float64
	low, high     float64
	second        float64 // the next highest
	negatives     int
	lowAt, highAt place
}

func (e *extremes) add(v float64, p place) {
	if e.n == 0 || v < e.low {
		e.low, e.lowAt = v, p
	}
	if e.n == 0 || v > e.high {
		e.second = e.high
		e.high, e.highAt = v, p
	} else if v > e.second {
		e.second = v
	}
	if v < 0 {
		e.negatives++
	}
	e.n++
	e.sum += v
}

func (e *extremes) merge(o extremes) {
	if o.n == 0 {
		return
	}
	// The calls of add below are for the extremes only, so the totals are worked out first.
	n := e.n + o.n
	sum := e.sum + o.sum
	negatives := e.negatives + o.negatives
	e.add(o.high, o.highAt)
	if o.n > 1 {
		e.add(o.low, o.lowAt)
		e.second = max(e.second, o.second)
	}
	e.n, e.sum, e.negatives = n, sum, negatives
}

// usual is the mean without the highest number.
func (e *extremes) usual() float64 { return (e.sum - e.high) / float64(e.n-1) }

// spike reports whether the highest number is far above the others.
func (e *extremes) spike() bool {
	if e.n < 20 || e.high < 5 {
		return false
	}
	usual := e.usual()
	farAboveUsual := usual > 0 && e.high > 50*usual
	standsAlone := e.high > 5*e.second && e.high > 8*usual
	return farAboveUsual || standsAlone
}

// decimal reads the number that text starts with, and returns its length or 0.
// Beyond 15 digits a number is an identifier.
func decimal(text []byte) (float64, int) {
	i, sign := 0, 1.0
	if len(text) > 1 && text[0] == '-' {
		i, sign = 1, -1
	}
	start := i
	digits, scale := 0, 1 // the number is digits / scale
	for ; i < len(text) && isDigit(text[i]); i++ {
		digits = digits*10 + int(text[i]-'0')
	}
	if i == start || i-start > 15 {
		return 0, 0
	}
	if i+1 < len(text) && text[i] == '.' && isDigit(text[i+1]) {
		for i++; i < len(text) && isDigit(text[i]); i++ {
			if i-start < 18 {
				digits = digits*10 + int(text[i]-'0')
				scale *= 10
			}
		}
	}
	return sign * float64(digits) / float64(scale), i
}

// quantity reads a number that stands alone or has a unit. Durations are in milliseconds.
func quantity(text []byte) (float64, bool) {
	v, n := decimal(text)
	end := n
	for end < len(text) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '.') {
		end++
	}
	switch string(text[n:end]) {
	case "", ".", "ms", "B", "KB", "kB", "MB":
		return v, n > 0
	case "s":
		return v * 1000, n > 0
	}
	return 0, false
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
