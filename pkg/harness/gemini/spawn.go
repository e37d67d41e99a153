package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/gemini/transcript"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// targets are aliases, which the client resolves to the versions that the account has. It uses both itself.
var targets = []string{"flash-lite", "flash"}

// taskOf returns the task in a call of the agent tool.
func taskOf(p rawjson.Object) string { return jsonfile.At(p, "tool_input", "prompt").Text() }

// readSpawnCall reads the call that starts a subagent. ds-route must ignore it: only the subagent's first request
// shows its model, so that is where the decision is made.
func readSpawnCall(e *hook.Event) {
	e.Spawn = &hook.Spawn{Prompt: taskOf(e.Payload), Agent: hook.CustomAgent}
	e.Claimed = func(binary string) bool { return binary == tools.Route.Binary() }
}

// readSpawnEnd finds what a subagent has used. No event names its transcript, so that is the one in the session's
// folder which began after the call and has its task.
func readSpawnEnd(e *hook.Event) {
	task := taskOf(e.Payload)
	s := readSpawnMemo(e.Payload, task)
	if s.calls == 0 {
		return
	}
	e.Session = s.session // the decision was logged under this id, and the report joins the two by it
	folder := filepath.Join(filepath.Dir(e.Payload.Get("transcript_path").Text()), filepath.Base(s.session))
	e.Spending = func(yield func(hook.Spending) bool) {
		for child := range transcript.StartedSince(FilesIn(folder, ".jsonl"), s.time) {
			spent := hook.Spending{Child: child.ID, Call: s.call(), Models: child.Models}
			if slices.Contains(possibleTasks(child.Opening), task) && !yield(spent) {
				return
			}
		}
	}
}

// possibleTasks returns what the task may be, given an agent's first message. The project's instructions can come before
// it, and two of the client's own agents put it between tags.
func possibleTasks(message string) []string {
	tasks := []string{message}
	if strings.HasPrefix(message, "\n<loaded_context>") {
		// The instructions or the task may quote the closing tag, so each of its first few places is tried.
		const closing, tries = "\n</loaded_context>", 7
		for rest := message; strings.Contains(rest, closing) && len(tasks) <= tries; {
			_, rest, _ = strings.Cut(rest, closing)
			tasks = append(tasks, rest)
		}
	}
	for _, task := range tasks {
		for _, tag := range []string{"objective", "question"} {
			if task, closed := strings.CutSuffix(task, "\n</"+tag+">"); closed {
				_, task, _ = strings.Cut(task, "\n<"+tag+">\n")
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// childOf returns the spawn and the task to which a request belongs. For a request of the main agent,
// the memo has no calls.
func childOf(p rawjson.Object) (spawnMemo, string) {
	for first := range p.Get("llm_request").Object().Get("messages").Elements() {
		for _, task := range possibleTasks(first.Object().Get("content").Text()) {
			if s := readSpawnMemo(p, task); s.calls > 0 {
				return s, task
			}
		}
		break
	}
	return spawnMemo{}, ""
}

// readRequest makes a child's first request into the event before its spawn.
func readRequest(e *hook.Event) {
	s, task := childOf(e.Payload)
	if s.calls == 0 || s.seen {
		return
	}
	model, project := e.Payload.Get("llm_request").Object().Get("model").Text(), e.Dir
	e.Kind, e.Tool = hook.BeforeTool, hook.Tool{Name: AgentTool, Reach: hook.Agents}
	e.Call, e.Model = s.call(), model
	e.Spawn = &hook.Spawn{Prompt: task, Agent: s.agent, Placement: func() hook.Placement { return s.placement(model, project) }}
}

func (s spawnMemo) placement(model, project string) hook.Placement {
	p := hook.Placement{Model: model, ChosenIn: s.chosenIn}
	switch {
	case s.calls > 1:
		p.Fixed = "another subagent has the same task, and their requests look alike"
	case !strings.HasPrefix(model, "gemini-3"):
		p.Fixed = "the request's thinking settings cannot be changed, and suit only its own generation of models"
	case ReadSettings(project).WithExtensions().OthersSee("BeforeModel"):
		p.Fixed = "another hook sees each request, and the client keeps only one hook's changes"
	case !s.memo.Writable():
		p.Fixed = "the move could not be remembered for the subagent's later requests"
	}
	for _, name := range targets {
		if _, failed := failureMemo(name).Read(); !failed {
			p.Targets = append(p.Targets, hook.Target{Name: name})
		}
	}
	return p
}

// steerRequest returns the model for a request, or "" to leave it. It writes down the move for a subagent's first.
func steerRequest(p rawjson.Object, move *hook.Move) string {
	s, _ := childOf(p)
	model, session := jsonfile.At(p, "llm_request", "model").Text(), p.Get("session_id").Text()
	tier := catalog.Catalog(nil).Tier
	switch {
	case s.calls == 0 || s.back:
		return ""
	case !s.seen:
		return s.firstRequest(session, model, move)
	case s.to == "":
		return ""
	case model == s.from && s.calls == 1:
		return s.to
	case model != s.from && tier(model) == tier(s.to):
		// A request arrives with our model only when the client retries it. The client would stay on that model, and
		// retry without end if it is missing or out of quota.
		_ = s.add("back")
		if session != s.session { // a new session id shows that the client has given up on the model
			_ = failureMemo(s.to).Write("")
		}
		return s.from
	}
	return ""
}

// firstRequest returns the model of a move, once that is written down for the subagent's later requests.
func (s spawnMemo) firstRequest(session, model string, move *hook.Move) string {
	if err := s.add("seen", session); err != nil || move == nil {
		return ""
	}
	if err := s.add("move", model, move.Model); err != nil {
		return ""
	}
	return move.Model
}
