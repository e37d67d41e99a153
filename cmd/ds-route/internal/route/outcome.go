package route

import (
	"fmt"
	"os"
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/hook"
)

// recordLaunch records which child a spawn started and on which model, whatever was decided for it.
// Its notice, for route.status_line, goes to the user and not to the model.
func recordLaunch(e hook.Event, settings routing.Settings) hook.Reply {
	started := e.Spawn.Started
	if started.Child == "" {
		return hook.Reply{}
	}
	model := logfile.ModelName(started.Model)
	reply := hook.Reply{Then: logfile.RouteKinds.Later(&logfile.Launch{
		Header: logfile.HeaderOf(e.Harness, e.Session),
		Spawn:  logfile.Hash(e.Session, e.Call), Child: logfile.Hash(started.Child), Model: model,
	})}
	if settings.StatusLine && model != "" && catalog.Canonical(started.Model) != catalog.Canonical(e.Model) {
		reply.Notice = "ds-route: this subagent's model is " + model
	}
	return reply
}

// Limits gives a transcript nearly all of the 3 s that the client waits for a hook at exit.
func Limits() hook.Limits {
	limits := hook.DefaultLimits()
	limits.Then = 2700 * time.Millisecond
	return limits
}

// recordUsage records what agents have used. Transcripts are read after the reply, and a loss of usage is logged too.
// A subagent is counted when it stops. One that is interrupted, runs out of turns or meets an API error is counted when
// the session ends, as is the main agent.
func recordUsage(e hook.Event) hook.Reply {
	header := logfile.HeaderOf(e.Harness, e.Session)
	late := func() {
		fmt.Fprintln(os.Stderr, "ds-route: a transcript was too large to read in time, so some usage is not logged; ds-stats bill reads it")
		_ = logfile.RouteKinds.Append(&logfile.Fault{Header: header, Tool: "ds-route", Code: "usage"})
	}
	return hook.Reply{Late: late, Then: func() {
		for spent := range e.Spending {
			models := slices.Clone(spent.Models)
			for i := range models {
				models[i].Model = logfile.ModelName(models[i].Model)
			}
			if len(models) == 0 {
				continue
			}
			if spent.Main {
				err := logfile.RouteKinds.Append(&logfile.SessionUsage{Header: header, Models: models})
				if err == nil && spent.Logged != nil {
					spent.Logged()
				}
			} else {
				_ = logfile.RouteKinds.Append(&logfile.Usage{
					Header: header, Spawn: logfile.Hash(e.Session, spent.Call), Child: logfile.Hash(spent.Child), Models: models,
				})
			}
		}
	}}
}
