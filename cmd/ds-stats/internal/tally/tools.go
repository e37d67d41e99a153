package tally

import (
	"strings"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/eventlog"
)

func (t *tally) compaction(r *eventlog.Compaction) {
	if r.Call != "" { // a hook that is registered twice shortens the result once
		if _, added := t.calls.put(key(r.Call)); !added {
			return
		}
	}
	families := t.out.Compaction.Agents
	if r.Harness == "" {
		families = t.out.Compaction.People
	}
	family := r.Family
	runs, known := families[family]
	if !known && (len(families) >= nameLimit || !isFamily(family)) {
		family = export.Other
		runs = families[family]
	}
	runs.Runs++
	if r.Unmeasured {
		runs.Unmeasured++
	} else {
		runs.Before += r.Before
		runs.After += r.After
		if r.Harness != "" {
			t.days[t.day(&r.Header)].BytesSaved += r.Before - r.After
			s := t.session(r.Session)
			s.compaction.add(r.Before-r.After, s.running > 0)
		}
	}
	families[family] = runs
}

// isFamily keeps what could be a path or a whole command out of the export, whoever wrote the log.
func isFamily(name string) bool {
	return len(name) <= 32 && strings.Count(name, " ") <= 1 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789 -_+.") == ""
}

func (t *tally) redaction(r *eventlog.Redaction) {
	sum := &t.out.Redaction
	sum.Events++
	sum.Secrets += r.Secrets
	sum.Emails += r.Emails
	sum.IPs += r.IPs
	sum.Restored += r.Restored
	sum.Refused += count(r.Refused)
	sum.Withheld += count(r.Withheld)
}

func (t *tally) stash(r *eventlog.Stash) {
	sum := &t.out.Stash
	sum.Events++
	sum.Stored += count(r.Action == eventlog.Stored)
	sum.Retrieved += count(r.Action == eventlog.Retrieved)
	sum.Passed += count(r.Action == eventlog.Passed)
	sum.Before += r.Before
	sum.After += r.After
	if r.Action != eventlog.Passed {
		s := t.session(r.Session)
		s.stash.add(r.Before-r.After, s.running > 0)
		s.stash.extraRequests += int32(count(r.Action == eventlog.Retrieved))
	}
}

func (t *tally) fault(r *eventlog.Fault) {
	if r.Code == "usage" {
		t.out.UsageLost++
	} else {
		t.out.Faults++
	}
}

func (t *tally) guard(r *eventlog.Guard) {
	sum := &t.out.Guard
	sum.Events++
	sum.Asked += count(r.Outcome == "asked")
	sum.Denied += count(r.Outcome == "denied")
	sum.JudgeCalls += count(!r.Cached && (r.Judge == "safe" || r.Judge == "unsafe" || r.Judge == "failed"))
	sum.JudgeFailed += count(!r.Cached && r.Judge == "failed")
	sum.JudgeMillis += r.Millis
	sum.JudgeCost += float64(r.Micros) / 1e6
}
