package tally

import (
	"cmp"

	"downshift/cmd/ds-stats/internal/export"
)

// join prices the last usage of each child and session, and credits it to the decisions.
func (t *tally) join() {
	for c := range t.children.rows() {
		t.chargeChild(c)
	}
	// Only now is it known whether all of a spawn's usage has a price.
	for c := range t.children.rows() {
		if s := t.spawns.find(c.spawn); s != nil && c.usage != 0 && t.estimable(s) {
			t.estimate(c, s)
		}
	}
	for s := range t.spawns.rows() {
		t.closeSpawn(s)
	}
	for s := range t.sessions.rows() {
		t.closeSession(s)
	}
}

// chargeChild adds a child's cost to its models, its session and its spawn.
func (t *tally) chargeChild(c *child) {
	s := t.spawns.find(c.spawn)
	if c.usage == 0 {
		if s != nil {
			s.ran = cmp.Or(s.ran, c.model)
		}
		return
	}
	var cost float64
	var first modelID
	var unpriced bool
	for id, u := range t.usages.load(c.usage) {
		m := &t.models.list[id]
		cost += m.charge(&m.subagents, u)
		if !u.Advisor {
			first = cmp.Or(first, id)
		}
		unpriced = unpriced || !m.priced
	}
	if parent := t.sessions.find(c.session); parent != nil {
		parent.cost += cost
		parent.unpriced = parent.unpriced || unpriced
		parent.untimed = parent.untimed || s == nil
		if parent.compaction.changed || parent.stash.changed {
			parent.childRates.include(t.trafficOf(c.usage).perByte())
		}
	}
	if s == nil {
		t.out.Spawns.Undecided++
		return
	}
	if !s.hasUsage {
		s.ran = cmp.Or(first, c.model, s.ran)
	}
	s.cost += cost
	s.hasUsage = true
	s.unpriced = s.unpriced || unpriced
}

// estimable reports whether a spawn moved, and both its real and its original cost are known.
func (t *tally) estimable(s *spawn) bool {
	return s.moved() && s.hasUsage && !s.unpriced && t.models.list[s.from].priced
}

func (t *tally) movesOf(s *spawn) *export.Moves {
	if s.group == movedUp {
		return &t.out.Estimate.Up
	}
	return &t.out.Estimate.Down
}

// estimate books what a child saved against the model that its spawn would have run on.
func (t *tally) estimate(c *child, s *spawn) {
	var cost, original float64
	from := t.models.list[s.from].price
	t.models.usedSecondHand = t.models.usedSecondHand || from.SecondHand
	for id, u := range t.usages.load(c.usage) {
		paid := t.models.list[id].price.Cost(u)
		cost += paid
		if u.Advisor { // The move did not change the advisor's model.
			original += paid
		} else {
			original += from.Cost(u)
		}
	}
	moves := t.movesOf(s)
	moves.Cost += cost
	moves.Original += original
	t.days[s.day].Saved += original - cost
	if parent := t.sessions.find(c.session); parent != nil {
		parent.saved += original - cost
	}
}

func (t *tally) closeSpawn(s *spawn) {
	t.out.Spawns.NoUsage += count(!s.hasUsage)
	if s.hasUsage && !s.unpriced {
		switch s.group {
		case movedDown:
			t.out.Groups.Moved.Add(s.cost)
		case controlDown:
			t.out.Groups.Control.Add(s.cost)
		}
	}
	if !s.moved() {
		return
	}
	if t.estimable(s) {
		t.movesOf(s).Spawns++
	} else if s.hasUsage {
		t.out.Estimate.Unpriced++
	}
	switch {
	case s.ran == noModel:
		t.out.Rewrites.Unknown++
	case t.models.honoured(s.from, s.to, s.ran):
		t.out.Rewrites.Honoured++
	default:
		t.out.Rewrites.NotHonoured++
	}
}

func (t *tally) closeSession(s *session) {
	if s.usage != 0 {
		t.chargeSession(s)
	}
	t.priceText(s, s.compaction, &t.out.TextSavings.Compaction)
	t.priceText(s, s.stash, &t.out.TextSavings.Stash)
}

func (t *tally) chargeSession(s *session) {
	for id, u := range t.usages.load(s.usage) {
		m := &t.models.list[id]
		s.cost += m.charge(&m.main, u)
		s.unpriced = s.unpriced || !m.priced
	}
	if s.unpriced { // part of its cost is missing, which would inflate the share that was saved
		t.out.Sessions.Unpriced++
		return
	}
	t.out.Sessions.Priced++
	t.out.Sessions.Cost += s.cost
	t.out.Sessions.Saved += s.saved
	t.out.Cache.SessionsSaved += s.cacheSaved
}
