package route

import (
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
)

// recordLaunch records which child a spawn started and on which model, whatever was decided for it.
func recordLaunch(e hook.Event, settings routing.Settings) hook.Reply {
	started := e.Spawn.Started
	if started.Child == "" {
		return hook.Reply{}
	}
	model := eventlog.ModelName(started.Model)
	reply := hook.Reply{Then: eventlog.Later(&eventlog.Launch{
		Header: eventlog.HeaderOf(e.Harness, e.Session),
		Spawn:  eventlog.Hash(e.Session, e.Call), Child: eventlog.Hash(started.Child), Model: model,
	})}
	if settings.StatusLine && model != "" && catalog.Canonical(started.Model) != catalog.Canonical(e.Model) {
		reply.Notice = "ds-route: this subagent's model is " + model
	}
	return reply
}

// recordUsage records what agents have used. It reads the transcripts after the reply has been sent.
func recordUsage(e hook.Event) hook.Reply {
	return hook.Reply{Then: func() {
		header := eventlog.HeaderOf(e.Harness, e.Session)
		for spent := range e.Spending {
			models := slices.Clone(spent.Models)
			for i := range models {
				models[i].Model = eventlog.ModelName(models[i].Model)
			}
			if len(models) == 0 {
				continue
			}
			if spent.Main {
				_ = eventlog.Append(&eventlog.SessionUsage{Header: header, Models: models})
			} else {
				_ = eventlog.Append(&eventlog.Usage{
					Header: header, Spawn: eventlog.Hash(e.Session, spent.Call), Child: eventlog.Hash(spent.Child), Models: models,
				})
			}
		}
	}}
}
