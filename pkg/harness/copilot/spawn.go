package copilot

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/copilot/transcript"
	"downshift/pkg/harness/internal/efforts"
	"downshift/pkg/harness/internal/memo"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

func readSpawn(f *wire.Fields, p rawjson.Object) *hook.Spawn {
	args := f.Object(p, "toolArgs")
	s := &hook.Spawn{Description: f.Text(args, "description"), Prompt: f.Text(args, "prompt"), Agent: hook.CustomAgent}
	s.Type = f.Text(args, "agent_type")
	if _, ok := builtIns[s.Type]; ok {
		s.Agent = s.Type
	}
	return s
}

// A spawn is a call that starts a subagent, with what the session's log says of it.
type spawn struct {
	session, dir string
	args         rawjson.Object
	call         transcript.Call
	log          transcript.Log
	// parent is the request that was answered with the call. It shows the model even after /model and under Auto.
	parent transcript.Request
}

// placeSpawn adds to the event what only the session's log has: the call's id, the parent's model, and how earlier moves ended.
func placeSpawn(e *hook.Event) {
	s := spawn{session: e.Session, dir: e.Dir, args: e.Payload.Get("toolArgs").Object()}
	s.call = transcript.Call{Agent: e.Agent, Name: s.args.Get("name").Text(), Prompt: e.Spawn.Prompt}
	path := Sessions().Path(e.Session)
	transcript.Await(path, sentAt(e.Payload).Add(patience), func(time.Time) bool {
		s.log = transcript.ReadEnd(path, transcript.EndSize)
		s.call.ID = s.log.CallID(s.call, s.wasMoved)
		return s.call.ID != ""
	})
	if s.call.ID != "" { // A log that is behind may end before a change to a cheaper model.
		s.parent = s.log.LastRequest(e.Agent)
	}
	e.Call = cmp.Or(s.call.ID, memo.Digest(string(e.Payload.Value())))
	e.Model, e.Effort = s.parent.Usage.Model, efforts.Level(s.parent.Effort)

	for _, child := range s.log.Children {
		if child.ID != e.Agent && !child.Failed {
			continue
		}
		original, moved := moveMemo(e.Session, child.Call).Read()
		switch {
		case moved && child.Failed:
			e.Spawn.Failures = append(e.Spawn.Failures, child.Model)
		case moved:
			// The caller was moved, and its own subagent would inherit the cheaper model and the lower effort whatever its
			// task. So the decision starts from the original ones, and ds-route gives the model back as the reply's Unmoved.
			effort, model, _ := strings.Cut(original, " ")
			e.Model, e.Effort, e.Spawn.Watchable = model, efforts.Level(effort), true
		}
	}
	parent, agent := e.Model, e.Spawn.Type
	e.Spawn.Placement = sync.OnceValue(func() hook.Placement { return s.placement(agent, parent) })
}

// moveMemo has the effort, a space and the model with which a call's subagent would have run. Only a moved call has one.
func moveMemo(session, call string) memo.Memo { return memo.Of(Client{}.Name(), session, call) }

func (s spawn) wasMoved(call string) bool {
	_, moved := moveMemo(s.session, call).Read()
	return moved
}

func (s spawn) placement(agent, parent string) hook.Placement {
	p := agentPlacement(agent, s.dir, parent, s.parent.Custom)
	if model := s.args.Get("model").Text(); model != "" {
		p.Model, p.ChosenIn, p.Inherits = model, hook.InCall, false
	}
	if effort := s.args.Get("reasoning_effort").Text(); effort != "" { // A call is told to have one only if the user asks for it.
		p.Effort, p.ChosenIn = efforts.Level(effort), cmp.Or(p.ChosenIn, hook.InCall)
	}
	p.Targets = targetsFor(s.dir, p.Model, s.parent.Custom, s.log)
	p.Fixed = s.whyFixed(p.Targets)
	return p
}

func (s spawn) whyFixed(targets []hook.Target) string {
	isOther := func(t hook.Target) bool { return t.Tier != catalog.NoTier || t.Name != s.parent.Usage.Model }
	switch {
	case s.parent.Usage.Model == "":
		return "the session's log does not show the parent's request"
	case s.parent.Auto:
		return "the session is on Auto, under which the client picks the models"
	case s.parent.Unmetered && !s.parent.Custom:
		return "the account is not billed in AI credits, so a cheaper subagent would save nothing"
	case s.args.Get("context_tier").Text() == "long_context":
		return "the call asks for a long context, which another model may lack"
	case s.askedAgain():
		return "the task was moved before and is asked again"
	case !slices.ContainsFunc(targets, isOther):
		return "no other model is known to be available; name one with: ds-setup config set copilot.models.small MODEL"
	}
	return ""
}

// askedAgain reports whether a moved subagent has had this task, or has failed under this name. No hook can change a
// running subagent's model, so leaving the second try alone is the only way back up.
func (s spawn) askedAgain() bool {
	for _, child := range s.log.Children {
		same := func(c transcript.Call) bool {
			return c.ID == child.Call && (c.Prompt == s.call.Prompt || child.Failed && c.Name == s.call.Name)
		}
		if slices.ContainsFunc(s.log.Calls, same) && s.wasMoved(child.Call) {
			return true
		}
	}
	return false
}

// movedArgs returns the call's arguments with the model that the reply gives it, or nil. It also writes down the move.
func movedArgs(e hook.Event, r hook.Reply) rawjson.Object {
	if r.Move == nil && r.Unmoved == "" {
		return nil
	}
	at := e.Spawn.Placement()
	if r.Move == nil {
		return unmovedArgs(e, at)
	}
	_ = moveMemo(e.Session, e.Call).Write(cmp.Or(at.Effort, e.Effort).String() + " " + at.Model)
	effort := r.Move.Effort.String()
	if effort == "" && at.Effort != catalog.NoEffort {
		effort = "none" // The client drops an inherited effort that a model does not take, but not the agent's or the call's.
	}
	return argsWith(e, r.Move.Model, effort)
}

// unmovedArgs gives the subagent of a moved caller what it would have inherited. It returns nil if that has its own model.
func unmovedArgs(e hook.Event, at hook.Placement) rawjson.Object {
	if at.Model != e.Model {
		return nil
	}
	if at.Effort != catalog.NoEffort {
		return argsWith(e, e.Model, "")
	}
	return argsWith(e, e.Model, e.Effort.String())
}

func argsWith(e hook.Event, model, effort string) rawjson.Object {
	args := e.Payload.Get("toolArgs").Object().With("model", rawjson.String(model))
	if effort == "" {
		return args
	}
	return args.With("reasoning_effort", rawjson.String(effort))
}
