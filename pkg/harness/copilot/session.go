package copilot

import (
	"cmp"
	"iter"
	"path/filepath"
	"time"

	"downshift/pkg/config/routing"
	"downshift/pkg/harness/copilot/transcript"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// patience is how long after an event a hook still waits for the session's log. It is within a hook's deadline.
const patience = 1200 * time.Millisecond

// Sessions returns the folder in which the client logs its sessions.
func Sessions() transcript.Sessions { return transcript.Sessions(paths.Under(Dir(), "session-state")) }

// sessionOf returns the user's session. The events of a subagent have its own id in the place of the session's.
func sessionOf(p rawjson.Object) string {
	if path := p.Get("transcriptPath").Text(); path != "" {
		return filepath.Base(filepath.Dir(path))
	}
	id := cmp.Or(p.Get("parentAgentId").Text(), p.Get("sessionId").Text())
	if p.Get("parentAgentId") == nil || Sessions().Has(id) {
		return id
	}
	return cmp.Or(Sessions().Of(id), id)
}

// sentAt returns when the client made an event. It is never in the future.
func sentAt(p rawjson.Object) time.Time {
	sent := time.UnixMilli(p.Get("timestamp").Int())
	if now := time.Now(); sent.After(now) {
		return now
	}
	return sent
}

// spending reads what a subagent that stops has used. At a session's end it reads what every agent has, because no event
// tells of a subagent that failed or was cut off.
func spending(e hook.Event) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		path, sent := Sessions().Path(e.Session), sentAt(e.Payload)
		atEnd := e.Kind == hook.SessionEnd
		transcript.Await(path, sent.Add(patience), func(written time.Time) bool {
			if fresh := written.After(sent); !fresh || atEnd {
				return fresh
			}
			// A subagent's last request may reach the log well after its stop does.
			log := transcript.ReadEnd(path, transcript.EndSize)
			child := log.Child(e.Agent)
			return child.Answered || child.ID == ""
		})
		log, prices := transcript.Read(path), routing.UserCatalog()
		for _, child := range log.Children {
			if !atEnd && child.ID != e.Agent {
				continue
			}
			used := log.Used(prices, func(r transcript.Request) bool { return r.Agent == child.ID })
			if !yield(hook.Spending{Child: child.ID, Call: child.Call, Models: used}) {
				return
			}
		}
		if atEnd {
			own := func(r transcript.Request) bool { return r.Agent == "" && cmp.Or(r.Source, e.Session) == e.Session }
			yield(hook.Spending{Main: true, Models: log.Used(prices, own)})
		}
	}
}
