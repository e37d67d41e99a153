// Package transcript reads events.jsonl, the log that Copilot CLI keeps of a session and all its subagents.
package transcript

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
)

// Log is what we need of a session's log, in the order in which it happened.
type Log struct {
	Requests []Request
	Calls    []Call
	Children []Child
}

// Request is one request that a model has answered.
type Request struct {
	Agent  string // "" for the main agent
	Effort string
	Usage  catalog.Usage
	// Source is the session that paid for it. A fork starts with a copy of another's log.
	Source string
	// Side is set for the client's own requests, such as for a summary, which may go to a model that no agent can have.
	Side bool
	// Auto is set when the client picked the model, and Custom when the user's own provider served it.
	Auto, Custom bool
	// Unmetered is set when the client was told no cost in AI credits, as on a plan that counts premium requests.
	Unmetered bool
}

// Call is a call of the tool that starts a subagent, as the model wrote it. Some providers use a call's id again, so
// ID is the message's id, a space and the call's.
type Call struct{ ID, Agent, Name, Prompt string }

// Child is a subagent. Call is the ID of the call that started it, if a model made one.
type Child struct {
	ID, Call, Model string
	// Answered is set when its latest message calls no tool. The usage of a message is logged before the message.
	Answered, Failed bool
}

// Read reads a whole log, one line at a time.
func Read(path string) (log Log) {
	_ = lines.Each(path, usage.LineLimit, log.add)
	return log
}

// ReadEnd reads at most the last size bytes of a log.
func ReadEnd(path string, size int64) (log Log) {
	for line := range bytes.Lines(tail(path, size)) {
		log.add(line)
	}
	return log
}

func tail(path string, size int64) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text := make([]byte, min(size, info.Size()))
	n, _ := io.ReadFull(io.NewSectionReader(file, info.Size()-int64(len(text)), size), text)
	return text[:n]
}

// readers has a function for each type of line that matters. It is given the line's agent and its data.
var readers = map[string]func(*Log, string, rawjson.Object){
	"session.usage_record": (*Log).addRequest,
	"assistant.message":    (*Log).addMessage,
	"subagent.started":     (*Log).addChild,
	"subagent.failed":      (*Log).markFailed,
}

// add reads one line. The client writes the type first, so most lines need no parsing. A line that is cut is skipped.
func (l *Log) add(line []byte) {
	rest, typed := bytes.CutPrefix(line, []byte(`{"type":"`))
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	read := readers[string(kind)]
	if !typed || read == nil {
		return
	}
	if value, err := rawjson.Parse(line); err == nil {
		event := value.Object()
		read(l, event.Get("agentId").Text(), event.Get("data").Object())
	}
}

func (l *Log) addRequest(agent string, data rawjson.Object) {
	o := data.Get("usage").Object()
	u := catalog.Usage{
		Model: o.Get("model").Text(), Requests: 1, Output: usage.Count(o, "outputTokens"), CacheRead: usage.Count(o, "cacheReadTokens"),
	}
	written := usage.Count(o, "cacheWriteTokens")
	u.Input = max(0, usage.Count(o, "inputTokens")-u.CacheRead-written) // inputTokens is the whole prompt
	if usage.Count(o, "cacheTtlSeconds") >= 3600 {
		u.CacheWrite1h = written
	} else {
		u.CacheWrite5m = written
	}
	purpose := o.Get("interactionType").Text()
	l.Requests = append(l.Requests, Request{
		Agent:     agent,
		Effort:    o.Get("reasoningEffort").Text(),
		Usage:     u,
		Source:    o.Get("accounting").Object().Get("sourceSessionId").Text(),
		Side:      !slices.Contains([]string{"", "conversation-agent", "conversation-subagent", "conversation-user"}, purpose),
		Auto:      o.Get("isAuto").True(),
		Custom:    o.Get("isByok").True(),
		Unmetered: o.Get("aiCreditsStatus").Text() == "unavailable",
	})
}

func (l *Log) addMessage(agent string, data rawjson.Object) {
	child := l.Child(agent)
	child.Answered = true
	for value := range data.Get("toolRequests").Elements() {
		child.Answered = false
		if call := value.Object(); call.Get("name").Text() == "task" {
			args := call.Get("arguments").Object()
			id := data.Get("messageId").Text() + " " + call.Get("toolCallId").Text()
			l.Calls = append(l.Calls, Call{id, agent, args.Get("name").Text(), args.Get("prompt").Text()})
		}
	}
}

func (l *Log) addChild(agent string, data rawjson.Object) {
	child := Child{ID: agent, Model: data.Get("model").Text()}
	caller, id := data.Get("parentId").Text(), data.Get("toolCallId").Text()
	for _, call := range slices.Backward(l.Calls) {
		if call.Agent == caller && strings.HasSuffix(call.ID, " "+id) {
			child.Call = call.ID
			break
		}
	}
	l.Children = append(l.Children, child)
}

func (l *Log) markFailed(agent string, _ rawjson.Object) { l.Child(agent).Failed = true }

// Child returns the subagent with an id, or a new Child that is not part of the log.
func (l *Log) Child(id string) *Child {
	if i := slices.IndexFunc(l.Children, func(c Child) bool { return c.ID == id }); i >= 0 {
		return &l.Children[i]
	}
	return &Child{}
}

// LastRequest returns the latest request of an agent's own conversation, or the zero Request.
func (l *Log) LastRequest(agent string) Request {
	for _, r := range slices.Backward(l.Requests) {
		if r.Agent == agent && !r.Side {
			return r
		}
	}
	return Request{}
}

// CallID returns the id of the latest call that is like the given one and has started no subagent yet, or "". A log that
// is behind may lack the start, so seen reports whether a call is known by other means to be an earlier one.
func (l *Log) CallID(like Call, seen func(id string) bool) string {
	for _, call := range slices.Backward(l.Calls) {
		like.ID = call.ID
		started := slices.ContainsFunc(l.Children, func(c Child) bool { return c.Call == call.ID })
		if call == like && !started && !seen(call.ID) {
			return call.ID
		}
	}
	return ""
}

// Used adds up the requests for which keep is true.
func (l *Log) Used(prices catalog.Catalog, keep func(Request) bool) []catalog.Usage {
	var tally usage.Tally
	for _, r := range l.Requests {
		if keep(r) {
			tally.Add("", prices.MarkLong(r.Usage))
		}
	}
	return tally.Sum()
}
