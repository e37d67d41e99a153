package tally

import (
	"cmp"
	"time"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

// Session sums up the records of one session, and lists the spawns whose model was changed.
func Session(records []eventlog.Record, now time.Time, prices catalog.Catalog) (*export.Export, []report.Move) {
	first := now
	for _, record := range records {
		if record.At().Before(first) {
			first = record.At()
		}
	}
	// The first and the last day may each be a part of one.
	t := newTally(now, int(now.Sub(first)/dayLength)+2, prices)
	for _, record := range records {
		t.add(record)
	}
	sums := t.finish()
	return sums, t.moves(records)
}

// moves lists each move and each escalation once, in the order of the log.
func (t *tally) moves(records []eventlog.Record) []report.Move {
	type step struct{ spawn, to string }
	listed := map[step]bool{}
	var moves []report.Move
	add := func(spawn string, m report.Move) {
		if spawn == "" || !listed[step{spawn, m.To}] {
			moves = append(moves, m)
		}
		listed[step{spawn, m.To}] = true
	}
	for _, record := range records {
		switch r := record.(type) {
		case *eventlog.Decision:
			if isMove := r.Verdict == eventlog.Down || r.Verdict == eventlog.Up; isMove && !r.Control {
				add(r.Spawn, t.moveOf(r))
			}
		case *eventlog.Escalation:
			add("escalated "+cmp.Or(r.Child, r.Spawn), report.Move{From: r.From, To: r.To, Cause: cmp.Or(r.Cause, export.Other)})
		}
	}
	return moves
}

func (t *tally) moveOf(d *eventlog.Decision) report.Move {
	m := report.Move{From: d.From, To: d.To, Up: d.Verdict == eventlog.Up, Class: d.Class, Rules: d.Rules, Running: true}
	if s := t.spawns.find(key(d.Spawn)); s != nil {
		m.Running = !s.hasUsage
		m.Ignored = s.ran != noModel && !t.models.honoured(s.from, s.to, s.ran)
	}
	return m
}
