package session

import (
	"slices"
	"time"

	"downshift/cmd/ds-guard/internal/assess/paths"
)

// approvalLasts is how long an approval holds, since a session can be resumed days later.
const approvalLasts = 24 * time.Hour

// Refused reports whether the call has been refused on an earlier try. The text identifies the call.
func (m *Memory) Refused(call string) bool {
	return len(m.recallEarlier(m.digest("refused", call))) > 0
}

// NoteRefusal remembers that the call is refused, and reports whether it could.
func (m *Memory) NoteRefusal(call string) bool {
	return m.add(note{About: m.digest("refused", call), Call: m.event.Call})
}

// NoteQuestion remembers that the event's call is put to the user. The subjects are texts for what a "yes" would cover.
// It reports whether it could.
func (m *Memory) NoteQuestion(subjects []string) bool {
	question := note{Agent: m.event.Agent, Call: m.event.Call}
	if changes := m.event.Changes(); len(changes) == 1 {
		path := paths.Physical(changes[0].Path)
		before, _ := read(path)
		if after, err := changes[0].Apply(before); err == nil && after != before {
			question.To = m.version(path, blobID(after))
		}
	}
	var notes []note
	for _, subject := range subjects {
		question.About = m.digest("asked", subject)
		notes = append(notes, question)
	}
	return m.add(notes...)
}

// Approved reports whether the user said yes to the latest question about a subject. The file is the one that the
// subject is about, or "". In a client whose transcript does not tell, an edit that has landed there was approved.
func (m *Memory) Approved(subject, file string) bool {
	approved := m.digest("approved", subject)
	if slices.ContainsFunc(m.recall(approved), isRecent) {
		return true
	}
	questions := m.recallEarlier(m.digest("asked", subject))
	if len(questions) == 0 || !isRecent(questions[len(questions)-1]) {
		return false
	}
	question := questions[len(questions)-1]
	ending := m.ending(question)
	yes := ending.Approved
	if !ending.Known() && file != "" {
		content, ok := read(file)
		yes = ok && m.version(file, blobID(content)) == question.To
	}
	if yes {
		m.add(note{About: approved})
	}
	return yes
}

func isRecent(n note) bool { return time.Since(time.UnixMilli(n.At)) < approvalLasts }
