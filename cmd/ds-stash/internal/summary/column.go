package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	maxCategories = 60  // a column with more different values holds names or free text
	maxCategory   = 120 // bytes
	maxExceptions = 6   // where more values than this are rare, none of them is an exception
)

// A column is the values of one table column or one JSON path.
type column struct {
	count     int
	example   []byte
	values    tally
	numbers   extremes
	unit      string // that of the first value
	firstText place  // the first value that is not a number
}

func (c *column) add(value []byte, p place) {
	if len(c.example) == 0 {
		c.example = value
	}
	v, n := decimal(value)
	rest := value[n:]
	if c.count == 0 && n > 0 && isUnit(rest) {
		c.unit = string(rest)
	}
	// A remark may follow the number, as in kubectl's "14 (2m ago)".
	if n > 0 && (string(rest) == c.unit || hasPrefix(rest, " (")) {
		c.numbers.add(v, p)
	} else if c.firstText.line == 0 {
		c.firstText = p
	}
	c.count++
	if len(value) > maxCategory {
		c.values.overflow = true
	} else if !c.values.overflow {
		c.values.add(value, 1, p, maxCategories)
	}
}

func isUnit(text []byte) bool {
	switch string(text) {
	case "%", "m", "ms", "s", "K", "M", "G", "Ki", "Mi", "Gi", "kB", "KB", "MB", "GB":
		return true
	}
	return false
}

func (c *column) merge(o *column) {
	if c.count == 0 {
		c.example, c.unit = o.example, o.unit
	}
	if c.firstText.line == 0 {
		c.firstText = o.firstText
	}
	c.count += o.count
	c.numbers.merge(o.numbers)
	c.values.overflow = c.values.overflow || o.values.overflow
	for _, v := range o.values.values {
		c.values.add([]byte(v.text), v.count, v.first, maxCategories)
	}
}

// numeric reports whether at least nine in ten of the values are numbers.
func (c *column) numeric() bool { return c.numbers.n > 0 && 10*c.numbers.n >= 9*c.count }

// categorical reports whether the column has few different values, each used three times or more on average.
func (c *column) categorical() bool {
	return !c.values.overflow && 3*len(c.values.values) <= c.count
}

func (c *column) describe() string {
	switch {
	case c.count == 1:
		return clip(c.example, 100)
	case !c.values.overflow && len(c.values.values) == 1:
		return "always " + label(string(c.example))
	case c.numeric() && (!c.categorical() || len(c.values.values) > 8):
		e := c.numbers
		mean := math.Round(100*e.sum/float64(e.n)) / 100
		return fmt.Sprintf("%s to %s%s, mean %s", formatNumber(e.low), formatNumber(e.high), c.unit, formatNumber(mean))
	case c.categorical() && len(c.values.values) <= 8:
		return c.values.list(160)
	case c.categorical():
		return c.values.list(60)
	}
	return "varies, like " + clip(c.example, 50)
}

// An oddity is a record that differs from the rest.
type oddity struct {
	place
	why   string
	score float64
}

// oddities finds the column's rare values and extreme numbers.
func (c *column) oddities(name string) []oddity {
	if c.count < 20 {
		return nil
	}
	var found []oddity
	if c.categorical() && (!c.numeric() || len(c.values.values) <= 8) {
		found = c.rareValues(name)
	}
	if !c.numeric() {
		return found
	}
	e := c.numbers
	if e.spike() {
		why := fmt.Sprintf("highest %s (%s, next %s)", name, formatNumber(e.high), formatNumber(e.second))
		found = append(found, oddity{e.highAt, why, 1.5})
	}
	if e.negatives > 0 && e.negatives <= e.n/100 {
		found = append(found, oddity{e.lowAt, fmt.Sprintf("negative %s (%d×)", name, e.negatives), 1})
	}
	if texts := c.count - e.n; texts > 0 && texts <= c.count/100 {
		found = append(found, oddity{c.firstText, fmt.Sprintf("%s not a number (%d×)", name, texts), 0.7})
	}
	return found
}

func (c *column) rareValues(name string) []oddity {
	var rare, severe []oddity
	for _, v := range c.values.values {
		level := max(neutral, severityOf([]byte(v.text)))
		o := oddity{v.first, fmt.Sprintf("%s %s (%d×)", name, label(v.text), v.count), float64(level) + 1/float64(v.count)}
		if level > neutral {
			severe = append(severe, o)
		} else if v.count <= max(1, c.count/100) {
			rare = append(rare, o)
		}
	}
	if len(rare) > maxExceptions {
		return severe
	}
	for i := range rare {
		rare[i].score += 1 / float64(len(c.values.values))
	}
	return append(severe, rare...)
}

// rankOddities puts the oddest first, and keeps one oddity for each record.
func rankOddities(found []oddity) []oddity {
	slices.SortStableFunc(found, func(a, b oddity) int { return cmp.Compare(b.score, a.score) })
	seen := map[int]bool{}
	return slices.DeleteFunc(found, func(o oddity) bool {
		again := seen[o.record]
		seen[o.record] = true
		return again
	})
}
