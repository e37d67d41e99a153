// Package report says what ds-compact would have done to past sessions. Call [ReplayHistory].
//
// Text costs when it is first sent, and again on every request that carries it. The saving is the dropped part of that.
// Each project's policy applies. Failures count, as they do with the mod. Output that one of our tools has already
// shortened does not.
//
// Only the filter is replayed. A line that also runs another program is therefore not shortened here, though the wrapper
// might shorten it. It is listed under its first command that prints. Where the client or a "| tail" cut an output, only
// what was left is known, and a wrapped run may show more text.
package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/compact"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/cmd/ds-compact/internal/wrapper"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript/content"
	"downshift/pkg/harness/claude/transcript/content/recorded"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
)

// listed is how many of the commands that were not shortened the text shows. The JSON has them all.
const listed = 10

// Replay is what ds-compact would have done to past commands. Its JSON form is that of "replay --json".
type Replay struct {
	replay.Summary
	// Runs counts the commands with output, and CostUSD is what that output cost while it was carried.
	Runs    int     `json:"runs"`
	CostUSD float64 `json:"cost_usd"`
	// Already counts the runs that ds-compact had shortened. They are not judged again.
	Already int `json:"already_shortened"`
	// Previews counts the tests and builds of which a transcript has only the start. They cannot be judged.
	Previews int `json:"only_preview"`

	Shortened   int     `json:"shortened"`
	SavedBytes  int     `json:"saved_bytes"`
	SavingUSD   float64 `json:"estimated_saving_usd"`
	ShareOfBill float64 `json:"share_of_bill"`
	// OffBy lists the variables and files that turn compaction off for some of the sessions.
	OffBy []string `json:"off_by,omitempty"`
	// NotShortened has the other runs, the costliest command first.
	NotShortened []*Command `json:"not_shortened"`

	commands map[string]*Command
	custom   recognise.Custom
}

// Command is the runs of one program and subcommand.
type Command struct {
	Name    string  `json:"command"`
	Runs    int     `json:"runs"`
	Bytes   int     `json:"bytes"`
	CostUSD float64 `json:"cost_usd"`
}

// ReplayHistory filters the output of every command in a history, with today's settings. It writes nothing.
func ReplayHistory(q replay.Query) (r Replay, err error) {
	r.commands = map[string]*Command{}
	r.custom = config.CompactCommands()
	r.Summary, err = replay.Read(content.Source(claude.Dir(), r.needsBody), q, func(s *history.Session) {
		// For the hook too, settings that cannot be read turn compaction off. offBy then names their file.
		offBy, _ := config.Compaction(s.Project)
		if offBy != "" && !slices.Contains(r.OffBy, offBy) {
			r.OffBy = append(r.OffBy, offBy)
		}
		for _, agent := range s.Agents() {
			for i, cost := range carry.Costs(agent, q.Prices) {
				if t := agent.Texts[i]; t.Kind == history.CommandOutput && agent.Counts(t) {
					r.add(s, agent, t, cost, offBy == "")
				}
			}
		}
	})
	r.ShareOfBill = r.Share(r.SavingUSD)
	r.NotShortened = slices.AppendSeq([]*Command{}, maps.Values(r.commands))
	slices.SortFunc(r.NotShortened, func(a, b *Command) int {
		return cmp.Or(cmp.Compare(b.CostUSD, a.CostUSD), b.Bytes-a.Bytes, strings.Compare(a.Name, b.Name))
	})
	return r, err
}

// needsBody picks the results that ds-compact could shorten, or may have.
func (r *Replay) needsBody(t history.Text) bool {
	return t.Kind == history.CommandOutput && compact.RunsKnown(t.Of, r.custom)
}

func (r *Replay) add(s *history.Session, agent *history.Agent, t history.Text, cost float64, on bool) {
	r.Runs++
	r.CostUSD += cost
	if _, wrapped := line.Unwrap(t.Of); wrapped != nil || wrapper.HasFooter(t.Body) {
		r.Already++
		return
	}
	isSummary := strings.HasPrefix(t.Body, "[ds-stash] ")
	if on && t.Body != "" && !isSummary {
		if saved := r.savedBytes(recorded.Event(s, agent, t)); saved > 0 {
			r.Shortened++
			r.SavedBytes += saved
			r.SavingUSD += cost * min(1, float64(saved)/float64(t.Size))
			return
		}
	}
	name := nameOf(t.Of)
	if r.commands[name] == nil {
		r.commands[name] = &Command{Name: name}
	}
	c := r.commands[name]
	c.Runs++
	c.Bytes += t.Size
	c.CostUSD += cost
}

// savedBytes runs the hook's filter on a result.
func (r *Replay) savedBytes(e hook.Event) int {
	result := e.Result()
	if e.Shell == nil || result == nil {
		return 0
	}
	source, whyNot := compact.Filterable(e.Shell.Command, r.custom)
	if whyNot != nil {
		return 0
	}
	if result.Overflow != "" {
		r.Previews++
		return 0
	}
	text, omitted := compact.Filter(source, result)
	return len(result.Text) - len(text) - len(wrapper.Footer(omitted, true))
}

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	if r.Runs == 0 {
		fmt.Fprintf(w, "No command output in %s for this period. Try more --days, or name a folder.\n",
			console.Counted(r.Transcripts, "transcript"))
	} else {
		r.printSaving(w)
		r.printNotShortened(w)
	}
	for _, by := range r.OffBy {
		fmt.Fprintf(w, "ds-compact is turned off by %s, so nothing is saved where that applies.\n", console.Plain(by))
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(w, note)
	}
}

func (r Replay) printSaving(w io.Writer) {
	console.Figure(w, "Past commands", "%d, in %s; their output cost %s",
		r.Runs, console.Counted(r.Transcripts, "transcript"), console.USD(r.CostUSD))
	if r.Already > 0 {
		console.Figure(w, "Already shortened", "%d, left out here; ds-stats reports on them", r.Already)
	}
	console.Figure(w, "Would shorten", "%d, by %s bytes", r.Shortened, grouped(r.SavedBytes))
	if r.BillUSD == 0 {
		console.Figure(w, "Estimated saving", "unknown: no request has a price")
	} else {
		console.Figure(w, "Estimated saving", "%s, %.2f%% of the whole bill of %s",
			console.USD(r.SavingUSD), 100*r.ShareOfBill, console.USD(r.BillUSD))
	}
	console.Figure(w, "Method", "The dropped text on every request that carried it, at list prices of %s.", r.PricesAsOf)
	if r.Previews > 0 {
		console.Figure(w, "Left out", "runs that the client cut to a preview, where the model may get more text: %d", r.Previews)
	}
}

func (r Replay) printNotShortened(w io.Writer) {
	if len(r.NotShortened) == 0 {
		return
	}
	const columns = "%-30.30s %7s %12s %10s\n"
	fmt.Fprintf(w, "\n"+columns, "Not shortened", "Runs", "Bytes", "Cost")
	for _, c := range r.NotShortened[:min(listed, len(r.NotShortened))] {
		fmt.Fprintf(w, columns, console.Plain(c.Name), grouped(c.Runs), grouped(c.Bytes), console.USD(c.CostUSD))
	}
	if more := len(r.NotShortened) - listed; more > 0 {
		fmt.Fprintf(w, "and %d more; --json lists them all\n", more)
	}
}

func grouped(n int) string { return console.Grouped(fmt.Sprint(n)) }
