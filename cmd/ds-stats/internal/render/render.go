// Package render writes a report as text, Markdown, HTML or Prometheus metrics. Call [Named] for a format.
//
// The three formats for people share one summary, so they say the same things in the same words.
package render

import (
	"io"
	"strings"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/cmdline/console"
)

// Format writes a report. Only text uses the style.
type Format func(io.Writer, *report.Report, console.Style) error

var formats = []struct {
	name  string
	write Format
}{
	{"text", text},
	{"markdown", markdown},
	{"html", html},
	{"prometheus", prometheus},
}

// Names lists the formats.
func Names() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Named returns a format, or nil.
func Named(name string) Format {
	for _, f := range formats {
		if strings.EqualFold(f.name, name) {
			return f.write
		}
	}
	return nil
}
