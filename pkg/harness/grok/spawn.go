package grok

import (
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/wire"
)

// inSettings is a model that is set under [subagents.models], or in a role or a persona.
const inSettings hook.Chooser = "Grok's settings"

var builtIns = []string{"general-purpose", "explore", "plan"}

func readSpawn(f *wire.Fields, e *hook.Event) {
	input, root := f.Object(e.Payload, "toolInput"), cmp.Or(e.Payload.Get("workspaceRoot").Text(), e.Dir)
	agent, model := cmp.Or(f.Text(input, "subagent_type"), builtIns[0]), f.Text(input, "model")
	settings, builtIn := ReadSettings(root), slices.Contains(builtIns, agent)
	parent := settings.id(sessionModel(e.Session, e.Payload.Get("transcriptPath").Text()))
	e.Model = parent
	e.Spawn = &hook.Spawn{Description: f.Text(input, "description"), Prompt: f.Text(input, "prompt"), Agent: hook.CustomAgent, Type: agent}
	if builtIn {
		e.Spawn.Agent = agent
	}
	e.Spawn.Placement = func() hook.Placement {
		p := hook.Placement{Model: parent, Fixed: settings.fixed(), Targets: Targets()}
		if input.Get("resume_from").Text() != "" {
			p.Fixed = "a resumed agent keeps its model"
		}
		pinned, chosen := settings.chosen(agent)
		file, found := agentfile.Find([]string{
			paths.Under(root, ".grok", "agents"), paths.Under(root, ".claude", "agents"),
			paths.Under(Dir(), "agents"), paths.UnderHome(".claude", "agents"),
		}, agent)
		switch {
		case model != "":
			p.Model, p.ChosenIn = settings.id(model), hook.InCall
		case chosen:
			p.Model, p.ChosenIn = settings.id(pinned), inSettings
		case strings.EqualFold(file.Model, "inherit"):
			p.ChosenIn, p.Inherits = hook.InAgentFile, true
		case file.Model != "":
			p.Model, p.ChosenIn = settings.id(file.Model), hook.InAgentFile
		case !found && !builtIn:
			p.Model, p.ChosenIn = "", hook.Unseen
		}
		return p
	}
}
