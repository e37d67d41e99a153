package render

import (
	"fmt"
	"math"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// dayNumber counts the days from 1970 to a date that an export has checked.
func dayNumber(date string) int64 {
	t, _ := time.Parse(time.DateOnly, date)
	return t.Unix() / secondsPerDay
}

func dateOf(day int64) string { return time.Unix(day*secondsPerDay, 0).UTC().Format(time.DateOnly) }

// scaled formats n in the largest unit that suits it. Each unit is 1000 times the one before.
func scaled(n float64, units ...string) string {
	if math.Abs(n) < 1000 {
		return fmt.Sprintf("%.0f%s", n, units[0])
	}
	for math.Abs(n) >= 999.95 && len(units) > 1 {
		n /= 1000
		units = units[1:]
	}
	return fmt.Sprintf("%.1f%s", n, units[0])
}

func size(bytes int64) string { return scaled(float64(bytes), " B", " kB", " MB", " GB", " TB") }

func tokens(n int64) string { return scaled(float64(n), "", "k", "M", "G", "T") }
