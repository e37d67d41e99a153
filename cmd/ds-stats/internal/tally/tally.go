// Package tally turns the event log into an export, in one pass and with a few dozen bytes for each spawn.
//
// Call [Log]. It writes nothing.
package tally

import (
	"time"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

const dayLength = 24 * time.Hour

// Log sums up a state directory's log over some days in UTC, ending with the day of now.
func Log(dir string, now time.Time, days int, prices catalog.Catalog) (*export.Export, error) {
	t := newTally(now, days, prices)
	skipped, err := eventlog.Read(dir, t.since, t.add)
	if err != nil {
		return nil, err
	}
	t.out.Lines.Damaged, t.out.Lines.Unknown = skipped.Damaged, skipped.Unknown
	return t.finish(), nil
}

type tally struct {
	out    *export.Export
	since  time.Time
	days   []export.Day
	models *models
	usages usageStore

	spawns   table[spawn]
	children table[child]
	sessions table[session]
	calls    table[struct{}] // the calls whose output was compacted
	latest   export.LastSeen // the time of each tool's last record
	nameless uint64          // the number of records that had no id

	// Few children escalate, so these are kept beside the tables.
	escalations map[*child][]escalation
	dropped     map[*session][]usageRef
}

func newTally(now time.Time, days int, prices catalog.Catalog) *tally {
	t := &tally{out: export.New(), days: make([]export.Day, days), models: newModels(prices)}
	t.escalations = map[*child][]escalation{}
	t.dropped = map[*session][]usageRef{}
	t.since = now.UTC().Truncate(dayLength).AddDate(0, 0, 1-days)
	t.out.From, t.out.To = t.date(0), t.date(days-1)
	t.out.Sources = 1
	t.out.PricesAsOf = []string{catalog.PricesAsOf}
	for _, override := range prices {
		if override.Price != nil {
			t.out.OwnPrices = 1
		}
	}
	return t
}

func (t *tally) add(record eventlog.Record) {
	t.out.Lines.Records++
	switch r := record.(type) {
	case *eventlog.Decision:
		t.decision(r)
		keepLater(&t.latest.Route, r.Time)
	case *eventlog.Launch:
		t.launch(r)
		keepLater(&t.latest.Route, r.Time)
	case *eventlog.Escalation:
		t.escalation(r)
		keepLater(&t.latest.Route, r.Time)
	case *eventlog.Usage:
		t.usage(r)
		keepLater(&t.latest.Route, r.Time)
	case *eventlog.SessionUsage:
		t.sessionUsage(r)
		keepLater(&t.latest.Route, r.Time)
	case *eventlog.Compaction:
		t.compaction(r)
		keepLater(&t.latest.Compact, r.Time)
	case *eventlog.Redaction:
		t.redaction(r)
		keepLater(&t.latest.Redact, r.Time)
	case *eventlog.Stash:
		t.stash(r)
		keepLater(&t.latest.Stash, r.Time)
	case *eventlog.Guard:
		t.guard(r)
		keepLater(&t.latest.Guard, r.Time)
	case *eventlog.Ping:
		t.ping(r)
		keepLater(&t.latest.Cache, r.Time)
	case *eventlog.Pause:
		t.pause(r)
		keepLater(&t.latest.Cache, r.Time)
	case *eventlog.Fault:
		t.fault(r)
	}
}

// keepLater compares times as text, which is right for the log's RFC 3339 in UTC and saves parsing each one.
func keepLater(latest *string, at string) { *latest = max(*latest, at) }

// dateOf returns the day of a record's time, and "" for no time.
func (t *tally) dateOf(at string) string {
	if at == "" {
		return ""
	}
	return t.date(int(t.day(&eventlog.Header{Time: at})))
}

func (t *tally) finish() *export.Export {
	t.join()
	t.models.totals(t.out.Models)
	t.out.SecondHand = count(t.models.usedSecondHand)
	for i, day := range t.days {
		if day != (export.Day{}) {
			t.out.Daily[t.date(i)] = day
		}
	}
	t.out.LastSeen = export.LastSeen{
		Route:   t.dateOf(t.latest.Route),
		Compact: t.dateOf(t.latest.Compact),
		Redact:  t.dateOf(t.latest.Redact),
		Stash:   t.dateOf(t.latest.Stash),
		Guard:   t.dateOf(t.latest.Guard),
		Cache:   t.dateOf(t.latest.Cache),
	}
	t.out.Tidy()
	return t.out
}

// day returns a record's place in t.days. A record from a clock that ran ahead falls on the last day.
func (t *tally) day(h *eventlog.Header) uint16 {
	return uint16(min(int(h.At().Sub(t.since)/dayLength), len(t.days)-1))
}

func (t *tally) date(day int) string { return t.since.AddDate(0, 0, day).Format(time.DateOnly) }

// key returns the table key for an id, and 0 for an empty id.
func key(id string) uint64 {
	if id == "" {
		return 0
	}
	return eventlog.Sum(id)
}

// keyOrNew is like key, but gives an empty id a new key that matches no other record.
func (t *tally) keyOrNew(id string) uint64 {
	if id != "" {
		return key(id)
	}
	t.nameless++
	return t.nameless * 0x9e3779b97f4a7c15 // this odd factor spreads the keys evenly, as a table needs
}
