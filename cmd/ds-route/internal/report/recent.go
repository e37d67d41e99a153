package report

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript"
)

// Log is the latest decisions, oldest first. Its JSON form is that of "log --json".
type Log struct {
	Decisions []Entry `json:"decisions"`
}

// Entry is a decision as it was logged, with what came of it.
type Entry struct {
	logfile.Decision
	// Description is empty where no transcript of Claude Code has it.
	Description string `json:"description"`
	// Reasons has each of the Rules with its meaning.
	Reasons     []string     `json:"reasons"`
	Escalations []Escalation `json:"escalations"`

	child string // the hash of the subagent's id
}

// Escalation is one time that a subagent went up as it ran.
type Escalation struct {
	Time   string `json:"time"`
	From   string `json:"from"`
	To     string `json:"to"`
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
}

// Recent returns the last n decisions. It writes nothing.
func Recent(n int) (Log, error) {
	records, err := readLog(n)
	if err != nil {
		return Log{}, fmt.Errorf("the log cannot be read: %w", err)
	}
	entries := []Entry{}
	bySpawn := map[string]int{}
	for _, r := range records {
		i, decided := bySpawn[r.Spawn]
		switch {
		case r.Kind == "decision":
			bySpawn[r.Spawn] = len(entries)
			entries = append(entries, Entry{Decision: r.Decision, Reasons: each(r.Rules, ruleInWords), Escalations: []Escalation{}})
		case !decided || r.Spawn == "":
			continue
		case r.Kind == "launch":
			entries[i].child = r.Child
		case r.Kind == "escalation":
			entries[i].Escalations = append(entries[i].Escalations, Escalation{r.Time, r.From, r.To, r.Cause, causeInWords(r.Cause)})
		}
	}
	entries = entries[max(0, len(entries)-n):]
	descriptions := descriptionsOf(entries)
	for i, e := range entries {
		entries[i].Description = cmp.Or(descriptions[e.Spawn], descriptions[e.child])
	}
	return Log{entries}, nil
}

// descriptionsOf reads the sessions in which the entries were made, and no others. It returns each task's description by
// the hash of its spawn, and by that of its subagent, because no call starts the agents of a Workflow.
func descriptionsOf(entries []Entry) map[string]string {
	sessions := map[string]bool{}
	for _, e := range entries {
		sessions[e.Session] = true
	}
	source := transcript.Source{Home: claude.Dir()}
	paths, _ := fs.Glob(os.DirFS(source.Dir()), "*/*.jsonl") // only a malformed pattern is an error
	descriptions := map[string]string{}
	for _, path := range paths {
		if !sessions[logfile.Hash(strings.TrimSuffix(filepath.Base(path), ".jsonl"))] {
			continue
		}
		s := source.Read(filepath.Join(source.Dir(), path))
		for _, spawn := range s.Spawns {
			input := spawn.Payload.Get("tool_input").Object()
			descriptions[logfile.Hash(s.ID, spawn.Call)] = short(cmp.Or(input.Get("description").Text(), input.Get("prompt").Text()))
		}
		for _, child := range s.Children {
			descriptions[logfile.Hash(child.ID)] = short(child.Description)
		}
	}
	delete(descriptions, "") // the hash of a missing id
	return descriptions
}

// Print writes the decisions for a person, in local time.
func (l Log) Print(w io.Writer) {
	if len(l.Decisions) == 0 {
		fmt.Fprintln(w, "No decision has been logged yet. If a subagent has run since you set ds-route up, run ds-doctor.")
	}
	for _, e := range l.Decisions {
		title := cmp.Or(e.Description, "(a task in "+cmp.Or(e.Harness, "an unknown client")+"; its description was not found)")
		console.Figure(w, e.At().In(time.Local).Format("2006-01-02 15:04"), "%s", console.StyleOf(w).Bold(console.Plain(title)))
		for _, line := range e.lines() {
			console.Figure(w, "", "%s", console.Plain(line))
		}
	}
}

func (e Entry) lines() []string {
	from := cmp.Or(e.From, "its model")
	verdict := "stayed on " + from
	switch moves := e.Verdict != logfile.Hold; {
	case moves && e.Control:
		verdict += fmt.Sprintf(" in the control group; it would have moved %s to %s", e.Verdict, e.To)
	case moves:
		verdict = fmt.Sprintf("moved %s from %s to %s", e.Verdict, from, e.To)
	case e.Control:
		verdict += " in the control group, as it would have anyway"
	}
	if e.Effort != "" {
		verdict += ", effort " + e.Effort
	}
	var why []string
	if e.Class != "" {
		why = append(why, fmt.Sprintf("the task is %s, confidence %s", e.Class, percent(float64(e.Confidence)/100)))
	}
	why = append(why, e.Reasons...)
	if len(e.Risks) > 0 {
		why = append(why, "risks: "+strings.Join(e.Risks, ", "))
	}
	if e.Verdict == logfile.Hold && len(e.Reasons) == 0 {
		why = append(why, heldName("none"))
	}
	lines := []string{verdict}
	if why != nil {
		lines = append(lines, "why: "+strings.Join(why, "; "))
	}
	return append(lines, each(e.Escalations, func(up Escalation) string { return "then went up to " + up.To + ": " + up.Reason })...)
}
