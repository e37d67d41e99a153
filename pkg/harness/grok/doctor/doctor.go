// Package doctor has ds-doctor's checks for Grok.
package doctor

import (
	"fmt"
	"path/filepath"
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/grok"
	"downshift/pkg/harness/grok/setup"
	"downshift/pkg/hook"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings.
func (Client) Check(x *checkup.Exam) {
	x.CheckClient(checkup.Client{Title: "Grok", Setup: setup.Client{}, Trial: trialOf, More: checkSettings})
}

func trialOf(tool tools.Tool, scratch string) checkup.Trial {
	const event = `{"hookEventName":"pre_tool_use","sessionId":"doctor","cwd":%s,"toolName":%q,"toolInput":{%q:%q}}`
	call := func(name, key, value, want string) checkup.Trial {
		return checkup.Trial{
			Events: []string{fmt.Sprintf(event, rawjson.String(scratch), name, key, value)},
			Want:   want,
			Files: map[string]string{
				".grok/config.toml":                          "[features]\nsubagent_model_inheritance = false\n",
				".grok/models_cache.json":                    `{"models":{"grok-code-fast-1":{}}}`,
				".grok/sessions/project/doctor/summary.json": `{"current_model_id":"grok-4.6"}`,
			},
		}
	}
	switch tool {
	case tools.Route:
		return call("spawn_subagent", "prompt", checkup.Lookup, `"model":"grok-code-fast-1"`)
	case tools.Guard:
		return call("run_terminal_command", "command", checkup.ForcedPush, checkup.GuardDenial)
	}
	return checkup.Trial{}
}

func checkSettings(x *checkup.Exam, project string, programs tools.Programs) {
	x.Unconfirmed()
	if project != "" {
		x.Pass("a project's hooks run only after /hooks-trust in Grok, which is not checked here")
	}
	if programs[tools.Route] == "" {
		return
	}
	cheaper := func(t hook.Target) bool {
		return slices.ContainsFunc([]string{t.Model, t.Name}, func(model string) bool {
			return checkup.UserTier(model) == catalog.Small || checkup.UserTier(model) == catalog.Mid
		})
	}
	switch settings := grok.ReadSettings(x.Dir); {
	case settings.Unreadable != "":
		x.Warn("Fix "+settings.Unreadable, "%s cannot be read, so ds-route moves no subagent", settings.Unreadable)
	case !settings.TakesModels():
		x.Warn("Set subagent_model_inheritance = false under [features] in "+filepath.Join(grok.Dir(), "config.toml")+
			", and unset GROK_SUBAGENT_MODEL_INHERITANCE", "Grok may reject a subagent that names a model, so ds-route moves none")
	case !slices.ContainsFunc(grok.Targets(), cheaper):
		x.Warn(`If "grok models" lists a cheaper one, give it a tier under "models" in Downshift's config.json`,
			"no model of your account is known to be cheaper, so ds-route moves no subagent")
	}
}
