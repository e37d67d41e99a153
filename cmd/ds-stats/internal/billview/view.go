// Package billview writes a bill and its advice for people: as text, Markdown or HTML. Call [Named] for a format.
//
// The formats share one view, so they say the same things in the same words. Each escapes all that it takes from there.
package billview

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-stats/internal/advice"
	"downshift/cmd/ds-stats/internal/bill"
	"downshift/cmd/ds-stats/internal/words"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/history"
)

// Report is a bill with its advice. Its JSON form is that of "bill --json", which has the keys of:
//   - Bill in ../bill/bill.go: the costs. Its "causes" are in causes.go, its "rows" in rows.go, and "missing" in missing.go.
//   - Plan in ../advice/advice.go: the advice. Only what is "worthwhile" is advised.
//   - Summary in pkg/history/replay, as every replay has: the models without a price, and what could not be read.
type Report struct {
	*bill.Bill
	advice.Plan
	// Advised is unset when the advice was skipped.
	Advised bool `json:"-"`
	// Empty says why the bill has no request, and what to do. It is "" for any other bill.
	Empty string `json:"message,omitempty"`
}

// Format writes a report. Only text uses the style.
type Format func(io.Writer, *Report, console.Style) error

// Names lists the formats.
func Names() []string { return []string{"text", "markdown", "html"} }

// Named returns a format, or nil.
func Named(name string) Format {
	return map[string]Format{"text": text, "markdown": markdown, "html": html}[strings.ToLower(name)]
}

// A view is a report in words.
type view struct {
	Title, Empty string
	// Total is the amount, Basis says at which prices, and Split has the main conversations and the subagents.
	Total, Basis, Split string
	Causes              []line
	// By is the heading of the Rows.
	By   string
	Rows []line
	// Verdict sums up the advice, and is "" when that was skipped. Steps are worth taking, and what is Rejected is not.
	Verdict  string
	Steps    []step
	Rejected []string
	Notes    []string
}

// A line is a named part of the bill.
type line struct {
	Name, Detail, Cost, Share string
	Requests, Subagents       string
	// Bar is its size as a percentage of the largest part's.
	Bar float64
}

// A step is advice that is worth taking.
type step struct {
	Name, Saving, Share, Command string
	Details                      []string
}

const (
	causesHeading = "Where it went"
	causesMethod  = "text costs again on each request that carries it"
	adviceMethod  = "A replay assumes that the agent would have done the same. Each saving is what it adds to those above it."
)

func viewOf(r *Report) view {
	v := view{Title: "ds-stats bill", Empty: r.Empty, Notes: notes(r)}
	if r.Empty != "" {
		return v
	}
	period := r.From
	if r.To != r.From {
		period += " to " + r.To
	}
	v.Title += ", " + period + ", " + words.Counted(r.Sessions, "session")
	v.Total, v.Basis = console.USD(r.CostUSD), "at list prices"
	if r.As != "" {
		v.Basis = "as " + r.As
	}
	v.Split = fmt.Sprintf("main agent %s, subagents %s", console.USD(r.Main.CostUSD), console.USD(r.Subagents.CostUSD))
	v.Causes = causeLines(r.Bill)
	v.By, v.Rows = r.By, rowLines(r.Bill, r.Rows)
	if r.Advised {
		v.addAdvice(r)
	}
	return v
}

func causeLines(b *bill.Bill) (lines []line) {
	causes := bill.AllCauses()
	slices.SortStableFunc(causes, func(x, y bill.Cause) int { return cmp.Compare(b.Causes[y], b.Causes[x]) })
	for _, cause := range causes {
		if usd := b.Causes[cause]; console.USD(usd) != console.USD(0) {
			l := line{Cost: console.USD(usd), Share: words.Percent(b.Share(usd)), Bar: bar(usd, b.Causes[causes[0]])}
			l.Name, l.Detail = cause.Describe()
			lines = append(lines, l)
		}
	}
	return lines
}

func rowLines(b *bill.Bill, rows []bill.Row) (lines []line) {
	largest := 0.0
	for _, row := range rows {
		largest = max(largest, row.CostUSD)
	}
	for _, row := range rows {
		lines = append(lines, line{
			Name: row.Name, Detail: row.Project, Cost: console.USD(row.CostUSD), Share: words.Percent(b.Share(row.CostUSD)),
			Requests: words.Number(row.Requests), Subagents: console.USD(row.SubagentsUSD), Bar: bar(row.CostUSD, largest),
		})
	}
	return lines
}

func (v *view) addAdvice(r *Report) {
	for _, a := range r.Advice {
		if !a.Worthwhile {
			v.Rejected = append(v.Rejected, rejection(a, r.Share(a.AloneUSD)))
			continue
		}
		s := step{Name: a.Name, Saving: console.USD(a.SavingUSD), Share: words.Percent(r.Share(a.SavingUSD)), Command: a.Command}
		s.Details = []string{a.Effect + " " + a.Quality}
		if f := a.Forecast; f != nil && console.USD(f.SavingUSD) != console.USD(a.AloneUSD) {
			s.Details = append(s.Details, fmt.Sprintf("On today's client it would be %s (%s); not in the sum.",
				console.USD(f.SavingUSD), words.Percent(f.Share)))
		}
		v.Steps = append(v.Steps, s)
	}
	v.Verdict = "nothing that was replayed saves 1% of this bill"
	if slices.ContainsFunc(r.Advice, func(a advice.Advice) bool { return a.AtWork }) {
		v.Verdict = "nothing new that was replayed saves 1% of this bill"
	}
	if len(v.Steps) > 0 {
		v.Verdict = fmt.Sprintf("an estimated %s (%s) together", console.USD(r.SavingUSD), words.Percent(r.Share(r.SavingUSD)))
	}
}

// rejection says why something is not advised. share is the part of the bill that it would have saved alone.
func rejection(a advice.Advice, share float64) string {
	if a.AtWork && share >= advice.WorthwhileShare && a.SavingUSD > 0 {
		return fmt.Sprintf("%s Used throughout, it would have saved %s more.", a.WhyNot, console.USD(a.SavingUSD))
	}
	if a.WhyNot != "" {
		return a.WhyNot
	}
	text := fmt.Sprintf("%s is not worth it for the money (%s)", a.Name, words.Percent(share))
	if a.Worth != "" {
		text += ", but " + a.Worth
	}
	return text + "."
}

// notes names all that the figures leave out or take on trust.
func notes(r *Report) (notes []string) {
	note := func(label string, items ...string) {
		items = slices.DeleteFunc(items, func(item string) bool { return item == "" })
		if len(items) > 0 {
			notes = append(notes, label+": "+strings.Join(items, ", ")+".")
		}
	}
	note("Not counted",
		ifAny(r.Missing.Spawns, "subagent", " with no recorded usage"),
		outputOf(r.Missing.Partial),
		ifAny(r.Missing.Compactions, "compaction", ""))
	note("No price, so left out (try --as opus)", unpriced(r.UnpricedModels)...)
	note("Prices not from the vendor", slices.Clone(r.SecondHand)...)
	note("Skipped", skipped(r.Skipped)...)
	var failures []string
	for _, f := range r.NotReplayed {
		failures = append(failures, fmt.Sprintf("%s (%s)", f.Name, shorten(f.Reason, 120)))
	}
	note("Not replayed", failures...)
	return notes
}

func outputOf(subagents int) string {
	if subagents == 0 {
		return ""
	}
	return "most output of " + words.Counted(subagents, "subagent")
}

// unpriced names the models with the most requests, and counts the others, so that the note stays short.
func unpriced(requests map[string]int) (items []string) {
	const named = 3
	mostFirst := func(x, y string) int { return cmp.Or(requests[y]-requests[x], strings.Compare(x, y)) }
	models := slices.SortedFunc(maps.Keys(requests), mostFirst)
	rest := 0
	for i, model := range models {
		if i < named {
			items = append(items, words.Counted(requests[model], "request")+" to "+shorten(cmp.Or(model, "an unnamed model"), 40))
		} else {
			rest += requests[model]
		}
	}
	return append(items, ifAny(rest, "request", " to "+words.Counted(len(models)-named, "other model")))
}

func skipped(s history.Skipped) []string {
	return []string{
		ifAny(s.TornLines, "damaged line", ""),
		ifAny(s.HugeLines, "huge line", ""),
		ifAny(s.UnknownLines, "line", " of unknown type"),
		ifAny(s.Files, "unreadable file", ""),
	}
}
