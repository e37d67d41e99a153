package transcript

import (
	"iter"
	"os"
	"strconv"
	"strings"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/history"
	"downshift/pkg/hook"
	"downshift/pkg/lines"
)

// OfChild reads the transcript of the subagent with the given id.
func OfChild(path, id string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		r := newReader(path)
		child := r.readChild(path)
		if !child.Finished && grows(path) { // The client writes in batches, and may tell of the stop first.
			r = newReader(path)
			child = r.readChild(path)
		}
		new(history.Ledger).Admit(r.session)
		yield(hook.Spending{Child: id, Call: child.Call, Models: Sum(child)})
	}
}

// grows reports whether a file gets longer in the next moment.
func grows(path string) bool {
	const batchTime = 150 * time.Millisecond
	before, err := os.Stat(path)
	if err != nil {
		return false
	}
	time.Sleep(batchTime)
	after, err := os.Stat(path)
	return err == nil && after.Size() > before.Size()
}

// OfSession reads the main agent, and then the subagents that did not finish. One that is stopped, runs out of turns
// or meets an API error raises no SubagentStop, so it has not been counted yet. The main agent comes first in case time
// runs out, and once more if the client's totals then show requests that no transcript lists.
func OfSession(path string) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		r := newReader(path)
		s, claims := r.session, readClaims(r.session.ID)
		r.readFile(path, s.Main)
		claims.ledger().Admit(&history.Session{Main: s.Main})
		if !yield(hook.Spending{Main: true, Models: Sum(s.Main), Logged: func() { claims.add(s.Main) }}) {
			return
		}
		r.readChildren(path)
		listed := len(s.Main.Extra)
		claims.ledger().Admit(s)
		for _, child := range s.Children {
			if !child.Finished && !child.Partial && !yield(hook.Spending{Child: child.ID, Call: child.Call, Models: Sum(child)}) {
				return
			}
		}
		if len(s.Main.Extra) > listed {
			yield(hook.Spending{Main: true, Models: Sum(s.Main)})
		}
	}
}

// Sum adds up the requests that count for an agent, as the log keeps them.
func Sum(agent *history.Agent) []catalog.Usage {
	var tally usage.Tally
	prices := routing.UserCatalog()
	for r := range agent.Counted() {
		if r.Requests == 1 {
			r.Usage = prices.MarkLong(r.Usage)
		}
		tally.Add("", r.Usage)
	}
	return tally.Sum()
}

// claims says which session has logged which request. A fork's transcript repeats its parent's requests, with nothing
// to mark them. They are kept in the state directory, in a file for each month, as lines of hashes: a session's, and
// then its requests'.
type claims struct {
	session string
	// byOthers is true for a request of another session, and false for one of this session.
	byOthers map[uint64]bool
}

// claimMonths is how many months are read. The client deletes a transcript after 30 days, unless it is told otherwise.
const claimMonths = 3

func claimsFile(monthsAgo int) string {
	dir, _ := configfile.StateDir()
	now := time.Now().UTC()
	return paths.Under(dir, now.AddDate(0, -monthsAgo, 1-now.Day()).Format("requests-2006-01.txt"))
}

func readClaims(session string) claims {
	c := claims{logfile.Hash(session), map[uint64]bool{}}
	for monthsAgo := range claimMonths {
		_ = lines.Each(claimsFile(monthsAgo), lineLimit, func(line []byte) {
			owner, keys, _ := strings.Cut(string(line), " ")
			for word := range strings.FieldsSeq(keys) {
				key, _ := strconv.ParseUint(word, 36, 64)
				c.byOthers[key] = owner != c.session
			}
		})
	}
	return c
}

// ledger returns one in which the other sessions' requests are taken.
func (c claims) ledger() *history.Ledger {
	var l history.Ledger
	for key, others := range c.byOthers {
		if others {
			l.Claim(key)
		}
	}
	return &l
}

// add claims the requests that count for an agent. A failure only lets a later fork count them again.
func (c claims) add(agent *history.Agent) {
	line := []byte(c.session)
	for r := range agent.Counted() {
		if _, claimed := c.byOthers[history.Key(r.ID)]; !claimed && r.ID != "" {
			line = strconv.AppendUint(append(line, ' '), history.Key(r.ID), 36)
		}
	}
	if f, err := os.OpenFile(claimsFile(0), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write(append(line, '\n'))
		f.Close()
	}
}
