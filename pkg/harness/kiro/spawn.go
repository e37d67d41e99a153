package kiro

import (
	"cmp"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/memo"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/wire"
)

// inSettings is a model that is set in KiroCrew's config.json.
const inSettings hook.Chooser = "KiroCrew's settings"

func readSpawn(f *wire.Fields, e *hook.Event) {
	input, settings := f.Object(e.Payload, "tool_input"), ReadSettings()
	tasks := textsUnder(input, "task", "tasks")
	agents := textsUnder(input, "agent", "agents", "crew")
	model, prompt := f.Text(input, "model"), strings.Join(tasks, "\n")
	// The client gives a call no id, so its task stands in. The retry then falls on the same side of the control group.
	e.Call = memo.Digest(prompt)
	e.Model = settings.Model()
	e.Reviewed = true // a move costs the parent a turn, and the log marks it "rechecked"
	e.Spawn = &hook.Spawn{Prompt: prompt, Agent: "general-purpose"}
	if agents != nil {
		e.Spawn.Agent, e.Spawn.Type = hook.CustomAgent, strings.Join(agents, " ")
	}
	retry, parent := retryOf(*e), e.Model
	isRetry := retry.isRetry(model)
	e.Claimed = func(binary string) bool { return isRetry && binary == tools.Route.Binary() }
	e.Spawn.Placement = func() hook.Placement {
		p := hook.Placement{Model: parent, Targets: named.Targets("kiro", e.Dir)}
		switch pinned := settings.SubagentModel(); {
		case model != "":
			p.Model, p.ChosenIn = namedModel(model), hook.InCall
		case agents != nil:
			p.Model, p.ChosenIn = "", hook.Unseen
		case input.Get("light").True() && settings.get("subagent_light_tier").True():
			p.Model, p.ChosenIn = settings.model("role_models", "subagent_light"), inSettings
		case pinned != "":
			p.Model, p.ChosenIn = pinned, inSettings
		}
		backend := cmp.Or(input.Get("backend").Text(),
			settings.get("role_backends", "subagent").Text(), settings.get("acp_backend").Text())
		switch {
		case len(tasks) > 1:
			p.Fixed = "the call starts several subagents, and takes one model for all"
		case !slices.Contains([]string{"", "kas", "kiro"}, backend):
			p.Fixed = "the subagent runs in another client, whose models are unknown"
		default:
			p.Fixed = cmp.Or(named.Missing("kiro", p.Targets), retry.obstacle())
		}
		return p
	}
}

// textsUnder returns the strings under keys that each take one or a list.
func textsUnder(input rawjson.Object, keys ...string) (texts []string) {
	for _, key := range keys {
		value := input.Get(key)
		for _, v := range append(slices.Collect(value.Elements()), value) {
			if text := v.Text(); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
