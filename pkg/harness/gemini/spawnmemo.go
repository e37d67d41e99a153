package gemini

import (
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/harness/internal/memo"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// The call that starts a subagent takes no model, but each request can be sent to another. A request shows only its
// text, so a subagent is known by its task. A memo that is named by the task follows the spawn, a line for each step:
//
//	call TIME AGENT CHOOSER    the tool was called
//	seen SESSION               the subagent's first request was brought to ds-route
//	move FROM TO               that request was moved, and so the later ones must be
//	back                       a moved request failed, and the subagent is on its own model again
//	end                        the tool has returned

// A spawnMemo is the content of such a memo.
type spawnMemo struct {
	memo memo.Memo
	// calls and ended count the calls that have this task, and those of them that have returned.
	calls, ended int
	// time, agent and chosenIn are those of the first call.
	time, agent string
	chosenIn    hook.Chooser
	seen, back  bool
	session     string
	from, to    string
}

// readSpawnMemo finds a task's memo by the transcript and not by the session, because the client takes a new session
// id whenever it gives up on a model.
func readSpawnMemo(p rawjson.Object, task string) spawnMemo {
	s := spawnMemo{memo: memo.Of(Client{}.Name(), p.Get("transcript_path").Text(), task), session: p.Get("session_id").Text()}
	text, _ := s.memo.Read()
	for line := range strings.Lines(text) {
		var words [4]string
		copy(words[:], strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		switch words[0] {
		case "call":
			if s.calls == 0 {
				s.time, s.agent, s.chosenIn = words[1], words[2], hook.Chooser(words[3])
			}
			s.calls++
		case "seen":
			s.seen, s.session = true, words[1]
		case "back":
			s.back = true
		case "move":
			s.from, s.to = words[1], words[2]
		case "end":
			s.ended++
		}
	}
	return s
}

// add appends a step to the memo.
func (s spawnMemo) add(words ...string) error { return s.memo.Append(strings.Join(words, "\t")) }

// call returns an id for the call, which the client does not give.
func (s spawnMemo) call() string { return s.time + " " + filepath.Base(string(s.memo)) }

// failureMemo marks a target that has failed for good. The account may lack it or its quota, so every spawn keeps off
// it until the memo expires.
func failureMemo(target string) memo.Memo { return memo.Of(Client{}.Name(), "", "failed", target) }

// Track implements [hook.Tracker]. It opens a spawn's memo when ds-route sees the call, and closes it at the result.
func (Client) Track(binary string, e hook.Event) {
	p := e.Payload
	if binary != tools.Route.Binary() || p.Get("tool_name").Text() != AgentTool {
		return
	}
	s := readSpawnMemo(p, taskOf(p))
	if e.Kind == hook.BeforeTool {
		agent, chosenIn := chooserOf(jsonfile.At(p, "tool_input", "agent_name").Text(), e.Dir, ReadSettings(e.Dir))
		_ = s.add("call", p.Get("timestamp").Text(), agent, string(chosenIn))
	} else if s.calls > 0 {
		s.end(p)
	}
}

func (s spawnMemo) end(p rawjson.Object) {
	_ = s.add("end")
	// The memo is read again, because another subagent with the same task may have ended meanwhile.
	if readSpawnMemo(p, taskOf(p)).ended >= s.calls {
		_ = os.Remove(string(s.memo))
	}
	if s.to != "" && !s.back && childFailed(p.Get("tool_response").Object()) {
		_ = failureMemo(s.to).Write("")
	}
}

func childFailed(response rawjson.Object) bool {
	display := response.Get("returnDisplay").Object()
	return !response.Get("error").Absent() || display.Get("state").Text() == "error" || display.Get("terminateReason").Text() == "ERROR"
}
