package tally

import (
	"math"
	"testing"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

var cachePrices = catalog.Catalog{
	"opus":    {Price: &catalog.Price{CacheWrite5m: 10, CacheRead: 1}},
	"haiku":   {Price: &catalog.Price{CacheWrite5m: 1, CacheRead: 0.1}},
	"hearsay": {Price: &catalog.Price{CacheWrite5m: 1, SecondHand: true}},
}

// cached is usage in which the mean token is read 20 times. With enough requests, a million tokens cost $30 on opus.
func cached(model string, requests int64) []catalog.Usage {
	return []catalog.Usage{{Model: model, Requests: requests, CacheWrite5m: 1e6, CacheRead: 20e6}}
}

func sumAtCachePrices(records ...eventlog.Record) *export.Export {
	t := newTally(now, 30, cachePrices)
	for _, r := range records {
		t.add(r)
	}
	return t.finish()
}

func TestTextIsPricedLow(t *testing.T) {
	type log = []eventlog.Record
	saved := &eventlog.Compaction{Header: header, Before: 4e6}
	added := &eventlog.Compaction{Header: header, After: 4e6}
	end := &eventlog.SessionUsage{Header: header, Models: cached("opus", 100)}
	shortEnd := &eventlog.SessionUsage{Header: header, Models: cached("opus", 5)}
	unpricedEnd := &eventlog.SessionUsage{Header: header, Models: cached("mystery", 100)}
	stop := &eventlog.Usage{Header: header, Spawn: "a", Child: "c", Models: cached("haiku", 100)}
	priced := func(usd float64) export.TextSaving { return export.TextSaving{Priced: 1, Saved: usd} }
	for name, c := range map[string]struct {
		records log
		want    export.TextSaving
	}{
		"a write and its reads":    {log{saved, end}, priced(30)},
		"a short session":          {log{saved, shortEnd}, priced(12)},
		"around a subagent":        {log{saved, down("a"), stop, saved, end}, priced(60)},
		"while a subagent runs":    {log{down("a"), saved, stop, end}, priced(3)},
		"an undecided subagent":    {log{saved, stop, end}, priced(3)},
		"a resumed subagent":       {log{down("a"), stop, saved, stop, end}, priced(3)},
		"a loss":                   {log{down("a"), added, stop, end}, priced(-90)},
		"an open session":          {log{saved}, export.TextSaving{NoUsage: 1}},
		"a subagent without usage": {log{down("a"), saved, end}, export.TextSaving{NoUsage: 1}},
		"no price":                 {log{saved, unpricedEnd}, export.TextSaving{Unpriced: 1}},
		"nothing shortened":        {log{end}, export.TextSaving{}},
	} {
		got := sumAtCachePrices(c.records...).TextSavings.Compaction
		got.Saved = math.Round(got.Saved*100) / 100
		equal(t, name, got, c.want)
	}
}

func TestReadingBackCostsARequest(t *testing.T) {
	e := sumAtCachePrices(&eventlog.Stash{Header: header, Action: eventlog.Stored, Before: 8e6},
		&eventlog.Stash{Header: header, Action: eventlog.Retrieved, After: 4e6},
		&eventlog.SessionUsage{Header: header, Models: cached("opus", 100)})
	equal(t, "cents", math.Round(e.TextSavings.Stash.Saved*100), 3000-20)
}

func TestASecondHandPriceIsNotedOnlyWhenUsed(t *testing.T) {
	moved := down("a")
	moved.From = "hearsay"
	equal(t, "only named", sumAtCachePrices(moved).SecondHand, 0)
	equal(t, "in the estimate", sumAtCachePrices(moved, usage("a", "c", "haiku", 1)).SecondHand, 1)
	equal(t, "in a cost", sumAtCachePrices(&eventlog.SessionUsage{Header: header, Models: cached("hearsay", 1)}).SecondHand, 1)
}
