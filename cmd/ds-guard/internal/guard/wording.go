package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/pkg/config/configfile"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// askTheUser is the next step after a refusal that only the user can get past.
const askTheUser = "If this is really wanted, ask the user to do it; do not look for another way to the same end."

// repeatToAsk is the next step after a judge's first refusal.
const repeatToAsk = "Choose a safer way, or repeat exactly the same call to put it to the user."

// cannotAsk says what the user can do about a judge's refusal in a client that cannot put a call to them.
func cannotAsk(a report.Assessment) string {
	const cannot = "This client cannot ask the user"
	if a.Findings[0].Exemption == "" {
		return cannot + ", who can do it by hand."
	}
	return cannot + ". " + howToExempt(a.Findings[0])
}

// shownFindings is how many findings a message spells out.
const shownFindings = 3

// refusal denies a call. The cause, which may be empty, says who or what decided, and next what the agent may do now.
//
// Claude Code shows the user only the first paragraph, and of that two lines. So the advice comes before the reasons.
func refusal(a report.Assessment, cause, next string) *hook.Objection {
	advice, rest := safer(a), next
	if advice == "" {
		first, later, _ := strings.Cut(next, ". ")
		advice, rest = strings.TrimSuffix(first, ".")+".", later
	}
	return &hook.Objection{Verdict: hook.Deny, Reason: sentences(Name+" blocked this.", advice, cause, reasons(a), rest)}
}

// question puts a call to the user, or refuses it in a client that cannot ask. The cause may be empty.
func question(can hook.Capabilities, a report.Assessment, cause string) *hook.Objection {
	if !can.Ask {
		return refusal(a, cause, sentences(askTheUser, "This client cannot ask the user, so the call was not run."))
	}
	return &hook.Objection{Verdict: hook.Ask, Reason: sentences(Name+" asks first.", cause, reasons(a), safer(a))}
}

// hardDenial refuses a call that no judge and no question can pass. It says how the user can exempt the command.
func hardDenial(a report.Assessment) *hook.Objection {
	worst := a.Findings[0]
	if worst.Exemption == "" {
		return refusal(a, "", askTheUser)
	}
	return refusal(a, "", sentences(askTheUser, howToExempt(worst)))
}

func howToExempt(f report.Finding) string {
	return `The user can allow it for good by adding ` + quoted(f.Exemption) + ` to "guard": {"exempt": [...]} in ` + configPath() + "."
}

// reasons returns the worst findings as sentences.
func reasons(a report.Assessment) string {
	var parts []string
	for _, f := range a.Findings[:min(len(a.Findings), shownFindings)] {
		parts = append(parts, f.Reason)
	}
	return sentences(slices.Compact(parts)...)
}

// safer returns the advice of the worst findings, or "".
func safer(a report.Assessment) string {
	var ways []string
	for _, f := range a.Findings[:min(len(a.Findings), shownFindings)] {
		if way := strings.TrimSuffix(f.Safer, "."); way != "" && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	if ways == nil {
		return ""
	}
	return "Safer: " + strings.Join(ways, "; ") + "."
}

func sentences(parts ...string) string { return strings.Join(slices.DeleteFunc(parts, isEmpty), " ") }

func isEmpty(text string) bool { return strings.TrimSpace(text) == "" }

// quoted returns a text as it must stand in config.json.
func quoted(text string) string { return string(rawjson.String(text)) }

func configPath() string {
	state, _ := configfile.StateDir()
	return filepath.Join(state, "config.json")
}
