package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
	"downshift/pkg/install/checkup"
	"downshift/pkg/tools"
)

type log = []eventlog.Record

const (
	haiku = "claude-haiku-4-5"
	opus  = "claude-opus-4-5"
)

// moved returns the records of a spawn that was sent to haiku and started on some model.
func moved(spawn, ranOn string) log {
	return log{&eventlog.Decision{Spawn: spawn, From: opus, To: "haiku"}, &eventlog.Launch{Spawn: spawn, Model: ranOn}}
}

// movedLate returns those of a Workflow's agent that was sent to haiku after its start, and has stopped.
func movedLate(ranOn string) log {
	return log{
		&eventlog.Decision{Spawn: "late", From: opus, To: "haiku", Late: true},
		&eventlog.Launch{Spawn: "late", Child: "c", Model: opus},
		&eventlog.Usage{Child: "c", Models: []catalog.Usage{{Model: ranOn}}},
	}
}

// sentBack returns those of a spawn that went back up at its first request.
func sentBack(spawn, cause string) log {
	return log{
		&eventlog.Decision{Spawn: spawn, From: opus, To: "haiku"},
		&eventlog.Escalation{Spawn: spawn, Cause: cause, From: "haiku", To: opus},
		&eventlog.Usage{Spawn: spawn, Models: []catalog.Usage{{Model: opus}}},
	}
}

func TestActivityJudgesTheLatestRecords(t *testing.T) {
	client := eventlog.Header{Harness: "claude-code"}
	cut := &eventlog.Compaction{Header: client, Family: "gotest", How: eventlog.Filtered, Exit: 1, Before: cutFailure}
	storeFailed := &eventlog.Stash{Action: eventlog.Passed, Cause: "locked"}
	judgeFailed := &eventlog.Guard{Judge: "failed"}
	var manyHonoured log
	for _, spawn := range strings.Split("abcdefghij", "") {
		manyHonoured = append(manyHonoured, moved(spawn, haiku)...)
	}
	for name, c := range map[string]struct {
		log  log
		want []finding
	}{
		"an empty log":     {},
		"an honoured move": {moved("a", haiku), []finding{pass("applied 1 of the last 1 move,")}},
		"an ignored move":  {slices.Concat(moved("a", haiku), moved("b", opus)), []finding{fail("1 of the last 2 moves", "overrides")}},
		"a mended fault":   {slices.Concat(moved("a", opus), moved("b", haiku)), []finding{pass("applied 1 of the last 2 moves")}},
		"an old fault":     {slices.Concat(moved("z", opus), manyHonoured), []finding{pass("applied 10 of the last 10 moves")}},
		"a pending move":   {log: moved("a", "")},
		"a control spawn":  {log: log{&eventlog.Decision{Spawn: "a", To: "haiku", Control: true}, &eventlog.Launch{Spawn: "a", Model: opus}}},
		"usage that belies the launch": {
			append(moved("a", haiku), &eventlog.Usage{Spawn: "a", Models: []catalog.Usage{{Model: opus}}}),
			[]finding{fail("ran on "+opus, "")},
		},
		"an escalation": {sentBack("a", "path"), []finding{pass("applied 1 of the last 1 move,")}},
		"two escalations": {
			append(sentBack("a", "path"), &eventlog.Escalation{Spawn: "a", Cause: "floor", From: opus, To: "fable"}),
			[]finding{pass("applied 1 of the last 1 move,")},
		},
		"a late move that still runs": {log: movedLate(haiku)[:2]},
		"a late move":                 {movedLate(haiku), []finding{pass("applied 1 of the last 1 move,")}},
		"an ignored late move":        {movedLate(opus), []finding{fail("ran on "+opus, "")}},
		"one failed request":          {slices.Concat(sentBack("a", "api"), sentBack("b", "path")), []finding{pass("applied 2 of")}},
		"a target that keeps failing": {
			slices.Concat(sentBack("a", "api"), sentBack("b", "api")),
			[]finding{pass("applied 2 of"), warn("requests to haiku keep failing: 2", "--model haiku")},
		},
		"a target that works again": {
			slices.Concat(sentBack("a", "api"), sentBack("b", "api"), movedLate(haiku)), []finding{pass("applied 3 of")},
		},
		"an unknown model":          {log{&eventlog.Decision{From: "acme-1", Rules: []string{"R6"}}}, []finding{warn("acme-1", "a tier")}},
		"a model that is known now": {log: log{&eventlog.Decision{From: opus, Rules: []string{"R6"}}}},
		"a cut failure":             {log{cut}, []finding{warn("long gotest failure was cut", "Bash(go test *)")}},
		"a wrapped run after it":    {log: log{cut, &eventlog.Compaction{Header: client, Family: "gotest", How: eventlog.Wrapped}}},
		"a long success":            {log: log{&eventlog.Compaction{Header: client, How: eventlog.Filtered, Before: cutFailure}}},
		"a failed store":            {log{storeFailed}, []finding{warn("could not store its latest result (locked)", "")}},
		"a stored result after it":  {log: log{storeFailed, &eventlog.Stash{Action: eventlog.Stored}}},
		"a verdict after a failure": {log: log{judgeFailed, &eventlog.Guard{Judge: "safe"}}},
		"only a cached verdict":     {log{judgeFailed, &eventlog.Guard{Judge: "safe", Cached: true}}, []finding{warn("judge failed", "")}},
	} {
		t.Run(name, func(t *testing.T) {
			x, _ := newExam(t)
			x.Active = map[tools.Tool]bool{tools.Stash: true, tools.Guard: true}
			for _, record := range c.log {
				must(t, eventlog.Append(record))
			}
			x.activity()
			x.Findings = slices.DeleteFunc(x.Findings, func(f checkup.Finding) bool {
				return strings.Contains(f.Text, resultStored) || strings.Contains(f.Text, callStopped)
			})
			checkFindings(t, x, c.want...)
		})
	}
}

func TestActivitySaysWhenEachActiveToolLastWorked(t *testing.T) {
	x, state := newExam(t)
	x.Active = map[tools.Tool]bool{tools.Compact: true, tools.Redact: true}
	at := func(age time.Duration, harness string) eventlog.Header {
		return eventlog.Header{Time: time.Now().Add(-age).UTC().Format(time.RFC3339), Harness: harness}
	}
	must(t, eventlog.Append(&eventlog.Guard{}))
	logs, _ := filepath.Glob(filepath.Join(state, "*.jsonl"))
	lines := slices.Concat(
		eventlog.Encode(&eventlog.Redaction{Header: at(lookBack+time.Hour, "codex")}),
		eventlog.Encode(&eventlog.Compaction{Header: at(3*time.Hour, "codex"), How: eventlog.Wrapped}),
		eventlog.Encode(&eventlog.Compaction{Header: at(0, ""), How: eventlog.Wrapped}), // a run by hand shows no hook at work
		eventlog.Encode(&eventlog.Guard{Header: at(0, "codex"), Judge: "failed"}),
		[]byte("half a line\n"))
	must(t, os.WriteFile(logs[0], lines, 0o600))
	x.activity()
	checkFindings(t, x,
		warn("1 line of the log cannot be read", ""),
		pass(runShortened+": 3 hours ago"),
		pass(valueHidden+": not yet"))
}

func TestActivityJudgesTheLatestPing(t *testing.T) {
	sent := pass(pingSent + ": 0 minutes ago")
	for name, c := range map[string]struct {
		outcomes []string
		want     []finding
	}{
		"no ping":            {nil, []finding{pass(pingSent + ": not yet")}},
		"a hit after a miss": {[]string{eventlog.Missed, eventlog.Hit}, []finding{sent}},
		"a miss":             {[]string{eventlog.Hit, eventlog.Missed}, []finding{sent, warn("missed the cache", "--without cache")}},
		"no answer":          {[]string{eventlog.Failed}, []finding{sent, warn("got no answer", "can reach its API")}},
	} {
		t.Run(name, func(t *testing.T) {
			x, _ := newExam(t)
			x.Active[tools.Cache] = true
			for _, outcome := range c.outcomes {
				must(t, eventlog.Append(&eventlog.Ping{Outcome: outcome}))
			}
			x.activity()
			checkFindings(t, x, c.want...)
		})
	}
}

func TestEveryToolLeavesATrace(t *testing.T) {
	for _, tool := range tools.All() {
		if len(traces[tool]) == 0 {
			t.Errorf("%s has no row in traces, so ds-doctor cannot say whether it works", tool.Binary())
		}
	}
}

func TestAgo(t *testing.T) {
	for age, want := range map[time.Duration]string{
		-time.Hour:     "0 minutes ago",
		time.Minute:    "1 minute ago",
		time.Hour:      "1 hour ago",
		47 * time.Hour: "47 hours ago",
		48 * time.Hour: "2 days ago",
	} {
		if got := ago(time.Now().Add(-age)); got != want {
			t.Errorf("%v: got %q, want %q", age, got, want)
		}
	}
}
