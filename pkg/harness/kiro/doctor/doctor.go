// Package doctor has ds-doctor's checks for KiroCrew.
package doctor

import (
	"fmt"
	"path/filepath"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/named"
	"downshift/pkg/harness/kiro"
	"downshift/pkg/harness/kiro/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(x *checkup.Exam) {
	x.CheckClient(checkup.Client{Title: "KiroCrew", Setup: setup.Client{}, Trial: trialOf, More: checkSettings})
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const event = `{"hook_event_name":"preToolUse","session_id":"doctor","cwd":%s,"tool_name":%q,"tool_input":{%q:%q}}`
	call := func(name, key, value, want string) checkup.Trial {
		return checkup.Trial{
			Events:   []string{fmt.Sprintf(event, rawjson.String(scratch), name, key, value)},
			Want:     want,
			OnStderr: true,
			Files: map[string]string{
				".kiro/crew/config.json": `{"agent":{"model":"claude-opus-5"}}`,
				".downshift/config.json": `{"kiro":{"models":{"small":"sample"}}}`,
			},
		}
	}
	switch tool {
	case tools.Route:
		return call(kiro.SpawnTool, "task", checkup.Lookup, `"model": "sample"`)
	case tools.Guard:
		return call("execute_bash", "command", checkup.ForcedPush, checkup.GuardDenial)
	}
	return checkup.Trial{}
}

func checkSettings(x *checkup.Exam, _ string, programs tools.Programs) {
	x.Unconfirmed()
	for _, tool := range tools.All() {
		if program := programs[tool]; program != "" && setup.Rejects(program) {
			x.Fail("Move the binaries to a folder on PATH that has only letters, digits and /_.- in its path. "+
				"Then run: ds-setup --harness kirocrew",
				"KiroCrew skips the hook %s, because of a character in its path", program)
		}
	}
	settings := kiro.ReadSettings()
	if settings.Overlaid() {
		x.Fail("Move kiro_hooks from "+filepath.Join(kiro.Dir(), "config.local.json")+" into config.json beside it",
			"the hooks in config.local.json replace ours")
	}
	if programs[tools.Route] == "" {
		return
	}
	if settings.SubagentModel() == "" && len(named.Targets("kiro", x.Dir)) == 0 {
		x.Warn(setup.HowToNameAModel(), "you have named no model for KiroCrew, so ds-route moves no subagent")
	}
	switch model := settings.Model(); {
	case settings.SubagentModel() != "":
		x.Pass("agent.role_models.subagent chooses the model of every subagent, and ds-route respects it")
	case model == "":
		x.Warn("Name a model with: kirocrew config set agent.model MODEL",
			"agent.model is auto, so a subagent's model is unknown and ds-route moves none")
	case checkup.UserTier(model) == catalog.NoTier:
		x.Warn(`Give it a tier under "models" in Downshift's config.json`, "%s has no known tier, so ds-route moves no subagent", model)
	}
}
