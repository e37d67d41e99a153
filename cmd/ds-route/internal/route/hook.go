package route

import (
	"cmp"
	"math"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/hook"
)

// Hook answers one event.
func Hook(e hook.Event) hook.Reply {
	if e.Spawn == nil && e.Spending == nil && e.Step == nil || e.Claimed("ds-route") {
		return hook.Reply{}
	}
	settings, err := Settings(cmp.Or(e.Root, e.Dir))
	switch {
	case e.Step != nil:
		return answerStep(e, settings)
	case !settings.Enabled:
		return hook.Reply{}
	case e.Spending != nil:
		return recordUsage(e)
	case e.Kind == hook.AfterTool:
		return recordLaunch(e, settings)
	case e.Kind != hook.BeforeTool, configfile.Paused("route", e.Session): // in a pause, earlier moves are still accounted for
		return hook.Reply{}
	case err != nil: // Nothing moves, because the settings that cannot be read may turn routing off.
		fault := &logfile.Fault{Header: logfile.HeaderOf(e.Harness, e.Session), Tool: "ds-route", Code: "config"}
		return hook.Reply{Fault: err, Then: logfile.RouteKinds.Later(fault)}
	}
	return answerSpawn(e, settings)
}

func answerSpawn(e hook.Event, settings routing.Settings) hook.Reply {
	in := Gather(e, settings, classify.Classify(Task(e.Spawn)))
	if in.Placement.Deferrable {
		return hook.Reply{Defer: true}
	}
	d := Decide(in)
	if d.Move != nil && !e.Can.Effort {
		d.Move.Effort = catalog.NoEffort
	}
	control := !d.Demanded && InControl(settings.ControlShare, e.Session, e.Call)
	logged := record(e, in, d, control)
	if control {
		d = Decision{From: d.From, To: d.From}
	}
	reply := hook.Reply{Move: d.Move, Fault: in.PolicyFault, Then: logfile.RouteKinds.Later(logged)}
	if e.Spawn.Watchable {
		reply.Watch = WatchOf(in, d, logged.Spawn)
		reply.Unmoved = in.Placement.Model
		saidAtLaunch := settings.StatusLine && !in.Placement.Started
		if d.Move != nil && settings.Notices && !saidAtLaunch {
			reply.Why = logged.Class
			if d.Demanded {
				reply.Why = "rule"
			}
		}
	}
	return reply
}

// Settings reads the user's settings for the project of dir. With an error, Enabled still reflects the environment.
func Settings(dir string) (routing.Settings, error) {
	c, loadErr := configfile.Load()
	settings, err := routing.Decode(c.In(dir))
	return settings, cmp.Or(loadErr, err)
}

// Task returns what the classifier reads of a spawn.
func Task(s *hook.Spawn) classify.Task {
	t := classify.Task{Description: s.Description, Prompt: s.Prompt, Sealed: s.Sealed}
	if s.Agent != hook.CustomAgent {
		t.AgentType = s.Agent
	}
	return t
}

// Gather reads the harness's files and the project's policy for a spawn.
func Gather(e hook.Event, settings routing.Settings, task classify.Result) Input {
	in := Input{Task: task, Parent: e.Model, ParentEffort: e.Effort, Placement: e.Spawn.Placement(), Settings: settings}
	in.Agent = cmp.Or(e.Spawn.Type, e.Spawn.Agent)
	in.Text = e.Spawn.Description + "\n" + e.Spawn.Prompt
	in.Failures = e.Spawn.Failures
	in.Floors, in.PolicyFault = routing.FindFloors(e.Dir, e.Project)
	return in
}

func record(e hook.Event, in Input, d Decision, control bool) *logfile.Decision {
	r := &logfile.Decision{
		Header:     logfile.HeaderOf(e.Harness, e.Session),
		Spawn:      logfile.Hash(e.Session, e.Call),
		Agent:      e.Spawn.Agent,
		Bridged:    e.Bridged,
		Class:      in.Task.Class.String(),
		Confidence: int64(math.Round(100 * in.Task.Confidence)),
		Risks:      riskNames(in.Task.Risks),
		Verdict:    d.Verdict(),
		Control:    control,
		From:       logfile.ModelName(in.Placement.Model),
	}
	for _, hit := range d.Hits {
		r.Rules = append(r.Rules, hit.Code)
	}
	if d.Move != nil {
		r.To, r.Effort = logfile.ModelName(d.Move.Model), d.Move.Effort.String()
		r.Rechecked = e.Reviewed && !e.Bridged && !control
		r.Late = in.Placement.Started && !control
	}
	return r
}
