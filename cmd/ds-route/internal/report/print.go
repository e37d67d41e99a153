package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/eventlog/logfile"
)

// Print writes the answer for a person.
func (a Answer) Print(w io.Writer) {
	row := func(label string, lines ...string) { console.Rows(w, label, lines...) }
	switch {
	case a.Class == "":
		row("Class", "unknown")
	case a.sealed:
		row("Class", a.Class+": the name is a plain lookup")
	default:
		p := a.Probabilities
		row("Class", fmt.Sprintf("%s, confidence %s (small %s, mid %s, frontier %s; second opinion: %s)",
			a.Class, percent(a.Confidence), percent(p.Small), percent(p.Mid), percent(p.Frontier), a.SecondOpinion))
		row("Signals", each(a.Signals, func(s Signal) string {
			return fmt.Sprintf("%s +%d  %s: %q", s.Class, s.Points, s.Name, s.Text)
		})...)
		row("Words", a.wordLines()...)
	}
	row("Risk", each(a.Risks, func(r Risk) string {
		if len(r.Evidence) == 0 {
			return r.Risk
		}
		return r.Risk + ": " + quoted(r.Evidence)
	})...)
	row("Guardrails", each(a.Guardrails, func(h route.Hit) string { return h.Code + " " + h.Reason })...)
	if a.Rules != nil {
		row("Rule", a.Rules...)
	}
	if len(a.PathFloors) > 0 {
		floors := each(slices.Sorted(maps.Keys(a.PathFloors)), func(p string) string { return fmt.Sprintf("%q needs %s", p, a.PathFloors[p]) })
		row("Files", "with the mod, it goes up to a file's floor before it changes the file: "+strings.Join(floors, ", "))
	}
	if a.Ignored != nil {
		row("Ignored", a.Ignored...)
	}
	fmt.Fprintf(w, "%-11s %s\n", "Verdict", console.StyleOf(w).Bold(console.Plain(a.verdict())))
}

func (a Answer) wordLines() []string {
	var lines []string
	for _, tier := range []string{"small", "mid", "frontier"} {
		var words []string
		for _, word := range a.Words {
			if word.Tier == tier {
				words = append(words, word.Text)
			}
		}
		if len(words) > 0 {
			lines = append(lines, "towards "+tier+": "+quoted(words))
		}
	}
	return lines
}

func (a Answer) verdict() string {
	text := fmt.Sprintf("moves %s from %s to %s, effort %s", a.Verdict, a.From, a.To, a.Effort)
	switch {
	case a.Verdict == logfile.Hold:
		text = "stays on " + cmp.Or(a.From, "its model")
		if len(a.Guardrails) == 0 {
			text += ", which suits the task"
		}
	case a.hedged:
		text += " (unsure that small is enough, sure that mid is)"
	}
	if !a.Enabled {
		return "routing is turned off; otherwise it " + text
	}
	return text
}

// ruleInWords gives a guardrail's code its meaning.
func ruleInWords(code string) string {
	return code + " " + cmp.Or(logfile.RuleName(code), "(from a newer ds-route)")
}

func causeInWords(cause string) string {
	return cmp.Or(map[string]string{
		logfile.RequestFailed: "its request failed on the cheaper model",
		logfile.UnderFloor:    "about to change a file under min_tier_by_path",
		logfile.RiskyPath:     "about to change a file whose path names a risk",
		logfile.RiskyCommand:  "about to run a destructive command",
		logfile.LookupEdits:   "taken for a lookup, but about to change a file",
		logfile.CallsFailed:   "several calls in a row failed",
		logfile.RanLong:       "ran far longer than such tasks do",
	}[cause], cause+" (from a newer ds-route)")
}

// short returns the start of a task's text as one harmless line.
func short(text string) string { return console.Plain(fmt.Sprintf("%.80s", text)) }

// percent never rounds to certainty.
func percent(p float64) string {
	switch {
	case p > 0.99:
		return ">99%"
	case p < 0.01:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*p)
}

func quoted(texts []string) string {
	return strings.Join(each(texts, func(t string) string { return fmt.Sprintf("%q", t) }), ", ")
}

func each[T any](items []T, text func(T) string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = text(item)
	}
	return lines
}
