package console

import (
	"math"
	"strconv"
	"strings"
)

// Grouped puts commas into a number that is not negative.
func Grouped(digits string) string {
	whole, _, _ := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// USD formats an amount in cents, or with two significant digits if it is under ten cents,
// so that a real cost never reads as nothing.
func USD(amount float64) string {
	size := math.Abs(amount)
	places := 2
	switch {
	case size < 5e-7:
		return "$0.00"
	case size < 0.0995:
		places = min(6, 1-int(math.Floor(math.Log10(size))))
	}
	text := "$" + Grouped(strconv.FormatFloat(size, 'f', places, 64))
	if amount < 0 {
		return "-" + text
	}
	return text
}

// Counted returns a number that is not negative, with its noun.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(strconv.Itoa(n)) + " " + noun
}
