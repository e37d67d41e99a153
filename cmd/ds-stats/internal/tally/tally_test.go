package tally

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

var (
	now    = time.Date(2026, 3, 30, 12, 0, 0, 0, time.UTC)
	header = eventlog.Header{Time: "2026-03-30T10:00:00Z", Harness: "claude-code", Session: "s"}
	// A million output tokens cost $1 on haiku and $10 on opus.
	flatPrices = catalog.Catalog{"haiku": {Price: &catalog.Price{Output: 1}}, "opus": {Price: &catalog.Price{Output: 10}}}
)

func sum(records ...eventlog.Record) *export.Export {
	t := newTally(now, 30, flatPrices)
	for _, r := range records {
		t.add(r)
	}
	return t.finish()
}

func down(spawn string) *eventlog.Decision {
	return &eventlog.Decision{Header: header, Spawn: spawn, Verdict: eventlog.Down, From: "opus", To: "haiku"}
}

func launch(spawn, child string) *eventlog.Launch {
	return &eventlog.Launch{Header: header, Spawn: spawn, Child: child, Model: "haiku"}
}

func millions(model string, n int64) []catalog.Usage {
	return []catalog.Usage{{Model: model, Requests: 1, Output: n * 1e6}}
}

func usage(spawn, child, model string, n int64) *eventlog.Usage {
	return &eventlog.Usage{Header: header, Spawn: spawn, Child: child, Models: millions(model, n)}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestUsageJoinsInAnyOrderAndCountsOnce(t *testing.T) {
	d, l, u := down("a"), launch("a", "c"), usage("", "c", "haiku", 2)
	for name, records := range map[string][]eventlog.Record{
		"background":     {d, l, u},
		"foreground":     {d, u, l},
		"decision last":  {u, l, d},
		"no launch":      {d, usage("a", "c", "haiku", 2)},
		"no child":       {d, usage("a", "", "haiku", 1), usage("a", "", "haiku", 2)},
		"launch wins":    {d, usage("wrong", "c", "haiku", 2), l},
		"repeats":        {d, d, l, l, u, u},
		"cumulative":     {d, usage("a", "c", "haiku", 1), u},
		"launched again": {d, l, launch("later", "c"), u},
		"empty at last":  {d, l, u, &eventlog.Usage{Header: header, Child: "c"}},
	} {
		e := sum(records...)
		equal(t, name, e.Estimate, export.Estimate{Down: export.Moves{Spawns: 1, Cost: 2, Original: 20}})
		equal(t, name, e.Rewrites, export.Rewrites{Honoured: 1})
		equal(t, name, e.Models.Subagents["haiku"].Cost, 2)
		equal(t, name, e.Daily["2026-03-30"], export.Day{Spawns: 1, Moved: 1, Saved: 18})
		equal(t, name, e.Spawns.NoUsage+e.Spawns.Undecided, 0)
	}
}

func TestWhatJoinsNothing(t *testing.T) {
	e := sum(down(""), down(""), usage("", "c", "haiku", 1), usage("gone", "d", "haiku", 2))
	equal(t, "spawns, without usage, undecided", [3]int64{e.Spawns.Total, e.Spawns.NoUsage, e.Spawns.Undecided}, [3]int64{2, 2, 2})
	equal(t, "estimate", e.Estimate, export.Estimate{})
	equal(t, "cost", e.Models.Subagents["haiku"].Cost, 3)
}

func TestHonouredGoesByUsageThenByLaunch(t *testing.T) {
	rechecked := down("c")
	rechecked.Rechecked = true
	e := sum(down("a"), launch("a", "1"), usage("", "1", "opus", 1), down("b"), launch("b", "2"), rechecked)
	equal(t, "rewrites", e.Rewrites, export.Rewrites{Honoured: 1, NotHonoured: 1, Unknown: 1, Rechecked: 1})
	equal(t, "saved", e.Estimate.Down.Saved(), 0)
	equal(t, "the moved group keeps a move that was not honoured", e.Groups.Moved.Total().Sum, 10)
}

func TestAnAdvisorIsNeitherRepricedNorTheChildsModel(t *testing.T) {
	advisor := catalog.Usage{Model: "fable", Advisor: true, Requests: 1, Output: 1e6}
	stop := usage("a", "c", "haiku", 2)
	stop.Models = append([]catalog.Usage{advisor}, stop.Models...)
	fee, _ := flatPrices.Cost([]catalog.Usage{advisor}, "")
	e := sum(down("a"), stop)
	equal(t, "moves", e.Estimate.Down, export.Moves{Spawns: 1, Cost: fee + 2, Original: fee + 20})
	equal(t, "rewrites", e.Rewrites, export.Rewrites{Honoured: 1})
	equal(t, "the advisor's cost", e.Models.Subagents["fable"].Cost, fee)
}

func TestPartsAddUp(t *testing.T) {
	hold := func(control bool, rules ...string) *eventlog.Decision {
		return &eventlog.Decision{Header: header, Verdict: eventlog.Hold, Control: control, Rules: rules}
	}
	control := down("c")
	control.Control = true
	e := sum(hold(false), hold(false, "R1", "R5", "R2"), hold(false, "R9", "R9"), hold(false, "R77"), hold(true, "R1"),
		control, usage("c", "1", "opus", 1), down("d"))
	s := e.Spawns
	equal(t, "total, down, held, control", [5]int64{s.Total, s.Down, s.Held, s.Control, s.ControlDown}, [5]int64{7, 1, 4, 2, 1})
	equal(t, "held by", maps.Equal(s.HeldBy, map[string]int64{"right_tier": 1, "R5": 1, "R9": 1, "other": 1}), true)
	equal(t, "hits", maps.Equal(s.RuleHits, map[string]int64{"R1": 2, "R2": 1, "R5": 1, "R9": 1, "other": 1}), true)
	equal(t, "control subagents save nothing", e.Estimate, export.Estimate{})
	equal(t, "control group", e.Groups.Control.Total().Sum, 10)
}

func TestSavingsAreNetAndMayBeNegative(t *testing.T) {
	up := &eventlog.Decision{Header: header, Spawn: "u", Verdict: eventlog.Up, From: "haiku", To: "opus"}
	r := report.Of(sum(down("d"), usage("d", "1", "haiku", 1), up, usage("u", "2", "opus", 3),
		&eventlog.Compaction{Header: header, Family: "make", Before: 10, After: 50},
		&eventlog.Stash{Header: header, Action: eventlog.Stored, Before: 100, After: 10},
		&eventlog.Stash{Header: header, Action: eventlog.Retrieved, After: 200}))
	equal(t, "estimate", *r.Estimated.Saved, 9-27)
	equal(t, "moved group", r.Measured.Moved, report.Group{Spawns: 1, Missing: 29, Mean: 1})
	equal(t, "bytes", r.BytesSaved, -40)
	equal(t, "stash", r.Stash.Before-r.Stash.After, -110)
}

func TestAnUnknownModelIsUnpricedNotFree(t *testing.T) {
	fromUnknown, fromNothing := down("b"), down("c")
	fromUnknown.From, fromNothing.From = "mystery", ""
	e := sum(down("a"), usage("a", "1", "mystery", 1), fromUnknown, usage("b", "2", "haiku", 1), fromNothing, usage("c", "3", "haiku", 1),
		&eventlog.SessionUsage{Header: header, Models: millions("opus", 1)})
	equal(t, "estimate", e.Estimate, export.Estimate{Unpriced: 3})
	equal(t, "requests", e.Models.Subagents["mystery"].Unpriced, 1)
	equal(t, "moved group", e.Groups.Moved.Total().Count, 2)
	equal(t, "sessions", e.Sessions, export.Sessions{Unpriced: 1})
	equal(t, "no saving is claimed", report.Of(e).Estimated.Saved, nil)
}

func TestCostIsTheCatalogs(t *testing.T) {
	models := []catalog.Usage{
		{Model: "claude-haiku-5-5", Long: true, Input: 1, Output: 20, CacheRead: 300, CacheWrite5m: 4000, CacheWrite1h: 50000, Searches: 2},
		{Model: "claude-opus-5-6[1m]", Fast: true, US: true, Input: 1 << 40, CacheWrite1h: 7},
	}
	tally := newTally(now, 1, nil)
	tally.add(down("a"))
	tally.add(&eventlog.Usage{Header: header, Spawn: "a", Child: "c", Models: models})
	cost, _ := catalog.Catalog{}.Cost(models, "")
	original, _ := catalog.Catalog{}.Cost(models, "opus")
	equal(t, "moves", tally.finish().Estimate.Down, export.Moves{Spawns: 1, Cost: cost, Original: original})
}

func TestTheShareOfWholeSessionsCoversOnlyThoseThatAreKnown(t *testing.T) {
	elsewhere := usage("b", "2", "haiku", 1)
	elsewhere.Session = "without a record"
	r := report.Of(sum(down("a"), usage("a", "1", "haiku", 1), down("b"), elsewhere,
		&eventlog.SessionUsage{Header: header, Models: millions("opus", 1)},
		&eventlog.SessionUsage{Header: header, Models: millions("opus", 9)}))
	equal(t, "sessions", r.Sessions, export.Sessions{Priced: 1, Cost: 91, Saved: 9})
	equal(t, "of sessions", *r.Estimated.ShareOfSessions, 0.09)
	equal(t, "of subagents", *r.Estimated.ShareOfSubagents, 0.9)
}

func TestOnlyWhatAModelReadsIsSaved(t *testing.T) {
	filtered := &eventlog.Compaction{Header: header, Call: "c", Family: "jest", Before: 100, After: 10}
	e := sum(filtered, filtered, &eventlog.Compaction{Header: header, Family: "jest", Unmeasured: true},
		&eventlog.Compaction{Header: eventlog.Header{Time: header.Time}, Family: "jest", Before: 5000})
	equal(t, "agents", e.Compaction.Agents["jest"], export.Runs{Runs: 2, Unmeasured: 1, Before: 100, After: 10})
	equal(t, "people", e.Compaction.People["jest"], export.Runs{Runs: 1, Before: 5000})
	equal(t, "daily", e.Daily["2026-03-30"].BytesSaved, 90)
}

func TestOnlyRequestsAreJudgeCalls(t *testing.T) {
	e := sum(&eventlog.Guard{Judge: "safe", Millis: 5, Micros: 2e6}, &eventlog.Guard{Judge: "unsafe", Cached: true, Outcome: "denied"},
		&eventlog.Guard{Judge: "failed", Outcome: "asked"}, &eventlog.Guard{Judge: "capped"}, &eventlog.Guard{Judge: "off"})
	equal(t, "guard", e.Guard, export.Guard{Events: 5, Asked: 1, Denied: 1, JudgeCalls: 2, JudgeFailed: 1, JudgeMillis: 5, JudgeCost: 2})
}

func TestNothingPrivateIsExported(t *testing.T) {
	h := eventlog.Header{Time: header.Time, Harness: "marker", Session: "marker"}
	text, _ := json.Marshal(sum(
		&eventlog.Decision{
			Header: h, Spawn: "marker", Agent: "marker", Class: "marker", Rules: []string{"marker"}, Verdict: "marker", From: "marker",
		},
		&eventlog.Escalation{Header: h, Spawn: "marker", Child: "marker", Cause: "marker", From: "marker", To: "marker"},
		usage("marker", "marker", "/home/marker/model", 1),
		&eventlog.Compaction{Header: h, Call: "marker", Family: "go test ./marker", How: "marker"},
		&eventlog.Guard{Header: h, Rule: "marker"}, &eventlog.Fault{Header: h, Tool: "marker"}))
	equal(t, string(text), strings.Contains(string(text), "marker"), false)
}

func TestManySpawnsAndNames(t *testing.T) {
	const n = 60_000 // past a chunk of the tables and a page of the usage store
	var records []eventlog.Record
	for i := range n {
		id := strconv.Itoa(i)
		records = append(records, down(id), usage(id, id, "m"+id, 1), &eventlog.Compaction{Header: header, Family: id, Before: 1})
	}
	e := sum(records...)
	equal(t, "names", max(len(e.Models.Subagents), len(e.Compaction.Agents)) <= export.MaxNames, true)
	totals := [3]int64{e.Estimate.Unpriced, export.Total(e.Models.Subagents).Output / 1e6, export.Total(e.Compaction.Agents).Before}
	equal(t, "totals", totals, [3]int64{n, n, n})
}

func TestThePeriodIsWholeDaysAndGapsAreCounted(t *testing.T) {
	dir, log := t.TempDir(), []byte("torn\n"+`{"v":2,"kind":"decision"}`+"\n")
	for _, at := range []string{"2026-03-28T23:59:59Z", "2026-03-29T00:00:00Z", "9999-01-01T00:00:00Z"} {
		log = append(log, eventlog.Encode(&eventlog.Decision{Header: eventlog.Header{Time: at}})...)
	}
	if err := os.WriteFile(filepath.Join(dir, "events-2026-03.jsonl"), log, 0o600); err != nil {
		t.Fatal(err)
	}
	e, err := Log(dir, now, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "lines", e.Lines, export.Lines{Records: 2, Damaged: 1, Unknown: 1})
	equal(t, "days", strings.Join(slices.Sorted(maps.Keys(e.Daily)), " "), e.From+" "+e.To)
}

func TestTheStoreKeepsEveryFieldOfAUsage(t *testing.T) {
	var want catalog.Usage
	for field, value := range reflect.ValueOf(&want).Elem().Fields() {
		if value.CanInt() {
			value.SetInt(int64(field.Index[0]))
		} else if value.Kind() == reflect.Bool {
			value.SetBool(true)
		}
	}
	var store usageStore
	loaded := maps.Collect(store.load(store.store([]catalog.Usage{want}, newModels(nil))))
	equal(t, "usage", loaded[noModel], want)
}
