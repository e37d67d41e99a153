package keeper

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"downshift/cmd/ds-cache/internal/ledger"
	"downshift/cmd/ds-cache/internal/policy"
	"downshift/pkg/catalog"
	"downshift/pkg/cmdline/console"
	"downshift/pkg/eventlog"
)

// mostFailures is the number of unanswered pings in a row that stops a session's pings.
const mostFailures = 2

// endPing logs a ping, counts its true cost, and checks that it has read the cache.
func (k *keeper) endPing() {
	f, ping := k.Flight, k.event.Ping
	if f.Session == "" {
		return
	}
	k.Flight = flight{}
	record := &eventlog.Ping{Header: eventlog.HeaderOf(harness, f.Session), Expected: f.Pause.Reach}
	record.Outcome, record.Models = k.outcomeOf(ping, f.Pause)
	k.log(record)
	if ping.Cut {
		return // what was reserved for it stays spent
	}
	samePause := k.Session == f.Session && k.Pause.SentAt == f.Pause.SentAt
	if record.Outcome == eventlog.Failed {
		k.Pause.GivenUp = k.Pause.GivenUp || samePause
		k.countFailure(f, ping.Reason == "aborted")
		return
	}
	k.Failures = 0
	if samePause {
		k.Pause.Pings++
		k.Pause.UsedAt = ping.SentAt
		k.Pause.Reach = ping.Usage.cached()
	}
	cost, _ := k.prices.Cost(record.Models, f.Pause.Model)
	miss := ledger.NoMiss
	if record.Outcome == eventlog.Missed {
		miss = ledger.OfPing
	}
	off := k.settle(func(l *ledger.Ledger) {
		l.Spend(k.today, cost-f.ReservedUSD)
		l.Note(k.today, record.Session, miss)
	})
	if miss != ledger.NoMiss {
		k.stop(fmt.Sprintf("A ping missed the prompt cache and cost %s", console.USD(cost)), off)
	}
}

// countFailure settles a ping that got no answer. One that was refused cost nothing. One that timed out may have been
// slow because it missed, so the cap takes it for a miss, and so does the check if it was not the first failure.
func (k *keeper) countFailure(f flight, timedOut bool) {
	k.Failures++
	off := k.settle(func(l *ledger.Ledger) {
		if !timedOut {
			l.Spend(k.today, -f.ReservedUSD)
			return
		}
		s, _ := k.situation(f.Pause)
		l.Spend(k.today, s.RewriteUSD())
		if k.Failures >= mostFailures {
			l.Note(k.today, eventlog.Hash(f.Session), ledger.OfPing)
		}
	})
	if k.Failures >= mostFailures {
		k.stop("Pings to keep the prompt cache alive get no answer", off)
	}
}

// outcomeOf returns a ping's outcome and its usage.
func (k *keeper) outcomeOf(ping pinged, p pause) (string, []catalog.Usage) {
	u := ping.Usage
	if answered := u.Input+u.cached() > 0; !answered {
		if ping.Reason != "aborted" {
			return eventlog.Failed, nil
		}
		return eventlog.Failed, k.logged(policy.Situation{Tokens: p.Reach}.PingUsage(), p.Model)
	}
	used := policy.Written(u.Write, p.Lifetime)
	used.Input, used.Output, used.CacheRead = u.Input, u.Output, u.Read
	if policy.Hit(u.Read, p.Reach) {
		return eventlog.Hit, k.logged(used, p.Model)
	}
	return eventlog.Missed, k.logged(used, p.Model)
}

func (k *keeper) logged(u catalog.Usage, model string) []catalog.Usage {
	u.Model = model
	u = k.prices.MarkLong(u)
	u.Model = eventlog.ModelName(model)
	return []catalog.Usage{u}
}

// endPause logs what the pings of a pause have done for the request that ends it.
func (k *keeper) endPause() {
	p, r := k.Pause, k.event.Request
	if p.Pings == 0 {
		return
	}
	record := &eventlog.Pause{
		Header:  eventlog.HeaderOf(harness, k.Session),
		Seconds: max(0, int64(r.SentAt.since(p.SentAt)/time.Second)),
		Pings:   int64(p.Pings),
	}
	kept := r.SentAt <= p.expiresAt()
	needed := r.SentAt > max(p.SentAt.add(p.Lifetime), r.ExpiresAt)
	hit := policy.Hit(r.Usage.Read, p.Reach)
	switch {
	case !kept:
		record.Outcome = eventlog.Lapsed
	case !hit && k.changeExplainsMiss():
		record.Outcome = eventlog.Changed
	case !hit:
		record.Outcome = eventlog.Missed
	case !needed:
		record.Outcome = eventlog.Early
	default:
		record.Outcome = eventlog.Hit
	}
	if kept && needed && r.Model == p.Model && r.Usage.Read > 0 {
		record.Avoided = k.logged(policy.Written(min(r.Usage.Read, p.Reach), p.Lifetime), p.Model)
	}
	k.log(record)
	if record.Outcome == eventlog.Missed && !k.Stopped {
		off := k.settle(func(l *ledger.Ledger) { l.Note(k.today, record.Session, ledger.AfterPings) })
		k.stop("The prompt cache was lost in spite of the pings", off)
	}
}

// changeExplainsMiss reports whether the request would have missed however warm the cache was.
func (k *keeper) changeExplainsMiss() bool {
	p, r := k.Pause, k.event.Request
	rewound := r.Messages < p.Messages
	// The client knows nothing of pings, so it blames the time for a miss in which it finds no change.
	clientSawChange := slices.ContainsFunc(k.event.Client.MissCauses, func(cause string) bool {
		return strings.HasSuffix(cause, "_changed") || cause == "messages_rewritten"
	})
	return p.Changed || r.Model != p.Model || r.Effort != p.Effort || rewound || clientSawChange
}

// settle changes the ledger, and reports whether pings are now off for every session.
func (k *keeper) settle(change func(*ledger.Ledger)) (off bool) {
	err := ledger.Update(func(l *ledger.Ledger) {
		change(l)
		off = l.Off != ""
	})
	if err != nil {
		k.warn(err)
	}
	return off
}

// stop ends the pings of this session, and tells the user why.
func (k *keeper) stop(why string, offForAll bool) {
	k.Stopped = true
	k.reply.Notice = why + ", so there are no more pings in this session."
	if offForAll {
		k.reply.Notice += " That has happened too often: they stay off until you run ds-cache on."
	}
}
