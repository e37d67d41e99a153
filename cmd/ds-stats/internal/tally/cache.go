package tally

import (
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

// ping adds nothing to the cost by model. The client's own totals count pings, so a session's usage already has them.
func (t *tally) ping(r *eventlog.Ping) {
	sum := &t.out.Cache
	sum.Pings++
	sum.MissedPings += count(r.Outcome == eventlog.Missed)
	sum.FailedPings += count(r.Outcome == eventlog.Failed)
	sum.TimedOutPings += count(r.Outcome == eventlog.Failed && len(r.Models) > 0)
	cost, priced := t.models.sum(r.Models, catalog.Price.Cost)
	if !priced {
		sum.UnpricedPings++
		return
	}
	sum.PingCost += cost
	t.creditCache(&r.Header, -cost)
}

func (t *tally) pause(r *eventlog.Pause) {
	sum := &t.out.Cache
	sum.Pauses++
	sum.KeptPauses += count(r.Outcome == eventlog.Hit)
	sum.MissedPauses += count(r.Outcome == eventlog.Missed)
	avoided, priced := t.models.sum(r.Avoided, writeLessRead)
	if !priced {
		sum.UnpricedPauses++
		return
	}
	sum.Avoided += avoided
	t.creditCache(&r.Header, avoided)
}

// writeLessRead returns how much more a write to the cache costs than reading as many tokens from it.
func writeLessRead(price catalog.Price, write catalog.Usage) float64 {
	read := write
	read.CacheRead += write.CacheWrite5m + write.CacheWrite1h
	read.CacheWrite5m, read.CacheWrite1h = 0, 0
	return price.Cost(write) - price.Cost(read)
}

// creditCache adds a gain or a loss to its day and its session.
func (t *tally) creditCache(h *eventlog.Header, usd float64) {
	t.days[t.day(h)].CacheSaved += usd
	t.session(h.Session).cacheSaved += usd
}
