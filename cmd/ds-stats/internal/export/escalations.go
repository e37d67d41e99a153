package export

import "downshift/pkg/eventlog/logfile"

// causes says in a few words what each cause of an escalation stands for.
var causes = map[string]string{
	logfile.RequestFailed: "failed request",
	logfile.UnderFloor:    "path floor",
	logfile.RiskyPath:     "risky path",
	logfile.RiskyCommand:  "destructive command",
	logfile.LookupEdits:   "edit in a lookup",
	logfile.CallsFailed:   "failing calls",
	logfile.RanLong:       "long run",
}

// CauseName returns the words for a cause, or "" for an unknown one.
func CauseName(cause string) string { return causes[cause] }

// Count counts one escalation. An unknown cause may be anyone's text, so it becomes Other.
func (e *Escalations) Count(cause string) {
	if CauseName(cause) == "" {
		cause = Other
	}
	if e.ByCause == nil {
		e.ByCause = map[string]int64{}
	}
	e.ByCause[cause]++
}
