package tally

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

// An escalation is one step up of a subagent. Both savings are net of it. The subagent stays in its group with all of its
// cost, dropped responses included. One without usage is in neither group, but its dropped response counts against the estimate.
type escalation struct {
	// from is the model that answered before it, or else the one that was asked.
	from, to modelID
	dropped  usageRef
	// carried is the tokens that the new model had to write again, less those that have been found in its usage.
	carried int64
}

func (t *tally) escalation(e *eventlog.Escalation) {
	c, _ := t.children.put(t.keyOrNew(cmp.Or(e.Child, e.Spawn)))
	up := escalation{from: t.models.id(e.From), to: t.models.id(e.To), carried: e.Carried}
	isRepeat := slices.ContainsFunc(t.escalations[c], func(earlier escalation) bool { return earlier.to == up.to })
	if isRepeat { // A child never comes down again, so it rises to a model only once.
		return
	}
	c.spawn = cmp.Or(c.spawn, key(e.Spawn))
	c.session = cmp.Or(c.session, key(e.Session))
	parent := t.session(e.Session)
	sum := &t.out.Escalations
	if len(e.Dropped) > 0 {
		up.from = t.models.id(e.Dropped[0].Model)
		up.dropped = t.usages.store(e.Dropped, t.models)
		t.dropped[parent] = append(t.dropped[parent], up.dropped)
		sum.Dropped++
	}
	sum.Subagents += count(len(t.escalations[c]) == 0)
	sum.Count(e.Cause)
	t.escalations[c] = append(t.escalations[c], up)
}

// chargeDropped adds a child's dropped responses to their models, and returns their cost.
func (t *tally) chargeDropped(c *child) (cost float64, unpriced bool) {
	for _, up := range t.escalations[c] {
		for id, u := range t.usages.load(up.dropped) {
			m := &t.models.list[id]
			cost += m.charge(&m.subagents, u)
			unpriced = unpriced || !m.priced
		}
	}
	t.out.Escalations.DroppedCost += cost
	return cost, unpriced
}

func (t *tally) droppedCost(c *child) (cost float64) {
	for _, up := range t.escalations[c] {
		for id, u := range t.usages.load(up.dropped) {
			cost += t.models.list[id].price.Cost(u)
		}
	}
	return cost
}

// withCacheKept returns a part of a child's usage as it would have been on one model throughout: the tokens that were
// carried up to that part's model are read from the cache, and not written. Each carried token is used only once.
func (t *tally) withCacheKept(c *child, model modelID, u catalog.Usage) catalog.Usage {
	for i := range t.escalations[c] {
		up := &t.escalations[c][i]
		if !t.models.honoured(up.from, up.to, model) {
			continue
		}
		// The log does not say which lifetime they had. The costlier one comes first, so that the saving is not too high.
		u.CacheRead += take(&up.carried, &u.CacheWrite1h)
		u.CacheRead += take(&up.carried, &u.CacheWrite5m)
		u.CacheRead += take(&up.carried, &u.Input) // some providers report no writes
	}
	return u
}

// take lowers two counts by as much as both have, and returns that amount.
func take(a, b *int64) int64 {
	n := min(*a, *b)
	*a -= n
	*b -= n
	return n
}

// withoutDropped takes dropped responses out of a part of a session's usage, because their children pay for them.
// They are there only if the client wrote its own totals, and then among the tokens that no transcript lists.
// It lowers dropped by what it has found.
func (t *tally) withoutDropped(s *session, model modelID, u catalog.Usage, dropped map[string]*catalog.Usage) catalog.Usage {
	owed := dropped[t.models.list[model].name]
	if owed == nil || u.Advisor {
		return u
	}
	listed := t.listedPart(s, model, u)
	remove := func(owed, total *int64, listed int64) {
		unlisted := max(0, *total-listed)
		*total -= take(owed, &unlisted)
	}
	remove(&owed.Input, &u.Input, listed.Input)
	remove(&owed.Output, &u.Output, listed.Output)
	remove(&owed.CacheRead, &u.CacheRead, listed.CacheRead)
	remove(&owed.Searches, &u.Searches, listed.Searches)
	remove(&owed.CacheWrite5m, &u.CacheWrite5m, listed.CacheWrite5m)
	remove(&owed.CacheWrite1h, &u.CacheWrite1h, listed.CacheWrite1h)
	// The client's totals may not tell the cache's lifetimes apart.
	remove(&owed.CacheWrite1h, &u.CacheWrite5m, listed.CacheWrite5m)
	remove(&owed.CacheWrite5m, &u.CacheWrite1h, listed.CacheWrite1h)
	return u
}

// listedPart returns what transcripts list of a part of a session's usage. The client's totals add tokens but no
// requests, in a second record. So the record before has the listed tokens, if it has as many requests.
func (t *tally) listedPart(s *session, model modelID, u catalog.Usage) catalog.Usage {
	if u.Requests == 0 {
		return catalog.Usage{}
	}
	for id, before := range t.usages.load(s.usageBefore) {
		sameRate := before.Long == u.Long && before.Fast == u.Fast && before.US == u.US && !before.Advisor
		if id == model && sameRate && before.Requests == u.Requests {
			return before
		}
	}
	return u
}

// droppedIn sums up a session's dropped responses by the model's name.
func (t *tally) droppedIn(s *session) map[string]*catalog.Usage {
	sums := map[string]*catalog.Usage{}
	for _, response := range t.dropped[s] {
		for id, u := range t.usages.load(response) {
			name := t.models.list[id].name
			if sum := sums[name]; sum != nil {
				u = export.Plus(u, *sum)
			}
			sums[name] = &u
		}
	}
	return sums
}
