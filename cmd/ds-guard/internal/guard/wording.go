package guard

import (
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/pkg/hook"
)

// objection returns an objection whose reason is our name followed by the text.
func objection(verdict hook.Verdict, text string) *hook.Objection {
	text = strings.TrimSpace(text)
	if verdict == hook.Deny {
		text += " If this is really wanted, ask the user to do it; do not look for another way to the same end."
	}
	return &hook.Objection{Verdict: verdict, Reason: Name + " " + text}
}

// reasons returns the worst findings as sentences.
func reasons(a report.Assessment) string {
	var parts []string
	for _, f := range a.Findings[:min(len(a.Findings), 3)] {
		parts = append(parts, f.Reason)
		if f.Safer != "" {
			parts = append(parts, "Safer: "+strings.TrimSuffix(f.Safer, ".")+".")
		}
	}
	return strings.Join(parts, " ")
}
