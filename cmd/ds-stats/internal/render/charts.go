package render

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

// maxBars is what fits on a terminal's line beside a chart's caption.
const maxBars = 31

// A chart has a value for each day, or in a long period for each few days.
type chart struct {
	Title       string
	Step        int64 // days in a bar
	first, last int64 // day numbers
	values      []float64
	format      func(float64) string
}

func charts(r *report.Report) []chart {
	if len(r.Daily) == 0 {
		return nil
	}
	first, last := dayNumber(r.From), dayNumber(r.To)
	if last-first >= maxBars { // leave out the days without activity at both ends
		dates := slices.Sorted(maps.Keys(r.Daily))
		last = dayNumber(dates[len(dates)-1])
		first = max(first, min(dayNumber(dates[0]), last-maxBars+1))
	}
	step := (last-first)/maxBars + 1
	days := make([]export.Day, (last-first)/step+1)
	for _, date := range slices.Sorted(maps.Keys(r.Daily)) {
		i := (dayNumber(date) - first) / step
		days[i] = export.Plus(days[i], r.Daily[date])
	}

	var all []chart
	add := func(title string, value func(export.Day) float64, format func(float64) string) {
		c := chart{Title: title, Step: step, first: first, last: last, format: format}
		for _, day := range days {
			c.values = append(c.values, value(day))
		}
		if c.peak() != 0 {
			all = append(all, c)
		}
	}
	add("Estimated saving", func(d export.Day) float64 { return d.Saved }, console.USD)
	add("Output saved", func(d export.Day) float64 { return float64(d.BytesSaved) }, func(v float64) string { return size(int64(v)) })
	add("Measured ping saving", func(d export.Day) float64 { return d.CacheSaved }, console.USD)
	add("Subagents", func(d export.Day) float64 { return float64(d.Spawns) }, func(v float64) string { return words.Number(int64(v)) })
	return all
}

// peak is the value that is farthest from zero.
func (c chart) peak() float64 {
	low, high := slices.Min(c.values), slices.Max(c.values)
	if -low > high {
		return low
	}
	return high
}

// Peak describes the longest bar.
func (c chart) Peak() string { return "peak " + c.format(c.peak()) }

// Per names a bar's span.
func (c chart) Per() string {
	if c.Step == 1 {
		return "Daily"
	}
	return fmt.Sprintf("Per %d days", c.Step)
}

// sparkline shows a dot for nothing and a minus for a loss.
func (c chart) sparkline() string {
	var line strings.Builder
	blocks, peak := []rune("▁▂▃▄▅▆▇█"), math.Abs(c.peak())
	for _, v := range c.values {
		switch {
		case v < 0:
			line.WriteRune('-')
		case v == 0:
			line.WriteRune('·')
		default:
			line.WriteRune(blocks[min(int(v/peak*float64(len(blocks))), len(blocks)-1)])
		}
	}
	return line.String()
}

// sparklines draws the first two charts, each on one line, for a fixed-width font.
func sparklines(charts []chart) []string {
	var lines []string
	for _, c := range charts[:min(2, len(charts))] {
		lines = append(lines, c.sparkline()+"  "+strings.ToLower(c.Title)+", "+c.Peak())
	}
	return lines
}
