package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"downshift/pkg/cmdline/console"
)

const (
	// The text shows this many sessions, and origins of each. The JSON has them all.
	listedSessions = 10
	listedOrigins  = 4
)

// Print writes the report for a person.
func (r Replay) Print(w io.Writer) {
	if r.Read == 0 {
		fmt.Fprintf(w, "No sessions in %d transcripts for this period. Try more --days, or name a folder.\n", r.Transcripts)
	} else {
		fmt.Fprintf(w, "Different values that reached the model, in %d of %d sessions:\n", len(r.Sessions), r.Read)
		fmt.Fprintf(w, "  Secrets           %d\n  E-mail addresses  %d\n  IP addresses      %d\n", r.Secrets, r.Emails, r.IPs)
		r.printSessions(w)
		r.printAdvice(w)
	}
	// The notes are about prices too. A request without a price is searched like any other.
	summary := r.Summary
	summary.UnpricedModels = nil
	for _, note := range summary.Notes() {
		fmt.Fprintln(w, note)
	}
}

func (r Replay) printSessions(w io.Writer) {
	if len(r.Sessions) == 0 {
		return
	}
	const columns = "%-10s  %7v  %7v  %4v  %-36s  %s\n"
	fmt.Fprintf(w, "\n"+columns, "Last seen", "Secrets", "E-mails", "IPs", "Session", "Project")
	for _, s := range r.Sessions[:min(listedSessions, len(r.Sessions))] {
		fmt.Fprintf(w, columns, s.Last.Format(time.DateOnly), s.Secrets, s.Emails, s.IPs, console.Plain(s.ID), console.Plain(s.Project))
		from := strings.Join(s.From[:min(listedOrigins, len(s.From))], ", ")
		if more := len(s.From) - listedOrigins; more > 0 {
			from += fmt.Sprintf(" and %d more", more)
		}
		if from != "" {
			fmt.Fprintf(w, "%-10s  secrets from: %s\n", "", console.Plain(from))
		}
	}
	if more := len(r.Sessions) - listedSessions; more > 0 {
		fmt.Fprintf(w, "and %d more sessions; --json lists them all\n", more)
	}
}

func (r Replay) printAdvice(w io.Writer) {
	fmt.Fprintln(w)
	switch {
	case r.Secrets > 0:
		fmt.Fprintln(w, "Rotate these secrets: the model's provider has had them, and the transcripts still do.")
		fmt.Fprintln(w, "Some may be test values. To see where a file has them: ds-redact filter < FILE")
	case r.SecretsOff:
		fmt.Fprintln(w, `Secrets were not looked for, because "secrets" is false under "redact" in config.json.`)
	default:
		fmt.Fprintln(w, "No secret was found. The detector can miss one, and cannot read images or encoded text.")
	}
	if len(r.Sessions) > 0 {
		fmt.Fprintln(w, "To hide such values from now on: ds-setup --with redact")
	}
}
