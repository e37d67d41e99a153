package guard

import (
	"fmt"
	"io"
	"os"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude/toolcall"
)

// Explanation is what each step makes of one line. Its JSON form is the output of "explain --json".
type Explanation struct {
	Commands []string  `json:"commands"`
	Facts    []string  `json:"facts"`
	Findings []Finding `json:"findings"`
	// Exempted names each command that one of the user's exemptions matched, with that exemption.
	Exempted []string `json:"exempted,omitempty"`
	Fault    string   `json:"fault,omitempty"`
	Verdict  string   `json:"verdict"`
	// Next is what the hook would do about the verdict.
	Next string `json:"next"`
	// Sent is the case as the judge would get it.
	Sent string `json:"sent_to_judge,omitempty"`
}

// Finding is a rule that matched.
type Finding struct {
	Rule    string `json:"rule"`
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	Safer   string `json:"safer,omitempty"`
}

// Explain assesses a line in the current directory. It runs neither the line nor the judge, and logs nothing.
func Explain(line string) (Explanation, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Explanation{}, err
	}
	e := toolcall.ShellEvent(dir, line)
	settings, err := config.LoadGuard(dir)
	if err != nil {
		return Explanation{}, err
	}
	a := newCall(e, settings).assessment
	// No list is nil, so that JSON shows an empty one as [].
	x := Explanation{
		Commands: append([]string{}, a.Commands...),
		Facts:    append([]string{}, a.Facts...),
		Findings: []Finding{},
		Exempted: a.Exempted,
		Verdict:  a.Verdict.String(),
	}
	for _, f := range a.Findings {
		x.Findings = append(x.Findings, Finding{Rule: f.Rule, Verdict: f.Verdict.String(), Reason: f.Reason, Safer: f.Safer})
	}
	switch {
	case !settings.Enabled:
		x.Next = "that has no effect, because guard.enabled is false"
	case a.Verdict == report.Deny:
		x.Next = "it is blocked, and no judge is asked"
	case a.Fault != nil:
		x.Fault = a.Fault.Error()
		x.Verdict = "unknown"
		x.Next = fmt.Sprintf("on_failure decides, which is %q", settings.OnFailure)
	case a.Verdict == report.Routine:
		x.Next = "it passes to your own rules, with no model call"
	case !settings.Judge:
		x.Next = "you are asked, because the judge is off"
	default:
		x.Next = "the judge decides"
		x.Sent = caseOf(e, a).Data(secretOptions(e))
	}
	return x, nil
}

// Print writes the explanation for a person.
func (x Explanation) Print(w io.Writer) {
	var findings []string
	for _, f := range x.Findings {
		findings = append(findings, fmt.Sprintf("%s (%s): %s", f.Rule, f.Verdict, f.Reason))
		if f.Safer != "" {
			findings = append(findings, "  safer: "+f.Safer)
		}
	}
	console.Rows(w, "1 Parse", x.Commands...)
	console.Rows(w, "2 Look", x.Facts...)
	console.Rows(w, "  Rules", findings...)
	if x.Exempted != nil {
		console.Rows(w, "  Exempt", x.Exempted...)
	}
	if x.Fault != "" {
		console.Rows(w, "  Fault", x.Fault)
	}
	if x.Sent == "" {
		console.Rows(w, "3 Judge", "not asked")
	} else {
		console.Rows(w, "3 Judge", strings.Split("would be sent "+x.Sent, "\n")...)
	}
	console.Rows(w, "Verdict", x.Verdict+": "+x.Next)
}
