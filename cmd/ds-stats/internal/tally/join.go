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
		hasCost := c.usage != 0 || len(t.escalations[c]) > 0
		if s := t.spawns.find(c.spawn); s != nil && hasCost && t.estimable(s) {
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
	cost, unpriced := t.chargeDropped(c)
	for id, u := range t.usages.load(c.usage) {
		m := &t.models.list[id]
		cost += m.charge(&m.subagents, u)
		unpriced = unpriced || !m.priced
	}
	s := t.spawns.find(c.spawn)
	hasUsage := c.usage != 0
	if parent := t.sessions.find(c.session); parent != nil {
		parent.cost += cost
		parent.unpriced = parent.unpriced || unpriced
		parent.untimed = parent.untimed || hasUsage && s == nil
		if hasUsage && (parent.compaction.changed || parent.stash.changed) {
			parent.childRates.include(t.trafficOf(c.usage).perByte())
		}
	}
	if s == nil {
		t.out.Spawns.Undecided += count(hasUsage)
		return
	}
	if !s.hasUsage {
		s.ran = cmp.Or(t.firstModel(c, s), s.ran)
	}
	s.cost += cost
	s.hasUsage = s.hasUsage || hasUsage
	s.unpriced = s.unpriced || unpriced
	s.escalated = s.escalated || len(t.escalations[c]) > 0
}

// firstModel returns the model on which a child began, or noModel if the log does not show it.
func (t *tally) firstModel(c *child, s *spawn) modelID {
	if ups := t.escalations[c]; len(ups) > 0 { // If its first response was dropped, its usage has only the stronger model.
		return ups[0].from
	}
	for id, u := range t.usages.load(c.usage) {
		if id != noModel && !u.Advisor {
			return id
		}
	}
	if s.late {
		return noModel
	}
	return c.model
}

// estimable reports whether ds-route changed a spawn's model, and both its real and its original model have a price.
func (t *tally) estimable(s *spawn) bool {
	return s.changed() && !s.unpriced && t.models.list[s.from].priced
}

func (t *tally) movesOf(s *spawn) *export.Moves {
	if s.group == movedDown {
		return &t.out.Estimate.Down
	}
	return &t.out.Estimate.Up
}

// estimate books what a child saved against the model that its spawn would have run on.
// There, no response would have been dropped, and nothing written to the cache twice.
func (t *tally) estimate(c *child, s *spawn) {
	var original float64
	cost := t.droppedCost(c)
	from := t.models.list[s.from].price
	t.models.usedSecondHand = t.models.usedSecondHand || from.SecondHand
	for id, u := range t.usages.load(c.usage) {
		price := t.models.list[id].price
		paid := price.Cost(u)
		cost += paid
		if u.Advisor { // The move did not change the advisor's model.
			original += paid
			continue
		}
		kept := t.withCacheKept(c, id, u)
		original += from.Cost(kept)
		if kept != u {
			t.out.Escalations.CarriedCost += paid - price.Cost(kept)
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
	if s.hasUsage && !s.unpriced && !s.byRule {
		switch s.group {
		case movedDown:
			t.out.Groups.Moved.Add(s.cost)
		case controlDown:
			t.out.Groups.Control.Add(s.cost)
		}
	}
	if s.hasUsage && t.estimable(s) {
		t.movesOf(s).Spawns++
	} else if s.hasUsage && s.changed() {
		t.out.Estimate.Unpriced++
	}
	if !s.moved() {
		return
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
	dropped := t.droppedIn(s)
	for id, u := range t.usages.load(s.usage) {
		u = t.withoutDropped(s, id, u, dropped)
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
