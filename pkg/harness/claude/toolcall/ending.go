package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"downshift/pkg/hook"
	"downshift/pkg/lines"
)

// Ending is how an earlier tool call ended. The zero Ending is that of a call with no result yet.
type Ending struct {
	// At is when the client recorded the result.
	At time.Time
	// Ran is set when the tool was started, even if it then failed.
	Ran bool
	// Approved is set when a call that a hook had put to the user ran on the user's word.
	Approved bool
}

// Known reports whether the call has a result.
func (e Ending) Known() bool { return !e.At.IsZero() }

// resultLine is a line of a transcript that holds a tool's result.
type resultLine struct {
	Timestamp time.Time
	Message   struct {
		Content []struct {
			Call    string `json:"tool_use_id"`
			IsError bool   `json:"is_error"`
		}
	}
	// In 2.1.358 a "Yes" is the decision "accept" from the source "user_temporary". A question that the user dismisses
	// leaves no decision, and "claude -p" leaves "reject".
	PermissionDecision struct{ Decision, Source string }
}

// EndingOf reads how a call of the event's session ended. The agent is the id of the subagent that made the call, or "".
// It returns an error for an event that names no transcript of Claude Code's.
func EndingOf(e hook.Event, agent, call string) (Ending, error) {
	path := e.Payload.Get("transcript_path").Text()
	if e.Harness != (Client{}).Name() || path == "" || call == "" {
		return Ending{}, errors.New("the call is in no transcript")
	}
	if agent != "" {
		path = filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents", "agent-"+filepath.Base(agent)+".jsonl")
	}
	var ending Ending
	id := []byte(call)
	err := lines.Each(path, 4<<20, func(text []byte) {
		var line resultLine
		if !bytes.Contains(text, id) || json.Unmarshal(text, &line) != nil {
			return
		}
		for _, block := range line.Message.Content {
			if block.Call == call {
				ending = line.ending(block.IsError)
			}
		}
	})
	return ending, err
}

func (l resultLine) ending(failed bool) Ending {
	permission := l.PermissionDecision
	if permission.Decision == "" {
		// Where the client records no decision, only success shows that the call ran.
		return Ending{At: l.Timestamp, Ran: !failed, Approved: !failed}
	}
	ran := permission.Decision == "accept"
	return Ending{At: l.Timestamp, Ran: ran, Approved: ran && strings.HasPrefix(permission.Source, "user")}
}
