package claude

import (
	"encoding/json"
	"fmt"

	"downshift/scripts/e2e/world"
)

// A Turn is the model's answer to one request.
type Turn func(*Request) []Block

func calls(blocks ...Block) Turn { return func(*Request) []Block { return blocks } }

// A Script has the turns of the main agent, and of each subagent under a text that its prompt contains.
// When a lane's turns are spent the model says that it is done.
type Script map[string][]Turn

func toolUse(name string, input any) Block {
	return Block{Type: "tool_use", Name: name, Input: json.RawMessage(world.JSON(input))}
}

// Bash is a call of the shell tool.
func Bash(command string) Block { return toolUse("Bash", bashCall{command}) }

// Commands is a script in which the main agent makes one call in each turn.
func Commands(blocks ...Block) Script {
	s := Script{}
	for _, b := range blocks {
		s[mainLane] = append(s[mainLane], calls(b))
	}
	return s
}

type bashCall struct {
	Command string `json:"command"`
}

// AgentCall is the input of the Agent tool.
type AgentCall struct {
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
	Type        string `json:"subagent_type,omitempty"`
	Model       string `json:"model,omitempty"`
	Isolation   string `json:"isolation,omitempty"`
	Background  bool   `json:"run_in_background"`
}

func (c AgentCall) block() Block { return toolUse("Agent", c) }

// Spawns is a script in which the first message starts all the agents, and each runs one tool.
func Spawns(agents ...AgentCall) Script {
	s := Script{}
	var blocks []Block
	for _, a := range agents {
		blocks = append(blocks, a.block())
		s[a.Prompt] = []Turn{calls(toolUse("Bash", bashCall{Command: "pwd"}))}
	}
	s[mainLane] = []Turn{calls(blocks...)}
	return s
}

// Work is a script with a spawn, a command that is wrapped and one whose result is filtered.
func Work() Script {
	return Script{
		mainLane: {
			calls(Bash("go test -v fail")),
			calls(Bash("go test -v -run 'A' long-pass")),
			calls(AgentCall{Prompt: world.Lookup}.block()),
		},
		world.Lookup: nil,
	}
}

// Permissions returns settings that have the rules in one list: "allow", "ask" or "deny".
func Permissions(list string, rules ...string) string {
	return fmt.Sprintf(`{"permissions": {%q: %s}}`, list, world.JSON(rules))
}
