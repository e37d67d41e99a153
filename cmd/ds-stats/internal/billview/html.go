package billview

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"time"

	"downshift/cmd/ds-stats/internal/bill"
	"downshift/pkg/cmdline/console"
)

//go:embed page.html
var pageTemplate string

// mostBars still have a width on a narrow screen.
const mostBars = 60

type page struct {
	view
	Bill                                    *bill.Bill
	CausesHeading, CausesMethod, AdviceNote string
	Chart                                   chart
}

// A chart has a bar for each day, or in a long period for each few days.
type chart struct {
	Title, Peak string
	Bars        []chartBar
}

// A chartBar has the heights of its two parts, as percentages of the highest bar.
type chartBar struct {
	Tip             string
	Main, Subagents float64
}

func html(w io.Writer, r *Report, _ console.Style) error {
	functions := template.FuncMap{"plain": console.Plain, "capital": capital}
	t, err := template.New("page").Funcs(functions).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, page{viewOf(r), r.Bill, causesHeading, causesMethod, adviceMethod, chartOf(r.Days)})
}

func chartOf(days []bill.Row) chart {
	if len(days) < 2 {
		return chart{}
	}
	first, _ := time.Parse(time.DateOnly, days[0].Name)
	offset := func(day bill.Row) int {
		t, _ := time.Parse(time.DateOnly, day.Name)
		return int(max(0, t.Unix()-first.Unix()) / (24 * 60 * 60))
	}
	last := offset(days[len(days)-1])
	span := last/mostBars + 1
	sums := make([]bill.Row, last/span+1)
	peak := 0.0
	for _, day := range days {
		sum := &sums[min(offset(day), last)/span]
		sum.CostUSD += day.CostUSD
		sum.SubagentsUSD += day.SubagentsUSD
		peak = max(peak, sum.CostUSD)
	}
	c := chart{Title: "Cost per day", Peak: console.USD(peak)}
	if span > 1 {
		c.Title = fmt.Sprintf("Cost per %d days", span)
	}
	for i, sum := range sums {
		tip := first.AddDate(0, 0, i*span).Format(time.DateOnly) + ": " + console.USD(sum.CostUSD)
		c.Bars = append(c.Bars, chartBar{tip, bar(sum.CostUSD-sum.SubagentsUSD, peak), bar(sum.SubagentsUSD, peak)})
	}
	return c
}
