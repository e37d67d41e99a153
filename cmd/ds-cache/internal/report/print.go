package report

import (
	"fmt"
	"io"

	"downshift/pkg/cmdline/console"
)

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	if r.AsRanUSD == 0 {
		fmt.Fprintf(w, "No request with a price in %s for this period. Try more --days, or name a folder.\n",
			console.Counted(r.Transcripts, "transcript"))
	} else {
		r.printPolicies(w)
		r.printSavings(w)
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(w, note)
	}
}

func (r Replay) printPolicies(w io.Writer) {
	console.Figure(w, "As they ran", "%s for the main conversations in %s, %.0f%% of it on the 1h cache",
		console.USD(r.AsRanUSD), console.Counted(r.Transcripts, "transcript"), 100*r.HourShare)
	header := ""
	for _, pings := range pingCounts {
		header += fmt.Sprintf("%11d", pings)
	}
	fmt.Fprintln(w)
	console.Figure(w, "Pings in a pause", "%s", header)
	for _, ttl := range ttls {
		costs := ""
		for _, p := range r.Policies {
			if p.TTL == ttl {
				costs += fmt.Sprintf("%11s", console.USD(p.CostUSD))
			}
		}
		console.Figure(w, ttl+" cache", "%s", costs)
	}
	fmt.Fprintln(w)
}

func (r Replay) printSavings(w io.Writer) {
	console.Figure(w, "Cheapest of those", "the %s cache with %s: %s", r.Best.TTL, console.Counted(r.Best.Pings, "ping"),
		r.against(r.Best.CostUSD))
	if r.Enabled {
		console.Figure(w, "With ds-cache", "on the lifetime that ran: %s, %.1f%% of the whole bill",
			r.against(r.AsRanUSD-r.SavingUSD), 100*r.ShareOfBill)
		console.Figure(w, "", "That is after %s for %s.", console.USD(r.PingsUSD), console.Counted(r.Pings, "ping"))
	} else {
		console.Figure(w, "With ds-cache", "no change, because it is turned off; see ds-cache status")
	}
	ttl := r.AdvisedTTL
	switch r.Advice {
	case advisePings:
		console.Figure(w, "Advice", "ds-setup --with cache --cache-ttl %s: %s", ttl, r.against(r.PlainUSD[ttl]-r.PingsAddUSD[ttl]))
	case adviseSetting:
		console.Figure(w, "Advice", "ds-setup --cache-ttl %s: %s. Pings add little to that.", ttl, r.against(r.PlainUSD[ttl]))
	default:
		console.Figure(w, "Advice", "Change nothing: the other lifetime saves little or nothing, and pings add little.")
	}
	console.Figure(w, "Method", "A replay at list prices of %s, with each session left open at its end.", r.PricesAsOf)
	console.Figure(w, "", "A pause that ds-cache has already bridged shows no saving here; ds-stats has that.")
	console.Figure(w, "Not known", "How a subscription's limits count a ping.")
}

// against compares a cost with what really ran.
func (r Replay) against(costUSD float64) string {
	saved, word := r.AsRanUSD-costUSD, "less"
	if saved < 0 {
		saved, word = -saved, "more"
	}
	return fmt.Sprintf("%s (%.1f%%) %s", console.USD(saved), 100*saved/r.AsRanUSD, word)
}
