package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/eventlog"
	"downshift/pkg/eventlog/logfile"
	claude "downshift/pkg/harness/claude/doctor"
	"downshift/pkg/install/checkup"
	"downshift/pkg/shell"
	"downshift/pkg/tools"
)

const (
	lookBack = 30 * 24 * time.Hour
	// recent is how many of the latest moves and decisions are judged, so that a fixed fault soon stops showing.
	recent = 10
	// manyFailures is the number of failed requests in a row at which a target is pointed out.
	manyFailures = 2
	// cutFailure is about the size to which Claude Code cuts a failure.
	cutFailure = 9900
)

// The things that each hook logs.
const (
	spawnDecided = "a subagent's model was decided"
	childStarted = "a subagent started"
	childCounted = "a subagent's usage was counted"
	runShortened = "a command was wrapped, or its result filtered"
	valueHidden  = "a value was hidden or restored"
	resultStored = "a result was stored or read back"
	callStopped  = "a call was stopped or reviewed"
	pingSent     = "a ping was sent"
)

var traces = map[tools.Tool][]string{
	tools.Route:   {spawnDecided, childStarted, childCounted},
	tools.Compact: {runShortened},
	tools.Redact:  {valueHidden},
	tools.Stash:   {resultStored},
	tools.Guard:   {callStopped},
	tools.Cache:   {pingSent},
}

// testCommands are the usual ways to run the tools whose failures grow long, by the name of their format.
var testCommands = map[string]string{
	"gotest": "go test", "pytest": "pytest", "unittest": "python -m unittest", "cargotest": "cargo test", "npm": "npm test",
	"vitest": "npx vitest run", "jest": "npx jest", "mocha": "npx mocha", "nodetest": "node --test", "make": "make test",
}

// history is what the log says about the last weeks.
type history struct {
	last      map[string]time.Time
	decisions []*eventlog.Decision // the latest
	moves     []move               // the latest
	cut       map[string]bool      // formats whose latest long failure was cut
	// failures counts, by target, the moves whose request has failed since the last one that ran to its end there.
	failures map[string]int
	// storeFault is why ds-stash could not store its latest result.
	storeFault  string
	judgeFailed bool // at its latest call
	// pingOutcome is that of ds-cache's latest ping.
	pingOutcome string
}

type move struct {
	*eventlog.Decision
	child string
	// ran is the model on which the subagent began, or "" while the log does not show it.
	ran       string
	escalated bool
}

func keepLatest[T any](list []T, item T) []T { return append(list[max(0, len(list)+1-recent):], item) }

func (h *history) add(record eventlog.Record) {
	switch r := record.(type) {
	case *eventlog.Decision:
		h.last[spawnDecided], h.decisions = r.At(), keepLatest(h.decisions, r)
		if r.To != "" && !r.Control {
			h.moves = keepLatest(h.moves, move{Decision: r})
		}
	case *eventlog.Launch:
		h.last[childStarted] = r.At()
		h.launched(r)
	case *eventlog.Escalation:
		h.escalated(r)
	case *eventlog.Usage:
		h.last[childCounted] = r.At()
		h.stopped(r)
	case *eventlog.Compaction:
		if r.Harness == "" { // a run by a person or by CI
			break
		}
		h.last[runShortened] = r.At()
		if r.How == eventlog.Wrapped {
			delete(h.cut, r.Family)
		} else {
			h.cut[r.Family] = h.cut[r.Family] || r.Exit != 0 && r.Before >= cutFailure
		}
	case *eventlog.Redaction:
		h.last[valueHidden] = r.At()
	case *eventlog.Stash:
		if r.Action == eventlog.Stored || r.Action == eventlog.Passed {
			h.storeFault = r.Cause
		}
		if r.Action == eventlog.Stored || r.Action == eventlog.Retrieved {
			h.last[resultStored] = r.At()
		}
	case *eventlog.Guard:
		h.last[callStopped] = r.At()
		if r.Judge != "" && !r.Cached {
			h.judgeFailed = r.Judge == "failed"
		}
	case *eventlog.Ping:
		h.last[pingSent] = r.At()
		h.pingOutcome = r.Outcome
	}
}

// moveOf finds one of the latest moves, or returns nil. The usage of a Workflow's agent has only the subagent's id.
func (h *history) moveOf(spawn, child string) *move {
	for i := range slices.Backward(h.moves) {
		m := &h.moves[i]
		sameSpawn := spawn != "" && m.Spawn == spawn
		sameChild := child != "" && m.child == child
		if sameSpawn || sameChild {
			return m
		}
	}
	return nil
}

func (h *history) launched(l *eventlog.Launch) {
	m := h.moveOf(l.Spawn, "")
	if m == nil {
		return
	}
	m.child = l.Child
	if !m.Late { // The launch of a late move names the old model.
		m.ran = cmp.Or(m.ran, l.Model)
	}
}

func (h *history) escalated(e *eventlog.Escalation) {
	if e.Cause == logfile.RequestFailed {
		h.failures[e.From]++
	}
	m := h.moveOf(e.Spawn, e.Child)
	if m == nil || m.escalated {
		return
	}
	m.escalated = true
	m.ran = e.From
	if len(e.Dropped) > 0 {
		m.ran = e.Dropped[0].Model
	}
}

// stopped passes over a subagent that escalated, because its usage may have only the stronger model.
func (h *history) stopped(u *eventlog.Usage) {
	m := h.moveOf(u.Spawn, u.Child)
	if m == nil || m.escalated || len(u.Models) == 0 {
		return
	}
	m.ran = u.Models[0].Model
	delete(h.failures, m.To)
}

func (x exam) activity() {
	x.Topic = "Activity in the last 30 days"
	dir, err := configfile.StateDir()
	if err != nil {
		return
	}
	h := history{last: map[string]time.Time{}, cut: map[string]bool{}, failures: map[string]int{}}
	if skipped, _ := eventlog.Read(dir, time.Now().Add(-lookBack), h.add); skipped.Damaged > 0 {
		x.Warn("", "%s of the log cannot be read, as after a full disk", checkup.Count(int(skipped.Damaged), "line"))
	}
	for _, tool := range tools.All() {
		for _, trace := range traces[tool] {
			if x.Active[tool] {
				x.Pass("%s: %s: %s", tool.Binary(), trace, ago(h.last[trace]))
			}
		}
	}
	if h.storeFault != "" && x.Active[tools.Stash] {
		x.Warn("Free the disk or fix the state directory; if the store is corrupt, run ds-stash purge. "+
			"The next stored result clears this",
			"ds-stash could not store its latest result (%s), so it passed whole", h.storeFault)
	}
	if h.judgeFailed && x.Active[tools.Guard] {
		x.Warn(`Check that "claude --print hello", or your own judge, answers. The next verdict clears this`,
			"ds-guard's judge failed at its latest call")
	}
	if x.Active[tools.Cache] {
		x.latestPing(h.pingOutcome)
	}
	c, _ := config.Load()
	models, _ := c.Catalog()
	x.honoured(h.moves, models)
	x.failingTargets(h.failures)
	x.unknownModels(h.decisions, models)
	for _, family := range slices.Sorted(maps.Keys(h.cut)) {
		if h.cut[family] {
			x.Warn(wrappingFix(cmp.Or(testCommands[family], "YOUR TEST COMMAND")),
				"a long %s failure was cut by the client before ds-compact saw it", family)
		}
	}
}

// wrappingFix is the fix for a test command that was not wrapped. The log does not say why it was not.
func wrappingFix(command string) string {
	return "Have the agent run it as a plain line, with no quote or redirect; ds-compact explain 'COMMAND' shows what is in the way. " +
		"Only in Claude Code without the mod, also " + claude.AllowWrapping(command) + ". The next wrapped run clears this"
}

func (x exam) latestPing(outcome string) {
	switch outcome {
	case eventlog.Failed:
		x.Warn("Check that the client can reach its API. The next ping that hits clears this",
			"ds-cache's latest ping got no answer")
	case eventlog.Missed:
		x.Warn("If ds-stats shows that pings lose money, remove them with ds-setup --without cache. The next ping that hits clears this",
			"ds-cache's latest ping missed the cache, so it cost more than a read, and that session got no more pings")
	}
}

func (x exam) honoured(moves []move, models catalog.Catalog) {
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.ran == "" })
	ignored := slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return models.Honoured(m.From, m.To, m.ran) })
	switch {
	case len(moves) == 0:
	case len(ignored) == 0 || ignored[len(ignored)-1] != moves[len(moves)-1]:
		x.Pass("the client applied %d of the last %s, the latest included", len(moves)-len(ignored), checkup.Count(len(moves), "move"))
	default:
		last := moves[len(moves)-1]
		x.Fail("Remove what overrides a subagent's model: another hook on Agent, a forced model, "+
			"or your organisation's model list. The next move clears this",
			"the client did not apply %d of the last %s: the latest was sent to %s and ran on %s",
			len(ignored), checkup.Count(len(moves), "move"), last.To, last.ran)
	}
}

func (x exam) failingTargets(failures map[string]int) {
	for _, target := range slices.Sorted(maps.Keys(failures)) {
		if failures[target] < manyFailures {
			continue
		}
		fix := fmt.Sprintf(`Check that your client answers with --model %s. If your account cannot use that model, `+
			`set "route.min_tier" in config.json to a tier above it. The next subagent that finishes on it clears this`, shell.Quote(target))
		x.Warn(fix, "requests to %s keep failing: %d subagents in a row went back to their original model", target, failures[target])
	}
}

func (x exam) unknownModels(decisions []*eventlog.Decision, models catalog.Catalog) {
	for _, d := range decisions {
		if slices.Contains(d.Rules, "R6") && d.From != "" && d.From != eventlog.OtherModel && models.Tier(d.From) == catalog.NoTier {
			x.Warn(fmt.Sprintf(`Give it a tier in config.json: "models": {%q: {"tier": "frontier"}}`, d.From),
				"no subagent moves because the model %s is unknown", d.From)
		}
	}
}

func ago(t time.Time) string {
	switch age := time.Since(t); {
	case t.IsZero():
		return "not yet"
	case age < time.Hour:
		return checkup.Count(int(max(0, age.Minutes())), "minute") + " ago"
	case age < 48*time.Hour:
		return checkup.Count(int(age.Hours()), "hour") + " ago"
	default:
		return checkup.Count(int(age.Hours()/24), "day") + " ago"
	}
}
