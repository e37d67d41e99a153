// Package route decides on which model a subagent runs.
//
// [Decide] is the whole policy, as a pure function. [Hook] gathers its input from an event and logs the outcome.
//
// A move changes the model and the effort, and nothing else. A subagent that stays gets the empty reply, and no reply
// grants a permission. Whether it moved or not, the log gets the model that it ran on and its tokens.
package route

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/hook"
)

// Input is everything on which a decision depends.
type Input struct {
	Task classify.Result
	// Agent is the agent's type and Text the task's words, which rules match.
	Agent, Text string
	// Failures is as in hook.Spawn.
	Failures     []string
	Parent       string // the parent's model
	ParentEffort catalog.Effort
	Placement    hook.Placement
	Settings     routing.Settings
	Floors       routing.Floors
	// PolicyFault is why the project's policy could not be read.
	PolicyFault error
}

// Decision is what should happen to a spawn.
type Decision struct {
	// From is the tier on which the spawn would run if left alone, and To the one on which it should.
	From, To catalog.Tier
	Floor    catalog.Tier
	// Move is nil when the spawn stays.
	Move *hook.Move
	// Demanded is set when a floor or a rule asks for the Move, so that the control group must not bypass it.
	Demanded bool
	Hits     []Hit
}

// Verdict returns logfile.Down, logfile.Up or logfile.Hold.
func (d Decision) Verdict() string {
	switch {
	case d.To < d.From:
		return logfile.Down
	case d.To > d.From:
		return logfile.Up
	}
	return logfile.Hold
}

// Decide applies the floors and the guardrails to a classified task.
func Decide(in Input) Decision {
	s := situation{Input: in, from: in.Settings.Catalog.Tier(in.Placement.Model)}
	s.floor = max(in.Settings.MinTier, in.Floors.For(in.Task.Class, in.Task.Risks))
	for _, rule := range in.Floors.Rules {
		if rule.Matches(in.Agent, in.Text) {
			s.floor = max(s.floor, cmp.Or(rule.Tier, s.from)) // "keep" is a floor at the present tier
		}
	}
	// A repository may raise a spawn only as far as the model that the user is on.
	parent := in.Settings.Catalog.Tier(in.Parent)
	s.floor = min(s.floor, cmp.Or(parent, s.from))

	table := guardrails[:]
	s.wanted = s.wantedTier()
	if i := slices.IndexFunc(in.Settings.Rules, func(r routing.Rule) bool { return r.Matches(in.Agent, in.Text) }); i >= 0 {
		s.rule = i + 1
		s.wanted = cmp.Or(in.Settings.Rules[i].Tier, s.from)
		table = ruleGuardrails[:]
	}
	s.to = max(s.wanted, s.floor)
	s.to = s.pastDearerTier()

	d := Decision{From: s.from, To: s.from, Floor: s.floor, Hits: s.hits(table)}
	if s.lifts() && blocked(d.Hits) {
		// Most guardrails stop only a move that the classifier asks for. The spawn still rises to the floor, and no higher.
		s.to = s.floor
		d.Hits = s.hits(floorGuardrails[:])
	}
	if s.to == s.from || blocked(d.Hits) {
		return d
	}
	target, _ := s.target()
	d.To = s.to
	d.Demanded = s.lifts() || s.rule > 0
	d.Move = &hook.Move{Model: target.Name, Effort: s.effort(target)}
	return d
}

// A situation is an Input with the tiers that follow from it.
type situation struct {
	Input
	from   catalog.Tier // where the spawn would run
	wanted catalog.Tier // where the task alone, or the user's rule, would put it
	floor  catalog.Tier
	to     catalog.Tier // wanted, raised to the floor
	rule   int          // the number of the user's rule that matches, from 1, or 0
}

// wantedTier returns the tier that the classifier is sure of, or the present one.
func (s situation) wantedTier() catalog.Tier {
	switch {
	case s.from == catalog.NoTier || s.Task.Unreadable != "":
		return s.from
	case s.Task.Enough < s.from:
		return s.Task.Enough
	case s.Task.Needs > s.from && s.Settings.Upshift:
		return s.Task.Needs
	}
	return s.from
}

func (s situation) lifts() bool { return s.from != catalog.NoTier && s.from < s.floor }

// offered returns the harness's targets of a tier, the one to prefer first.
func (s situation) offered(tier catalog.Tier) []hook.Target {
	return slices.DeleteFunc(slices.Clone(s.Placement.Targets), func(t hook.Target) bool {
		// A name that the user mapped to a model we do not know is taken at their word.
		return cmp.Or(t.Tier, s.Settings.Catalog.Tier(t.Model), s.Settings.Catalog.Tier(t.Name)) != tier
	})
}

// target finds the name under which the harness runs the tier s.to. A move down must save money, and an old model can
// cost more than a new one of a higher tier.
func (s situation) target() (hook.Target, bool) {
	for _, t := range s.offered(s.to) {
		saves := !t.NoSaving && s.Settings.Catalog.MaySave(s.Placement.Model, cmp.Or(t.Model, t.Name))
		if saves || s.to >= s.from {
			return t, true
		}
	}
	return hook.Target{}, false
}

// pastDearerTier returns s.to, or the tier between it and the present one if only that has a cheaper model.
func (s situation) pastDearerTier() catalog.Tier {
	between := s
	between.to++
	_, found := s.target()
	pricedOut := !found && len(s.offered(s.to)) > 0
	if _, foundBetween := between.target(); pricedOut && foundBetween && between.to < s.from {
		return between.to
	}
	return s.to
}

// effort returns the effort to send with a move. Without one the child gets its new model's default, even under a parent
// on low. A level that the target lacks can fail the spawn, so the nearest below it is taken, or else the target's lowest.
func (s situation) effort(target hook.Target) catalog.Effort {
	effort := s.to.Effort()
	effort = min(effort, cmp.Or(s.ParentEffort, effort), cmp.Or(s.Placement.Effort, effort))
	if target.Efforts == nil {
		return effort
	}
	nearest := catalog.NoEffort
	for _, offered := range target.Efforts {
		if offered <= effort || nearest == catalog.NoEffort {
			nearest = offered
		}
	}
	return nearest
}

// InControl reports whether a spawn's ids put it in a control group of the given share.
func InControl(share float64, session, call string) bool {
	// The top 53 bits of the hash make an even draw from 0 up to 1.
	draw := float64(logfile.Sum("control", session, call)>>11) / (1 << 53)
	// Spawns without a call id are left out, because all those of a session would get the same draw.
	return share >= 1 || call != "" && draw < share
}
