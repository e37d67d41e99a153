package history

import (
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/eventlog/logfile"
)

// Total is a client's own sum of what a session has used so far. It includes requests that no transcript lists, such
// as the one that summarises a conversation.
type Total struct {
	// Lineage is equal for totals that build on each other. A resumed session and a fork go on from the old total.
	Lineage string
	// Start is when the client began to count, if it says so.
	Start  time.Time
	Models []catalog.Usage
	// After is the number of the main agent's requests that came before it.
	After int
}

// Ledger makes each request count once, across forks and resumed sessions. The zero Ledger is empty, and has no period.
//
// Nothing in a transcript marks a fork, so forks have these limits:
//   - If a fork has not been compacted and its parent was deleted, the parent's subagents count as the fork's main usage.
//   - A fork's unlisted usage can be undercounted when a sibling has a total of similar size.
//   - The order of forks relies on file times. A copy that loses them can count a resumed parent's subagents twice.
type Ledger struct {
	// Since and Until bound the requests that count. A zero time is no bound.
	Since, Until time.Time
	seen         map[uint64]bool
	totals       map[string][]Total
}

// Key is the form in which a Ledger remembers an id.
func Key(id string) uint64 { return logfile.Sum(id) }

// Claim reports whether a key is new, and remembers it.
func (l *Ledger) Claim(key uint64) bool {
	if l.seen == nil {
		l.seen = map[uint64]bool{}
	}
	isNew := !l.seen[key]
	l.seen[key] = true
	return isNew
}

// Admit marks the requests and Spawns of a session that count, and adds to its main agent what only its totals show.
func (l *Ledger) Admit(s *Session) {
	var own []Request
	copies := 0
	for copies < len(s.Main.Requests) && l.isCopy(s.Main.Requests[copies]) {
		copies++
	}
	for _, agent := range s.Agents() {
		for _, requests := range [][]Request{agent.Requests, agent.Extra} {
			for i, r := range requests {
				isOwn := !l.isCopy(r)
				requests[i].Counts = isOwn && l.covers(r.Time)
				if isOwn {
					l.Claim(Key(r.ID))
					own = append(own, r)
				}
			}
		}
	}
	for i, spawn := range s.Spawns {
		s.Spawns[i].Counts = (spawn.Call == "" || l.Claim(Key(spawn.Call))) && l.covers(spawn.Time)
	}
	l.addUnlisted(s, own, copies)
}

// isCopy is also true for a row with no usage. A compaction leaves such rows, which must not take their originals' place.
func (l *Ledger) isCopy(r Request) bool {
	return r.Prompt()+r.Output == 0 || r.ID != "" && l.seen[Key(r.ID)]
}

func (l *Ledger) covers(t time.Time) bool {
	return !t.Before(l.Since) && (l.Until.IsZero() || t.Before(l.Until))
}

// addUnlisted compares the session's last total with the requests that it covers. copies is the number of other
// sessions' requests with which it starts.
func (l *Ledger) addUnlisted(s *Session, own []Request, copies int) {
	if len(s.Totals) == 0 || len(own) == 0 {
		return
	}
	last := s.Totals[len(s.Totals)-1]
	at := slices.IndexFunc(s.Totals, func(t Total) bool { return t.Lineage == last.Lineage })
	first := s.Totals[at]
	// between returns the session's own usage from one of the main agent's requests up to another.
	between := func(from, to int) (used []catalog.Usage) {
		steps := s.Main.Requests
		for _, r := range own {
			started := from == 0 || from < len(steps) && !r.Time.Before(steps[from].Time)
			if started && (to == len(steps) || r.Time.Before(steps[to].Time)) {
				used = append(used, r.Usage)
			}
		}
		return used
	}
	start := 0
	if at > 0 {
		start = s.Totals[at-1].After
	}
	// A fork's total starts from the one that its parent had then: the latest that leaves room for the fork's own work.
	var inherited []catalog.Usage
	room := tokens(first.Models) - tokens(between(start, first.After))
	for _, t := range l.totals[last.Lineage] {
		if size := tokens(t.Models); size <= room && size > tokens(inherited) {
			inherited = t.Models
		}
	}
	if inherited == nil && mayInherit(s.Main.Requests, copies, last) {
		inherited, start = first.Models, first.After // the parent is gone, so only later growth is surely this session's
	}
	// A total that covers only copies has been counted with them, as when a fork is read before its parent.
	for _, t := range s.Totals[at:] {
		if copies > 0 && t.After <= copies {
			inherited, start = t.Models, t.After
		}
	}
	if l.totals == nil {
		l.totals = map[string][]Total{}
	}
	l.totals[last.Lineage] = append(l.totals[last.Lineage], s.Totals[at:]...)

	when := slices.MaxFunc(own, func(a, b Request) int { return a.Time.Compare(b.Time) }).Time
	for _, u := range remainder(last.Models, append(between(start, last.After), inherited...)) {
		s.Main.Extra = append(s.Main.Extra, Request{Usage: u, Time: when, Counts: l.covers(when)})
	}
}

// mayInherit reports whether a total may include another session's work. One that began after the last copy does not.
func mayInherit(steps []Request, copies int, total Total) bool {
	if copies > 0 {
		return !total.Start.After(steps[copies-1].Time)
	}
	return len(steps) > 0 && steps[0].Compacted
}

func counts(u *catalog.Usage) []*int64 {
	return []*int64{&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite5m, &u.CacheWrite1h, &u.Searches}
}

func tokens(usages []catalog.Usage) (sum int64) {
	for _, u := range usages {
		sum += Request{Usage: u}.Prompt() + u.Output
	}
	return sum
}

// remainder returns what is left of a total without the known usage. A gateway may answer under another model's name
// than the total has, and a total may not tell the cache's lifetimes apart. So what does not fit its own place is taken
// from the others, and nothing is counted twice.
func remainder(total, known []catalog.Usage) []catalog.Usage {
	left := slices.Clone(total)
	take := func(owed, from *int64) {
		n := min(*owed, *from)
		*owed, *from = *owed-n, *from-n
	}
	for _, anyModel := range []bool{false, true} {
		for k := range known {
			for i := range left {
				if anyModel || catalog.Canonical(left[i].Model) == catalog.Canonical(known[k].Model) {
					for kind, owed := range counts(&known[k]) {
						take(owed, counts(&left[i])[kind])
					}
					take(&known[k].CacheWrite1h, &left[i].CacheWrite5m)
					take(&known[k].CacheWrite5m, &left[i].CacheWrite1h)
				}
			}
		}
	}
	return slices.DeleteFunc(left, func(u catalog.Usage) bool { return tokens([]catalog.Usage{u}) == 0 })
}
