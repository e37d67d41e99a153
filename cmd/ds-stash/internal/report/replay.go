// Package report says what ds-stash would have done to past sessions. Call [ReplayHistory].
//
// Text costs when it is first sent, and again on every request that carries it. The saving is the part that a summary
// leaves out, less the guidance. Where a transcript has filler in place of its text, a diff or a script that only its text
// gives away counts as stored.
package report

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"downshift/cmd/ds-stash/internal/present"
	"downshift/cmd/ds-stash/internal/stash"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript/content"
	"downshift/pkg/harness/claude/transcript/content/recorded"
	"downshift/pkg/history"
	"downshift/pkg/history/carry"
	"downshift/pkg/history/replay"
)

const (
	// usualSummary is about the median size of a summary of real logs, listings and test output. None is counted as
	// smaller, because a transcript may have only the start of a text, or filler in its place.
	usualSummary = 3500
	// hookContextLimit is the longest attachment that is searched for our guidance. The client moves a hook's longer
	// context to a file.
	hookContextLimit = 10 << 10
	// longestSummary leaves room for the line numbers that the client adds to a file's summary.
	longestSummary = present.Limit + 1<<10
)

// Replay is what ds-stash would have done to past results. Its JSON form is that of "replay --json".
type Replay struct {
	replay.Summary
	Enabled bool `json:"enabled"`
	// Results counts the results of all tools, and Stored those that would have been replaced by a summary.
	Results int `json:"results"`
	Stored  int `json:"stored"`
	// Already counts the results that ds-stash had stored, and Guided the sessions that had its guidance.
	Already int `json:"already_stored"`
	Guided  int `json:"already_guided"`
	// Previews counts those of the stored that the client had cut to a preview. A summary is longer, so they are a loss.
	Previews   int `json:"stored_previews"`
	SavedBytes int `json:"saved_bytes"`

	// SavingUSD is what the summaries save, less GuidanceUSD. It may be negative. Nothing is counted for reading back.
	GuidanceUSD float64 `json:"guidance_usd"`
	SavingUSD   float64 `json:"estimated_saving_usd"`
	ShareOfBill float64 `json:"share_of_bill"`
	// OverlapUSD is the most of the saving that ds-compact could also claim: all that is on the output of any command.
	OverlapUSD float64 `json:"overlap_usd"`
}

// ReplayHistory decides on every result in a history, with today's settings. It writes nothing.
func ReplayHistory(q replay.Query) (r Replay, err error) {
	settings, err := config.LoadStash()
	if err != nil {
		return r, err
	}
	r.Enabled = settings.Enabled
	// Run from inside an agent, this would otherwise stand for the project of every past session.
	_ = os.Unsetenv("CLAUDE_PROJECT_DIR")
	keep := func(t history.Text) bool { return needsBody(t, settings) }
	r.Summary, err = replay.Read(content.Source(claude.Dir(), keep), q, func(s *history.Session) {
		if !settings.Enabled {
			return
		}
		r.addGuidance(s.Main, q.Prices)
		for _, agent := range s.Agents() {
			r.addResults(s, agent, q.Prices, settings)
		}
	})
	r.SavingUSD -= r.GuidanceUSD
	r.ShareOfBill = r.Share(r.SavingUSD)
	r.OverlapUSD = min(r.OverlapUSD, max(0, r.SavingUSD))
	return r, err
}

// needsBody picks the attachments that may be our guidance, and the results that may be our summaries or get one.
func needsBody(t history.Text, settings config.Stash) bool {
	if t.Kind == history.Attached {
		return t.Size <= hookContextLimit
	}
	mayBeSummary := t.Tool != "" && t.Size <= longestSummary
	return mayBeSummary || mayBeStored(t, settings)
}

// mayBeStored reports whether a result may be stored, as far as its size and its call tell.
func mayBeStored(t history.Text, settings config.Stash) bool {
	if isBigSuccess := t.Size > settings.Threshold && !t.Failed; !isBigSuccess && !t.Preview {
		return false
	}
	e := recorded.Event(&history.Session{}, &history.Agent{}, t)
	return e.Result() != nil && !stash.Verbatim(e, e.Result())
}

func (r *Replay) addResults(s *history.Session, agent *history.Agent, prices *replay.Prices, settings config.Stash) {
	for i, cost := range carry.Costs(agent, prices) {
		t := agent.Texts[i]
		if t.Tool == "" || !agent.Counts(t) {
			continue
		}
		r.Results++
		if isSummary(t) {
			r.Already++
			continue
		}
		if t.Body == "" || !mayBeStored(t, settings) {
			continue
		}
		e := recorded.Event(s, agent, t)
		if !stash.Stores(e, e.Result(), settings) {
			continue
		}
		saved := t.Size - max(usualSummary, stash.SummarySize(e.Result().Text))
		saving := cost * float64(saved) / float64(t.Size)
		r.Stored++
		r.SavedBytes += saved
		r.SavingUSD += saving
		if t.Preview {
			r.Previews++
		}
		if t.Kind == history.CommandOutput {
			r.OverlapUSD += max(0, saving)
		}
	}
}

func isSummary(t history.Text) bool {
	t.Body, _, _ = strings.Cut(t.Body, "\n")
	return strings.HasPrefix(recorded.Plain(t), present.Marker)
}

// addGuidance adds what the guidance would have cost a main agent, which gets it at its start and after each
// compaction. A session that ran with ds-stash has paid for it already.
func (r *Replay) addGuidance(main *history.Agent, prices *replay.Prices) {
	isGuidance := func(t history.Text) bool {
		return t.Kind == history.Attached && strings.Contains(t.Body, stash.GuidanceOpening)
	}
	if slices.ContainsFunc(main.Texts, isGuidance) {
		if slices.ContainsFunc(main.Texts, main.Counts) {
			r.Guided++
		}
		return
	}
	guided := history.Agent{Requests: main.Requests}
	for i, step := range carry.Steps(main, prices) {
		if t := (history.Text{Kind: history.Attached, Size: len(stash.Guidance()), Next: i}); step.First && main.Counts(t) {
			guided.Texts = append(guided.Texts, t)
		}
	}
	for _, cost := range carry.Costs(&guided, prices) {
		r.GuidanceUSD += cost
	}
}

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	switch {
	case !r.Enabled:
		fmt.Fprintln(w, `ds-stash would save nothing, because "enabled" is false under "stash" in config.json.`)
	case r.Results == 0:
		fmt.Fprintf(w, "No tool results in %s for this period. Try more --days, or name a folder.\n",
			console.Counted(r.Transcripts, "transcript"))
	default:
		r.printSaving(w)
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(w, note)
	}
}

func (r Replay) printSaving(w io.Writer) {
	console.Figure(w, "Past results", "%d, in %s", r.Results, console.Counted(r.Transcripts, "transcript"))
	if r.Already > 0 {
		console.Figure(w, "Already stored", "%d, left out here; ds-stats reports on them", r.Already)
	}
	if r.SavedBytes < 0 {
		console.Figure(w, "Would store", "%d, and show %s bytes more", r.Stored, console.Grouped(strconv.Itoa(-r.SavedBytes)))
	} else {
		console.Figure(w, "Would store", "%d, and show %s bytes less", r.Stored, console.Grouped(strconv.Itoa(r.SavedBytes)))
	}
	if r.Previews > 0 {
		console.Figure(w, "", "Of those, the client had cut %d to a preview, which is shorter than a summary.", r.Previews)
	}
	if r.BillUSD == 0 {
		console.Figure(w, "Estimated saving", "unknown: no request has a price")
		return
	}
	console.Figure(w, "Estimated saving", "%s, %.2f%% of the whole bill of %s",
		console.USD(r.SavingUSD), 100*r.ShareOfBill, console.USD(r.BillUSD))
	console.Figure(w, "", "That is after %s for the guidance that it adds to each session.", console.USD(r.GuidanceUSD))
	console.Figure(w, "Method", "The text left out on every request that carried it, at list prices of %s.", r.PricesAsOf)
	console.Figure(w, "Left out", "Nothing is counted for what the agent would read back, so the real saving is less.")
}
