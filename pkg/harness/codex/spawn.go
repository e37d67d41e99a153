package codex

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/codex/transcript"
	"downshift/pkg/harness/internal/efforts"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/wire"
)

const inSettings hook.Chooser = "the client's settings"

// agentCall is the input of spawn_agent.
type agentCall struct {
	role, model, effort string
	// sealed is set in the second protocol, which names each task and encrypts its text.
	sealed bool
	// fork is set when the child starts with its parent's history.
	fork bool
}

func readSpawn(f *wire.Fields, e *hook.Event) {
	input := f.Object(e.Payload, "tool_input")
	call := agentCall{
		role:   cmp.Or(f.Text(input, "agent_type"), "default"),
		model:  f.Text(input, "model"),
		effort: f.Text(input, "reasoning_effort"),
		sealed: input.Get("task_name") != nil,
	}
	call.fork = input.Get("fork_context").True() || call.sealed && f.Text(input, "fork_turns") != "none"
	e.Spawn = &hook.Spawn{Description: f.Text(input, "task_name"), Sealed: call.sealed, Agent: hook.CustomAgent, Type: call.role}
	if !call.sealed {
		e.Spawn.Prompt = f.Text(input, "message")
	}
	if call.builtIn() {
		e.Spawn.Agent = call.role
	}
	records := e.Payload.Get("transcript_path").Text()
	parent, dirs := e.Model, []string{e.Dir, e.Project}
	e.Spawn.Placement = func() hook.Placement { return call.placement(parent, records, ReadSettings(dirs...)) }
	if e.Kind == hook.BeforeTool {
		e.Effort = efforts.Level(transcript.Last(records, "turn_context").Get("effort").Text())
		return
	}
	// After the tool the input is as the last hook left it, and the result is JSON in a string.
	value, _ := rawjson.Parse([]byte(e.Payload.Get("tool_response").Text()))
	result, settings := value.Object(), ReadSettings(dirs...)
	e.Spawn.Started.Child = transcript.ChildID(e.Session, result.Get("task_name").Text(), result.Get("agent_id").Text())
	e.Spawn.Started.Model, _ = call.chosen(parent, settings, call.findRole(settings))
}

func (c agentCall) builtIn() bool {
	return c.role == "default" || c.role == "explorer" || c.role == "worker"
}

// roleSettings is what a role's files set. It wins over the call.
type roleSettings struct {
	model, effort, provider string
	found, unreadable       bool
}

// findRole joins all definitions of the role. The user may redefine a built-in one too.
func (c agentCall) findRole(settings Settings) (role roleSettings) {
	read := func(path string, declared bool) {
		text, err := smallfile.Read(path, FileLimit)
		switch doc, _ := tomlfile.Parse(text); {
		case err != nil || doc == nil:
			role.unreadable = role.unreadable || declared || bytes.Contains(text, []byte(c.role))
		case declared || doc.Text("name") == c.role:
			role.found = true
			role.model = cmp.Or(doc.Text("model"), role.model)
			role.effort = cmp.Or(doc.Text("model_reasoning_effort"), role.effort)
			role.provider = cmp.Or(doc.Text("model_provider"), role.provider)
		}
	}
	for _, folder := range settings.folders {
		// With the separator, a folder that is a link is followed.
		_ = filepath.WalkDir(filepath.Join(folder, "agents")+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(path) == ".toml" {
				read(path, false)
			}
			return nil
		})
	}
	for _, l := range settings.Layers {
		role.found = role.found || l.Has("agents", c.role)
		if path := l.pathAt("agents", c.role, "config_file"); path != "" {
			read(path, true)
		}
	}
	return role
}

// chosen returns the model on which the child runs if left alone, and who picked it.
func (c agentCall) chosen(parent string, settings Settings, role roleSettings) (string, hook.Chooser) {
	switch byDefault := settings.text("agents", "default_subagent_model"); {
	case role.model != "":
		return role.model, hook.InAgentFile
	case role.unreadable || !role.found && !c.builtIn():
		return "", hook.Unseen
	case c.model != "":
		return c.model, hook.InCall
	case byDefault != "":
		return byDefault, inSettings
	}
	return parent, ""
}

func (c agentCall) placement(parent, records string, settings Settings) (p hook.Placement) {
	role := c.findRole(settings)
	p.Model, p.ChosenIn = c.chosen(parent, settings, role)
	p.Effort = efforts.Level(cmp.Or(role.effort, c.effort, settings.text("agents", "default_subagent_reasoning_effort")))
	if role.model != "" || role.provider != "" {
		p.Fixed = "the agent's file sets its model or provider, which no call can change"
		return p
	}
	var models []listedModel
	models, p.Fixed = accountModels(settings, transcript.Meta(records))
	var own listedModel
	if i := slices.IndexFunc(models, func(m listedModel) bool { return m.name == parent }); i >= 0 {
		own = models[i]
		models = slices.Insert(slices.Delete(models, i, i+1), 0, own) // so that a move up to the parent's tier takes this one
	}
	var history int64
	if c.fork {
		history = transcript.Last(records, "token_usage_record").Get("usage").Object().Get("total_tokens").Int()
	}
	for _, m := range models {
		if role.effort != "" { // the child gets it whatever we send, so a model without it fails the spawn
			m.levels = slices.DeleteFunc(m.levels, func(level string) bool { return level != role.effort })
		}
		// Only a model of the second protocol is known to read an encrypted task.
		speaks := m.protocol != "disabled" && (!c.sealed || m.protocol == "v2")
		// If a fork's history is in another form or too long for the model, the client spends a request on summarising it.
		inherits := !c.fork || own.name != "" && m.historyForm == own.historyForm && (m.window == 0 || history < m.window/5*4)
		if efforts := m.efforts(); m.offered && speaks && inherits && efforts != nil {
			p.Targets = append(p.Targets, hook.Target{Name: m.name, Efforts: efforts})
		}
	}
	return p
}
