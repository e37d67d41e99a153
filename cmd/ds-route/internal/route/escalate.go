package route

import (
	"cmp"
	"slices"

	"downshift/cmd/ds-route/internal/deeds"
	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/hook"
)

// mostFailedCalls is the number of failed calls in a row at which a subagent goes back up.
const mostFailedCalls = 4

// mostRequests is where a run is far longer than such tasks are. Of 379 real subagents that would go to small, 99% made
// at most 33 requests, and of 405 that would go to mid, 48.
var mostRequests = map[catalog.Tier]int64{catalog.Small: 35, catalog.Mid: 50}

// WatchOf returns what a plugin should keep for a spawn, or nil if nothing could send the subagent up.
// Floors by path also apply to a subagent that was not moved, or whose model someone chose, unless the environment forces it.
// If ds-route fails at a step, the mod sends a moved subagent back up with no record, and leaves any other where it is.
func WatchOf(in Input, d Decision, spawn string) *hook.Watch {
	w := &hook.Watch{Spawn: spawn, Model: in.Placement.Model, Tier: d.To, Parent: in.Parent}
	if d.Move != nil {
		w.Model = d.Move.Model
	}
	parent := in.Settings.Catalog.Tier(in.Parent)
	for tier := catalog.Mid; tier <= parent; tier++ {
		target, usable := situation{Input: in, to: tier}.target()
		if usable && tier == parent {
			target.Name = in.Parent // another model of that tier may be dearer
		}
		w.Targets[tier] = target.Name
	}
	if d.To < d.From && in.Settings.Escalate {
		w.Original = in.Placement.Model
		w.Lookup = in.Task.Lookup
	}
	hasPathFloors := len(in.Floors.ByPath)+len(in.Settings.MinTierByPath) > 0 || in.PolicyFault != nil
	underParent := d.To != catalog.NoTier && d.To < parent
	forced := in.Placement.Fixed != "" && in.Placement.ChosenIn == hook.InEnvironment
	if w.Original != "" || hasPathFloors && underParent && !forced {
		return w
	}
	return nil
}

// Escalation is why a subagent goes up, and to which model. The zero Escalation leaves it where it is.
type Escalation struct {
	Cause, Model string
	// Redo is set when the response must not be executed. The user's permission rules apply to the redone step as to any other.
	Redo bool
}

// Escalate decides on one step of a watched subagent. files are those that the step is about to change.
func Escalate(step hook.Step, files []File, models catalog.Catalog) Escalation {
	w := step.Watch
	var floor catalog.Tier
	for _, f := range files {
		floor = max(floor, min(f.Floor, models.Tier(w.Parent)))
	}
	switch up := modelForFloor(w, floor, models); {
	case w.Tier < floor && up != "":
		return Escalation{logfile.UnderFloor, up, true}
	case w.Original == "":
		return Escalation{}
	case step.Failed:
		return Escalation{logfile.RequestFailed, w.Original, true}
	case slices.ContainsFunc(files, func(f File) bool { return deeds.RiskyPath(f.Name) }):
		return Escalation{logfile.RiskyPath, w.Original, true}
	case slices.ContainsFunc(step.Commands, deeds.Destructive):
		return Escalation{logfile.RiskyCommand, w.Original, true}
	case w.Lookup && len(files) > 0:
		return Escalation{logfile.LookupEdits, w.Original, true}
	case step.FailedCalls >= mostFailedCalls:
		return Escalation{logfile.CallsFailed, w.Original, false}
	case step.Requests >= mostRequests[w.Tier]:
		return Escalation{logfile.RanLong, w.Original, false}
	}
	return Escalation{}
}

// modelForFloor returns the model from which a subagent was moved, if that is enough. Otherwise it returns the lowest
// target from the floor up to the parent's tier, or "" if the subagent may run on none.
func modelForFloor(w hook.Watch, floor catalog.Tier, models catalog.Catalog) string {
	if models.Tier(w.Original) >= floor {
		return w.Original
	}
	return cmp.Or(w.Targets[floor:]...)
}

// answerStep takes the settings as far as they can be read, because a subagent that was moved must get back up.
func answerStep(e hook.Event, settings routing.Settings) hook.Reply {
	step := *e.Step
	var files []File
	for _, path := range step.Files {
		files = append(files, fileAt(path, e, settings)...)
	}
	up := Escalate(step, files, settings.Catalog)
	if up.Model == "" {
		return hook.Reply{Watch: &step.Watch} // the empty reply is that of a fault
	}
	record := &logfile.Escalation{
		Header: logfile.HeaderOf(e.Harness, e.Session), Spawn: step.Watch.Spawn, Child: logfile.Hash(e.Agent),
		Cause: up.Cause, From: logfile.ModelName(step.Watch.Model), To: logfile.ModelName(up.Model), Carried: max(0, step.Cached),
	}
	if answered := step.Usage.Requests > 0; answered && up.Redo {
		dropped := settings.Catalog.MarkLong(step.Usage)
		dropped.Model = logfile.ModelName(dropped.Model)
		record.Dropped = []catalog.Usage{dropped}
	} else if answered {
		record.Carried = step.Usage.CacheRead + step.Usage.CacheWrite5m + step.Usage.CacheWrite1h
	}
	reply := hook.Reply{Move: &hook.Move{Model: up.Model}, Redo: up.Redo, Then: logfile.RouteKinds.Later(record)}
	if settings.Notices {
		reply.Why = up.Cause
	}
	if tier := settings.Catalog.Tier(up.Model); tier < settings.Catalog.Tier(step.Watch.Parent) { // a floor may yet send it higher
		reply.Watch = &hook.Watch{Spawn: step.Watch.Spawn, Model: up.Model, Tier: tier, Parent: step.Watch.Parent, Targets: step.Watch.Targets}
	}
	return reply
}
