package claude

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// builtIn is an agent that needs no file.
type builtIn struct {
	name       string
	model      string // empty when it inherits
	ignoresEnv bool   // CLAUDE_CODE_SUBAGENT_MODEL alone does not move it
}

var builtIns = []builtIn{
	{name: "general-purpose"},
	{name: "claude"},
	{name: "fork"},
	{name: "workflow-subagent"},
	{name: "Explore", ignoresEnv: true},
	{name: "Plan", ignoresEnv: true},
	{name: "statusline-setup", model: "sonnet"},
	{name: "claude-code-guide", model: "haiku"},
}

// BuiltInInherits reports whether an agent comes with the client and runs on its parent's model.
func BuiltInInherits(name string) bool {
	return slices.ContainsFunc(builtIns, func(b builtIn) bool { return b.name == name && b.model == "" })
}

// Spawn is a call of the Agent tool that did not come as an event: one that a person describes.
type Spawn struct {
	Dir, Parent, ParentEffort         string
	Description, Prompt, Agent, Model string
}

// Event returns the event that the client would send for the call.
func (s Spawn) Event() hook.Event {
	text := rawjson.String
	input := rawjson.Object{}.With("description", text(s.Description)).With("prompt", text(s.Prompt)).
		With("subagent_type", text(s.Agent)).With("model", text(s.Model))
	payload := rawjson.Object{}.With("hook_event_name", text("PreToolUse")).With("cwd", text(s.Dir)).
		With("model", text(s.Parent)).With("effort", rawjson.Object{}.With("level", text(s.ParentEffort)).Value()).
		With("tool_name", text("Agent")).With("tool_input", input.Value())
	e, _ := Client{}.Decode(payload) // every field has its right type
	return e
}

// agentCall is the input of the Agent tool.
type agentCall struct {
	agent, model, effort string
	remote, teammate     bool
	builtIn              builtIn
}

func readSpawn(f *wire.Fields, e hook.Event) *hook.Spawn {
	input, mod := f.Object(e.Payload, "tool_input"), e.Payload.Get(wire.ModKey).Object()
	call := agentCall{
		agent:    cmp.Or(f.Text(input, "subagent_type"), "general-purpose"),
		model:    f.Text(input, "model"),
		effort:   f.Text(input, "effort"),
		remote:   input.Get("isolation").Text() == "remote",
		teammate: input.Get("team_name").Text() != "" || mod.Get("teammate").True(),
	}
	for _, b := range builtIns {
		if agentfile.SameName(b.name, call.agent) {
			call.builtIn = b
		}
	}
	spawn := &hook.Spawn{
		Description: f.Text(input, "description"),
		Prompt:      f.Text(input, "prompt"),
		Agent:       cmp.Or(call.builtIn.name, hook.CustomAgent),
		Type:        call.agent,
		Watchable:   mod.Get("watches").True(),
		Failures:    jsonfile.Strings(mod.Get("failures")),
		Placement:   func() hook.Placement { return call.placement(e) },
	}
	response := e.Payload.Get("tool_response").Object()
	spawn.Started.Child, spawn.Started.Model = response.Get("agentId").Text(), response.Get("resolvedModel").Text()
	return spawn
}

func (c agentCall) placement(e hook.Event) hook.Placement {
	mod := e.Payload.Get(wire.ModKey).Object()
	settings, _ := SettingsFor(e)
	lists := []rawjson.Value{mod.Get("rules")}
	for _, layer := range settings {
		lists = append(lists, layer.Rules("deny"), layer.Rules("ask"))
	}
	rules := spawnRules(lists)
	file, found := findAgent(c.agent, e.Dir)
	// Only a mod says where an agent is defined. One from --agents or an SDK has no file, and replaces any of its name.
	source := mod.Get("agent_source").Text()
	if source != "" && source != "built-in" {
		c.builtIn = builtIn{}
	}
	if source == "flagSettings" {
		file, found = agentfile.Agent{}, false
	}

	p := hook.Placement{Fixed: c.fixed(rules), Targets: usableTargets(settings, rules)}
	p.Effort, _ = catalog.ParseEffort(cmp.Or(c.effort, file.Effort))
	p.Model, p.ChosenIn = c.chosenModel(e.Model, file, found)
	p.Inherits = p.ChosenIn == hook.InAgentFile && strings.EqualFold(file.Model, "inherit")
	if p.ChosenIn == hook.Unseen {
		// The client shows no definition, but names the model once the child has started, before its first request.
		p.Model = mod.Get("resolved_model").Text()
		p.Started = p.Model != ""
		p.Deferrable = !p.Started && mod.Get("watches").True()
		p.Inherits = p.Started && catalog.Canonical(p.Model) == catalog.Canonical(e.Model) && modelFromEnv() == ""
	}
	for _, alias := range modelAliases {
		if catalog.Canonical(p.Model) == alias.name && catalog.Family(os.Getenv(alias.remap)) != "" {
			p.Model = os.Getenv(alias.remap)
		}
	}
	return p
}

// chosenModel returns the model on which the child runs if left alone, and who picked it. The cases are in the
// client's order of precedence.
func (c agentCall) chosenModel(parent string, file agentfile.Agent, hasFile bool) (string, hook.Chooser) {
	switch env := modelFromEnv(); {
	case c.builtIn.name == "fork":
		return parent, ""
	case envOn("CLAUDE_CODE_SUBAGENT_MODEL_FORCE"):
		return cmp.Or(env, parent), hook.InEnvironment
	case c.model != "":
		return c.model, hook.InCall
	case strings.EqualFold(file.Model, "inherit"):
		return parent, hook.InAgentFile
	case file.Model != "":
		return file.Model, hook.InAgentFile
	case !hasFile && c.builtIn.name == "":
		return "", hook.Unseen
	case !hasFile && c.builtIn.model != "":
		return c.builtIn.model, hook.InHarness
	case env != "" && !hasFile && c.builtIn.ignoresEnv:
		return parent, hook.InEnvironment
	case env != "":
		return env, hook.InEnvironment
	case c.builtIn.name == "Explore" && !hasFile && catalog.Family(parent) == "fable":
		return "opus", ""
	}
	return parent, ""
}

// fixed says why the call's model must not be changed, or is "".
func (c agentCall) fixed(rules []spawnRule) string {
	switch {
	case c.builtIn.name == "fork":
		return "a fork always runs on its parent's model"
	case envOn("CLAUDE_CODE_SUBAGENT_MODEL_FORCE"):
		return "CLAUDE_CODE_SUBAGENT_MODEL_FORCE overrides any model that a hook sets"
	case c.remote:
		return "the agent runs remotely, where its models are unknown"
	case c.teammate:
		return "a teammate keeps its model for later tasks that no hook sees"
	case slices.ContainsFunc(rules, func(r spawnRule) bool { return r.field == "effort" || r.matchesModel(c.model) }):
		return "a deny or ask rule depends on this call's model or effort"
	}
	return ""
}

func modelFromEnv() string {
	if model := os.Getenv("CLAUDE_CODE_SUBAGENT_MODEL"); !strings.EqualFold(model, "inherit") {
		return model
	}
	return ""
}

func envOn(name string) bool { return wire.Truthy(os.Getenv(name)) }
