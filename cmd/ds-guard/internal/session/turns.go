package session

import (
	"crypto/rand"
	"slices"
	"time"
)

// Where both the user and a project have set ds-guard up, a client starts it twice at once for one call. Each gives its
// own answer, so that neither can silence the other. They take turns, so that the second finds the first one's verdict.

// startedTogether is how far apart two hooks for one call may be. Some models use a call's id again later.
const startedTogether = 5 * time.Second

// TakeTurn reports whether this is the first ds-guard to take up the event's call, which the text identifies. The second
// waits until the first has called done, but no longer than its patience.
func (m *Memory) TakeTurn(call string, patience time.Duration) (first bool, done func()) {
	turn := m.digest("turn", m.event.Call, call)
	mine := m.digest(rand.Text())
	if m.event.Call == "" || !m.add(note{About: turn, To: mine}) {
		return true, func() {}
	}
	m.notes = nil
	claims := m.recall(turn)
	own := slices.IndexFunc(claims, func(n note) bool { return n.To == mine })
	if own <= 0 || claims[own].At-claims[own-1].At > startedTogether.Milliseconds() {
		return true, func() { m.add(note{About: mine}) }
	}
	m.second = true
	ahead := claims[own-1].To
	for deadline := time.Now().Add(patience); len(m.recall(ahead)) == 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
		m.notes = nil
	}
	return false, func() { m.add(note{About: mine}) }
}

// recallEarlier is recall without the notes that another ds-guard has left about this very call.
func (m *Memory) recallEarlier(about digest) []note {
	return slices.DeleteFunc(slices.Clone(m.recall(about)), func(n note) bool { return m.second && n.Call == m.event.Call })
}
