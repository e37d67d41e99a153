package render

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"downshift/pkg/cmdline/console"
)

const secondsPerDay = 24 * 60 * 60

// dayNumber counts the days from 1970 to a date that an export has checked.
func dayNumber(date string) int64 {
	t, _ := time.Parse(time.DateOnly, date)
	return t.Unix() / secondsPerDay
}

func dateOf(day int64) string { return time.Unix(day*secondsPerDay, 0).UTC().Format(time.DateOnly) }

func number(n int64) string { return console.Grouped(strconv.FormatInt(n, 10)) }

// counted is a number with its noun.
func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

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

// percent formats a share. It never rounds a share below 1 up to 100%.
func percent(share float64) string {
	if math.Abs(share) < 0.1 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	if share < 1 {
		share = min(share, 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
