package tally

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/eventlog"
)

// A group is the part that a spawn plays in the savings.
type group uint8

const (
	untouched group = iota
	movedDown
	movedUp
	controlDown
)

type spawn struct {
	cost          float64
	from, to, ran modelID
	day           uint16
	group         group
	hasUsage      bool
	unpriced      bool // some of its usage has no price
	escalated     bool
	// late is set when it was moved after its start, so that its launch names the old model.
	late bool
	// byRule is set when a rule of the user's decided. No such spawn is in the control group, so it has no counterpart.
	byRule bool
}

func (s *spawn) moved() bool { return s.group == movedDown || s.group == movedUp }

// changed is also true for a spawn that was not moved, and then rose to the floor of a file.
func (s *spawn) changed() bool { return s.moved() || s.escalated }

// A child is a subagent.
type child struct {
	spawn, session uint64
	usage          usageRef
	model          modelID // at its launch
	launched       bool
}

type session struct {
	cost, saved       float64
	cacheSaved        float64 // by ds-cache, net
	compaction, stash savedText
	// childRates spans what a byte was worth in each of its subagents.
	childRates rates
	// usage is that of its main agent, and usageBefore that of the record before the last.
	usage, usageBefore usageRef
	running            int32 // its spawns whose subagent has not stopped
	// untimed is set when a subagent ran at a time that the log does not show: without a decision, or after a resume.
	untimed  bool
	unpriced bool
}

// session returns a session's row. Records that name no session share one, which never has usage.
func (t *tally) session(id string) *session {
	s, _ := t.sessions.put(key(id))
	return s
}

// holdReasons orders the guardrails. A subagent that stayed for several is counted under the first, and those that would
// stop any task come first. The user's rule is the reason only if nothing kept it from being followed.
var holdReasons = []string{"R6", "R4", "R3", "R10", "R7", "R5", "R2", "R9", usersRule, "R8", "R1"}

const usersRule = "R11"

func (t *tally) decision(d *eventlog.Decision) {
	s, added := t.spawns.put(t.keyOrNew(d.Spawn))
	if !added {
		return
	}
	*s = spawn{from: t.models.id(d.From), to: t.models.id(d.To), day: t.day(&d.Header)}
	s.late = d.Late
	s.byRule = slices.Contains(d.Rules, usersRule)
	counts := &t.out.Spawns
	reason := t.countRules(d.Rules)
	switch {
	case d.Control && d.Verdict == eventlog.Down:
		s.group = controlDown
		counts.Control++
		counts.ControlDown++
	case d.Control:
		counts.Control++
	case d.Verdict == eventlog.Down:
		s.group = movedDown
		counts.Down++
	case d.Verdict == eventlog.Up:
		s.group = movedUp
		counts.Up++
	case d.Verdict == eventlog.Hold:
		counts.Held++
		counts.HeldBy[reason]++
	default:
		counts.Held++
		counts.HeldBy[export.Other]++
	}
	counts.Total++
	t.session(d.Session).running++
	t.days[s.day].Spawns++
	t.days[s.day].Moved += count(s.moved())
	t.out.Rewrites.Rechecked += count(s.moved() && d.Rechecked)
}

// countRules counts each guardrail among rules once, and returns the one that counts as the reason for staying.
func (t *tally) countRules(rules []string) (reason string) {
	if len(rules) == 0 {
		return export.RightTier
	}
	for _, code := range holdReasons {
		if slices.Contains(rules, code) {
			t.out.Spawns.RuleHits[code]++
			reason = cmp.Or(reason, code)
		}
	}
	if slices.ContainsFunc(rules, func(code string) bool { return !slices.Contains(holdReasons, code) }) {
		t.out.Spawns.RuleHits[export.Other]++
	}
	return cmp.Or(reason, export.Other)
}

func (t *tally) launch(l *eventlog.Launch) {
	// A call that resumes a child launches it again, but the child stays with the spawn that chose its model.
	c, _ := t.children.put(t.keyOrNew(cmp.Or(l.Child, l.Spawn)))
	if c.launched {
		return
	}
	c.spawn = cmp.Or(key(l.Spawn), c.spawn)
	c.model = t.models.id(l.Model)
	c.launched = l.Spawn != ""
}

func (t *tally) usage(u *eventlog.Usage) {
	c, _ := t.children.put(t.keyOrNew(cmp.Or(u.Child, u.Spawn)))
	c.spawn = cmp.Or(c.spawn, key(u.Spawn))
	c.session = cmp.Or(c.session, key(u.Session))
	if len(u.Models) == 0 {
		return
	}
	parent := t.session(u.Session)
	if c.usage == 0 {
		parent.running--
	} else {
		parent.untimed = true
	}
	c.usage = t.usages.store(u.Models, t.models)
}

func (t *tally) sessionUsage(u *eventlog.SessionUsage) {
	if len(u.Models) > 0 {
		s, _ := t.sessions.put(t.keyOrNew(u.Session))
		s.usageBefore = s.usage
		s.usage = t.usages.store(u.Models, t.models)
	}
}
