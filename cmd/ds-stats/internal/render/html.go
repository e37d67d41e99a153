package render

import (
	_ "embed" // for the page
	"html/template"
	"io"
	"math"
	"slices"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
)

//go:embed page.html
var pageTemplate string

// A page is a summary with the geometry of its pictures. Lengths are percentages.
type page struct {
	summary
	Tiles    []tile
	Interval *interval
	Outcomes []segment
	Tables   []table
}

type tile struct {
	Label, Value, Note string
	Tone               tone
}

// An interval draws the measured saving on an axis that has zero.
type interval struct {
	Zero, Low, Value, High, Width float64
	LowText, HighText             string
	Tone                          tone
}

type segment struct {
	Class, Label string
	Width        float64
}

type bar struct {
	X, Y, Width, Height float64
	Loss                bool
	Tip                 string
}

func html(w io.Writer, r *report.Report, _ console.Style) error {
	t, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{summary: summarise(r), Tiles: tiles(r), Interval: intervalOf(r.Measured)}
	p.Tables = slices.DeleteFunc([]table{p.Models, p.Families, p.Held, p.Causes, p.People}, func(t table) bool { return len(t.Rows) == 0 })
	p.Facts = slices.DeleteFunc(p.Facts, func(f fact) bool { return f.Label == "Stayed" })
	addSegment := func(class, label string, n int64) {
		if n > 0 {
			p.Outcomes = append(p.Outcomes, segment{class, words.Number(n) + " " + label, part(float64(n), float64(r.Spawns.Total))})
		}
	}
	addSegment("down", "moved down", r.Spawns.Down)
	addSegment("up", "moved up", r.Spawns.Up)
	addSegment("control", "in the control group", r.Spawns.Control)
	addSegment("stayed", "stayed", r.Spawns.Held)
	return t.Execute(w, p)
}

// part returns value as a percentage of whole, with the two decimals that a picture needs.
func part(value, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(value/whole*1e4) / 100
}

func toneOf(saving float64) tone {
	switch {
	case saving > 0:
		return good
	case saving < 0:
		return bad
	}
	return neutral
}

func tiles(r *report.Report) []tile {
	if r.Lines.Records == 0 {
		return nil
	}
	estimate := tile{"Estimated saving", "None yet", "no moved subagent has a known cost", neutral}
	if saved := r.Estimated.Saved; saved != nil {
		note := "over " + words.Counted(r.Estimated.Spawns, "moved subagent") + ", at list prices"
		estimate = tile{estimate.Label, console.USD(*saved), note, toneOf(*saved)}
	}
	measure := tile{"Measured saving", "Not enough data", "to compare with the control group", neutral}
	if r.Measured.Finding == report.NoEffect {
		measure.Value, measure.Note = "No effect shown", "the 95% interval includes zero"
	} else if i := r.Measured.PerSpawn; i != nil {
		measure = tile{measure.Label, console.USD(i.Value), "per subagent, against the control group", toneOf(i.Value)}
	}
	output := tile{"Output saved", size(r.BytesSaved), "that agents did not have to read, net", toneOf(float64(r.BytesSaved))}
	if saved := r.EstimatedText.Saved(); saved != nil {
		output = tile{"Shorter results", console.USD(*saved), "estimated, for ds-compact and ds-stash", toneOf(*saved)}
	}
	all := []tile{estimate, measure, output}
	if saving := r.Cache.Saved; saving != nil {
		note := "measured, after the cost of " + words.Counted(r.Cache.Pings, "ping")
		all = append(all, tile{"Cache kept warm", console.USD(*saving), note, toneOf(*saving)})
	}
	return all
}

func intervalOf(m report.Measured) *interval {
	i := m.PerSpawn
	if i == nil {
		return nil
	}
	left, right := min(0, i.Low), max(0, i.High)
	margin := (right - left) / 12
	at := func(v float64) float64 { return part(v-left+margin, right-left+2*margin) }
	drawn := &interval{
		Zero: at(0), Low: at(i.Low), Value: at(i.Value), High: at(i.High),
		Width:   part(at(i.High)-at(i.Low), 100),
		LowText: console.USD(i.Low), HighText: console.USD(i.High),
		Tone: toneOf(i.Value),
	}
	if m.Finding == report.NoEffect {
		drawn.Tone = neutral
	}
	return drawn
}

// Bar returns the length of a row's bar, with its sign.
func (t table) Bar(r row) float64 {
	return part(r.Weight, max(t.Rows[0].Weight, -t.Rows[len(t.Rows)-1].Weight))
}

// Loss returns the length of the bar of a row that is below zero, or 0.
func (t table) Loss(r row) float64 { return max(0, -t.Bar(r)) }

// Ends returns the first and the last date.
func (c chart) Ends() [2]string { return [2]string{dateOf(c.first), dateOf(c.last)} }

// Baseline returns the distance of zero from the chart's top.
func (c chart) Baseline() float64 { return part(max(0, slices.Max(c.values)), c.span()) }

func (c chart) span() float64 { return max(0, slices.Max(c.values)) - min(0, slices.Min(c.values)) }

// Bars places the values that are not zero.
func (c chart) Bars() []bar {
	var bars []bar
	slots := float64(len(c.values))
	for i, v := range c.values {
		if v == 0 {
			continue
		}
		start := c.first + int64(i)*c.Step
		b := bar{
			X:      part(float64(i)+0.12, slots), // with a gap on each side
			Y:      c.Baseline(),
			Width:  part(0.76, slots),
			Height: max(1, part(math.Abs(v), c.span())),
			Loss:   v < 0,
		}
		b.Tip = dateOf(start) + when(c.Step > 1, " to "+dateOf(min(c.last, start+c.Step-1))) + ": " + c.format(v)
		if !b.Loss {
			b.Y = part(b.Y-b.Height, 100)
		}
		bars = append(bars, b)
	}
	return bars
}
