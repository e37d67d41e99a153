package cursor

import (
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// generalAgent is the one built-in agent that inherits. The client picks a model for the others.
const generalAgent = "generalPurpose"

var builtIns = []string{generalAgent, "explore", "shell", "bash", "browser"}

func readSpawn(f *wire.Fields, e hook.Event, root string) *hook.Spawn {
	input := f.Object(e.Payload, "tool_input")
	agent, model := cmp.Or(f.Text(input, "subagent_type"), generalAgent), f.Text(input, "model")
	spawn := &hook.Spawn{Description: f.Text(input, "description"), Prompt: f.Text(input, "prompt"), Agent: hook.CustomAgent, Type: agent}
	if i := slices.IndexFunc(builtIns, func(name string) bool { return agentfile.SameName(name, agent) }); i >= 0 {
		spawn.Agent = builtIns[i]
	}
	spawn.Placement = func() hook.Placement {
		// The names that a spawn takes come from the server and depend on the account. Any other fails the spawn.
		p := hook.Placement{Model: e.Model, Targets: named.Targets("cursor", root)}
		p.Fixed = cmp.Or(whyFixed(input), named.Missing("cursor", p.Targets))
		switch file, found := agentfile.Find(agentDirs(root), agent); {
		case strings.EqualFold(model, "inherit"):
			p.ChosenIn = hook.InCall
		case model != "":
			p.Model, p.ChosenIn = model, hook.InCall
		case strings.EqualFold(file.Model, "inherit"):
			p.ChosenIn, p.Inherits = hook.InAgentFile, true
		case file.Model != "":
			p.Model, p.ChosenIn = file.Model, hook.InAgentFile
		case found || spawn.Agent == generalAgent:
			return p // it inherits
		case spawn.Agent == hook.CustomAgent:
			p.Model, p.ChosenIn = "", hook.Unseen
		default:
			p.Model, p.ChosenIn = "", hook.InHarness
		}
		return p
	}
	return spawn
}

func whyFixed(input rawjson.Object) string {
	switch {
	case input.Get("resume").Text() != "":
		return "a resumed agent keeps its model"
	case input.Get("environment").Text() == "cloud":
		return "the agent runs remotely, where its models are unknown"
	}
	return ""
}

// agentDirs lists where the client looks for agents, in its order of precedence.
func agentDirs(root string) (dirs []string) {
	for _, base := range []string{root, paths.UnderHome()} {
		for _, client := range []string{".cursor", ".claude", ".codex"} {
			dirs = append(dirs, paths.Under(base, client, "agents"))
		}
	}
	return dirs
}
