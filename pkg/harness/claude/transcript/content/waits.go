package content

import (
	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/history"
	"downshift/pkg/rawjson"
)

// Wait is what an agent waits for after a response with tool calls.
type Wait int

// A transcript does not show a permission prompt, so that counts as waiting for the tool.
const (
	ForTool Wait = iota + 1
	ForAnswer
)

// Waits returns a source for [WaitsOf]. It is quicker than [Source], and its texts have only Tool and Next.
func Waits(home string) history.Source {
	note := func(agent *history.Agent, kind string, block rawjson.Object) {
		if kind == "tool_use" {
			agent.Texts = append(agent.Texts, history.Text{Tool: block.Get("name").Text(), Next: len(agent.Requests)})
		}
	}
	return transcript.Source{Home: home, Watch: func() func(*history.Agent, string, rawjson.Object) { return note }}
}

// WaitsOf returns what followed each of an agent's requests that called a tool, by the request's index.
func WaitsOf(agent *history.Agent) map[int]Wait {
	waits := map[int]Wait{}
	for _, t := range agent.Texts {
		wait := ForTool
		if t.Tool == "AskUserQuestion" || t.Tool == "ExitPlanMode" {
			wait = ForAnswer
		}
		waits[t.Next-1] = max(wait, waits[t.Next-1])
	}
	return waits
}
