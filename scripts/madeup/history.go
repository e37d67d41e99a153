package main

import (
	"fmt"
	"strings"
	"time"
)

// tasks has the one task that each session gives to a subagent.
var tasks = []string{
	"Find where the retry limit is defined and list the files that use it.",
	"Add pagination to the orders list endpoint and write tests for it.",
	"Design the architecture for offline sync between devices, and weigh the trade-offs.",
}

// A call is the use of a tool. Its input is JSON, and the size of its result is in tokens.
type call struct {
	tool, input string
	result      int
}

var (
	readFile   = call{"Read", `{"file_path":"orders.go"}`, 1800}
	runCommand = call{"Bash", `{"command":"git diff"}`, 1100}
)

// A conversation is the transcript of one agent, as it is being written.
type conversation struct {
	files         files
	session, path string
	clock         time.Time
	requests      int
	cached, fresh int // the tokens of the next request that are in the cache, and that are not
}

// history returns a session for each task, on the days before now.
func history(now time.Time) files {
	written := files{}
	for i, task := range tasks {
		session := fmt.Sprint("session-", i)
		path := ".claude/projects/shop/" + session
		start := now.Truncate(24*time.Hour).AddDate(0, 0, i-len(tasks)).Add(9 * time.Hour)
		agent := conversation{files: written, session: session, path: path + ".jsonl", clock: start, fresh: 22_000}
		agent.prompt(strings.Repeat("Make the orders page faster. ", 20))
		agent.work(10)

		id := agent.request(call{"Agent", fmt.Sprintf(`{"subagent_type":"general-purpose","prompt":%q}`, task), 400})
		written.add(path+"/subagents/agent-a.meta.json", fmt.Appendf(nil, `{"toolUseId":%q}`, id))
		subagent := conversation{files: written, session: session, path: path + "/subagents/agent-a.jsonl", clock: agent.clock, fresh: 12_000}
		subagent.prompt(task)
		for range 5 {
			subagent.request(readFile)
		}

		agent.takeBreak()
		agent.work(10)
	}
	return written
}

// line writes a line of the kind "user" or "assistant". The format and its arguments give the members of its message.
func (c *conversation) line(kind, format string, args ...any) {
	const line = `{"type":%q,"sessionId":%q,"cwd":"/made-up/shop","timestamp":%q,"message":{%s}}` + "\n"
	c.files.add(c.path, fmt.Appendf(nil, line, kind, c.session, c.clock.Format(time.RFC3339), fmt.Sprintf(format, args...)))
}

func (c *conversation) prompt(text string) {
	c.line("user", `"content":%q`, text)
}

func (c *conversation) work(rounds int) {
	for range rounds {
		c.request(readFile)
		c.request(runCommand)
	}
}

// takeBreak outlasts the cache, so the next request writes all of the conversation again.
func (c *conversation) takeBreak() {
	c.clock = c.clock.Add(20 * time.Minute)
	c.cached, c.fresh = 0, c.cached+c.fresh
}

// request writes a response that makes the call, and then the call's result. It returns the call's id.
func (c *conversation) request(made call) (id string) {
	const output, bytesPerToken = 600, 4
	c.requests++
	c.clock = c.clock.Add(30 * time.Second)
	id = fmt.Sprintf("%s#%d", c.path, c.requests)
	usage := fmt.Sprintf(`{"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":%d}`, c.cached, c.fresh, output)
	use := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, made.tool, made.input)
	c.line("assistant", `"id":%q,"model":%q,"usage":%s,"content":[%s]`, "message "+id, opus, usage, use)
	text := strings.Repeat("x", made.result*bytesPerToken)
	c.line("user", `"content":[{"type":"tool_result","tool_use_id":%q,"content":%q}]`, id, text)
	c.cached, c.fresh = c.cached+c.fresh, output+made.result
	return id
}
