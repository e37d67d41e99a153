package transcript

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/history"
	"downshift/pkg/jsonfile"
	"downshift/pkg/lines"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// costless are the types of line that say nothing of usage. So do all that start with "api-request".
var costless = []string{
	"agent-color", "agent-name", "agent-setting", "ai-title", "atis-latch", "call-started", "custom-title", "file-history-snapshot",
	"last-prompt", "mode", "permission-mode", "pr-link", "queue-operation", "summary", "tag", "tools-used", "worktree-state",
}

// A reader builds one session from its files.
type reader struct {
	session *history.Session
	agents  map[string]*history.Agent // the subagents, by id
	states  map[*history.Agent]*agentState
	watch   func(*history.Agent, string, rawjson.Object)
	// sidechains gives their lines to the subagents that older clients keep in the session's own file. For the log they
	// stay the main agent's, because no other record would have them.
	sidechains bool
	// now is the time of the latest line that had one, or at first that of the file's last change.
	now time.Time
}

// agentState is what the reader remembers of an agent from line to line.
type agentState struct {
	// places has the index of each request by its id, in the agent's Requests or, for an advisor's, in its Extra.
	places map[place]int
	// lastID and lastUsage are those of the model's latest line. Half of its lines only repeat them.
	lastID    string
	lastUsage []byte
	// compacted is set from a compaction until the next request.
	compacted bool
	// forked is set while the lines of a forked subagent are still a copy of its parent's last message.
	forked bool
}

type place struct {
	id      string
	advisor bool
}

func newReader(path string) *reader {
	main := &history.Agent{}
	return &reader{
		session: &history.Session{ID: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Main: main},
		agents:  map[string]*history.Agent{},
		states:  map[*history.Agent]*agentState{main: {places: map[place]int{}}},
		watch:   func(*history.Agent, string, rawjson.Object) {},
	}
}

// child returns the subagent with an id, and adds it if it is new.
func (r *reader) child(id string) *history.Agent {
	if r.agents[id] == nil {
		r.agents[id] = &history.Agent{ID: id}
		r.states[r.agents[id]] = &agentState{places: map[place]int{}}
		r.session.Children = append(r.session.Children, r.agents[id])
	}
	return r.agents[id]
}

func (r *reader) readFile(path string, agent *history.Agent) {
	info, err := os.Stat(path)
	if smallfile.Missing(err) {
		return // a session whose subagents have outlived its own file
	} else if err == nil {
		r.now = info.ModTime()
	}
	r.session.Files++
	err = lines.Each(path, lineLimit, func(text []byte) {
		if text == nil {
			r.session.Skipped.HugeLines++
		} else if !rawjson.Skim(text, func(line rawjson.Object) { r.line(agent, line) }) {
			r.session.Skipped.TornLines++
		}
	})
	if err != nil {
		r.session.Skipped.Files++
	}
}

func (r *reader) line(agent *history.Agent, line rawjson.Object) {
	if r.sidechains && agent == r.session.Main && line.Get("isSidechain").True() {
		agent = r.child(line.Get("agentId").Text())
	}
	if r.session.Project == "" {
		r.session.Project = line.Get("cwd").Text()
	}
	state := r.states[agent]
	switch kind := line.Get("type").Text(); kind {
	case "assistant":
		if !state.forked {
			r.request(agent, line)
		}
	case "user":
		state.forked = false
		r.result(line)
		r.watch(agent, kind, line)
	case "attachment":
		r.watch(agent, kind, line)
	case "progress":
		r.progress(line)
	case "system":
		state.compacted = state.compacted || line.Get("subtype").Text() == "compact_boundary"
	case "fork-context-ref":
		state.forked = true
	case "cost-state":
		r.total(line)
	default:
		if !slices.Contains(costless, kind) && !strings.HasPrefix(kind, "api-request") {
			r.session.Skipped.UnknownLines++
		}
	}
}

// request reads one of the model's lines. The client writes one for each block of a message, each with the usage so
// far, and a compaction may copy them with none. So the highest of each count is the message's.
func (r *reader) request(agent *history.Agent, line rawjson.Object) {
	if at, err := time.Parse(time.RFC3339, line.Get("timestamp").Text()); err == nil {
		r.now = at
	}
	message, state := line.Get("message").Object(), r.states[agent]
	id, counts := message.Get("id").Text(), message.Get("usage")
	defer r.calls(agent, line, message) // a watcher finds the calls' request as the agent's last
	if !counts.IsObject() {
		return
	}
	agent.Finished = message.Get("stop_reason").Text() == "end_turn"
	if id != "" && id == state.lastID && bytes.Equal(counts, state.lastUsage) {
		return
	}
	state.lastID, state.lastUsage = id, append(state.lastUsage[:0], counts...)
	model, used := message.Get("model").Text(), counts.Object()
	if model == "<synthetic>" { // the client's own note of an error
		return
	}
	if state.merge(&agent.Requests, history.Request{Usage: UsageOf(model, used), ID: id, Time: r.now, Compacted: state.compacted}) {
		state.compacted = false
	}
	// An advisor's tokens are not in the message's own counts.
	for i, value := range slices.Collect(used.Get("iterations").Elements()) {
		if step := value.Object(); step.Get("type").Text() == "advisor_message" {
			advice := history.Request{Usage: UsageOf(step.Get("model").Text(), step), ID: fmt.Sprint(id, " advisor ", i), Time: r.now}
			advice.Advisor = true
			state.merge(&agent.Extra, advice)
		}
	}
}

// merge adds a request to a list, or raises the counts of the one with its id. It reports whether the request is new.
func (s *agentState) merge(list *[]history.Request, r history.Request) bool {
	i, seen := s.places[place{r.ID, r.Advisor}]
	if !seen || r.ID == "" {
		s.places[place{r.ID, r.Advisor}] = len(*list)
		*list = append(*list, r)
		return true
	}
	old := &(*list)[i]
	old.Input, old.Output = max(old.Input, r.Input), max(old.Output, r.Output)
	old.CacheRead, old.Searches = max(old.CacheRead, r.CacheRead), max(old.Searches, r.Searches)
	old.Fast, old.US = old.Fast || r.Fast, old.US || r.US
	if written := r.CacheWrite5m + r.CacheWrite1h; written > old.CacheWrite5m+old.CacheWrite1h || r.CacheWrite1h > old.CacheWrite1h {
		old.CacheWrite5m, old.CacheWrite1h = r.CacheWrite5m, r.CacheWrite1h
	}
	return false
}

// UsageOf reads the usage of one request, as the API reports it.
func UsageOf(model string, o rawjson.Object) catalog.Usage {
	written := usage.Count(o, "cache_creation_input_tokens")
	forAnHour := min(written, usage.Count(o.Get("cache_creation").Object(), "ephemeral_1h_input_tokens"))
	return catalog.Usage{
		Model: model, Requests: 1, Fast: o.Get("speed").Text() == "fast", US: o.Get("inference_geo").Text() == "us",
		Input: usage.Count(o, "input_tokens"), Output: usage.Count(o, "output_tokens"),
		CacheRead: usage.Count(o, "cache_read_input_tokens"), CacheWrite5m: written - forAnHour, CacheWrite1h: forAnHour,
		Searches: usage.Count(o.Get("server_tool_use").Object(), "web_search_requests"),
	}
}

// calls shows a message's tool calls to the watcher, and collects those of the Agent tool, whose old name is Task.
func (r *reader) calls(agent *history.Agent, line, message rawjson.Object) {
	for value := range message.Get("content").Elements() {
		block := value.Object()
		if block.Get("type").Text() == "tool_use" {
			r.watch(agent, "tool_use", slices.Clone(block)) // with a copy, the other blocks stay off the heap
		}
		if name := block.Get("name").Text(); name != "Agent" && name != "Task" {
			continue
		}
		payload := rawjson.Object{}.With("hook_event_name", rawjson.String("PreToolUse")).With("tool_name", block.Get("name"))
		for key, field := range map[string]rawjson.Value{
			"session_id": line.Get("sessionId"), "cwd": line.Get("cwd"), "model": message.Get("model"),
			"tool_use_id": block.Get("id"), "tool_input": block.Get("input"),
		} {
			if field != nil {
				payload = payload.With(key, field)
			}
		}
		// The payload is encoded and split again, because the line's bytes are about to be reused.
		r.session.Spawns = append(r.session.Spawns, history.Spawn{Call: block.Get("id").Text(), Time: r.now, Payload: payload.Value().Object()})
	}
}

// result ties a subagent to its call by the call's result. Older clients write no .meta.json that would.
func (r *reader) result(line rawjson.Object) {
	id := jsonfile.At(line, "toolUseResult", "agentId").Text()
	if id == "" {
		return
	}
	child := r.child(id)
	child.Started = jsonfile.At(line, "toolUseResult", "resolvedModel").Text()
	for block := range jsonfile.At(line, "message", "content").Elements() {
		child.Call = cmp.Or(child.Call, block.Object().Get("tool_use_id").Text())
	}
}

// progress reads a line in which a parent repeats one of its subagent's.
func (r *reader) progress(line rawjson.Object) {
	data := line.Get("data").Object()
	repeated := data.Get("message").Object()
	if data.Get("type").Text() != "agent_progress" || repeated.Get("type").Text() != "assistant" {
		return
	}
	call := line.Get("parentToolUseID").Text()
	child := r.child(cmp.Or(data.Get("agentId").Text(), call))
	child.Call = cmp.Or(child.Call, call)
	child.Partial = child.Partial || len(child.Requests) == 0
	if child.Partial {
		r.request(child, repeated)
	}
}

// total reads the client's own sum. Its start time stays the same through a resume and --fork-session, as the sum does.
// After /branch and /clear both start anew.
func (r *reader) total(line rawjson.Object) {
	start := line.Get("startTime")
	total := history.Total{Lineage: string(start), Start: time.UnixMilli(start.Int()), After: len(r.session.Main.Requests)}
	for _, m := range line.Get("modelUsage").Object() {
		count := func(key string) int64 { return usage.Count(m.Value.Object(), key) }
		written, forAnHour := count("cacheCreationInputTokens"), count("cacheCreationEphemeral1hInputTokens")
		total.Models = append(total.Models, catalog.Usage{
			Model: m.Key.Text(), Input: count("inputTokens"), Output: count("outputTokens"), CacheRead: count("cacheReadInputTokens"),
			CacheWrite5m: max(0, written-forAnHour), CacheWrite1h: forAnHour, Searches: count("webSearchRequests"),
		})
	}
	r.session.Totals = append(r.session.Totals, total)
}
