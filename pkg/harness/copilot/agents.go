package copilot

import (
	"os"
	"path/filepath"

	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
)

const inSettings hook.Chooser = "the client's settings"

// A builtIn is one of the client's own agents.
type builtIn struct {
	// ownModel is set for one that prefers some of GitHub's models. Under a custom provider it inherits instead.
	ownModel bool
	effort   string
}

var builtIns = map[string]builtIn{
	"general-purpose": {},
	"code-review":     {},
	"security-review": {},
	"explore":         {ownModel: true, effort: "low"},
	"task":            {ownModel: true},
	"research":        {ownModel: true},
}

// chosenModel returns the model that is set for an agent, as far as it is known, and who has set it. The Chooser is
// empty for an agent that inherits.
func chosenModel(agent, dir string, customProvider bool) (string, hook.Chooser) {
	folders := configfile.ProjectFolders(dir)
	if model, set := modelInSettings(agent, folders); set {
		return model, inSettings
	}
	model, hasFile := modelInFile(agent, folders)
	own, isBuiltIn := builtIns[agent]
	switch {
	case model != "":
		return model, hook.InAgentFile
	case !hasFile && !isBuiltIn: // such as a plugin's or an organisation's
		return "", hook.Unseen
	case own.ownModel && (!customProvider || hasProviderList()):
		return "", hook.InHarness
	}
	return "", ""
}

// hasProviderList reports whether the user has providers.json, whose models a session can mix with GitHub's.
func hasProviderList() bool {
	_, err := os.Stat(paths.Under(Dir(), "providers.json"))
	return err == nil
}

// modelInSettings reads what /subagents has saved. A choice of effort or context is one for the present model too.
func modelInSettings(agent string, folders []string) (model string, set bool) {
	var files []string
	for _, folder := range folders {
		dir := filepath.Join(folder, ".github", "copilot")
		files = append(files, filepath.Join(dir, "settings.local.json"), filepath.Join(dir, "settings.json"))
	}
	for _, file := range append(files, paths.Under(Dir(), "settings.json"), paths.Under(Dir(), "config.json")) {
		if choices := jsonfile.At(commented.Read(file), "subagents", "agents", agent).Object(); len(choices) > 0 {
			return choices.Get("model").Text(), true
		}
	}
	return "", false
}

// modelInFile looks for an agent's definition. Of several it assumes one that sets a model.
func modelInFile(agent string, folders []string) (model string, found bool) {
	dirs := []string{paths.Under(Dir(), "agents")}
	for _, folder := range folders {
		dirs = append(dirs, filepath.Join(folder, ".github", "agents"), filepath.Join(folder, ".claude", "agents"))
	}
	for _, dir := range dirs {
		for _, name := range []string{agent, agent + ".agent"} { // a file may be NAME.md or NAME.agent.md
			file, ok := agentfile.Find([]string{dir}, name)
			if file.Model != "" {
				return file.Model, true
			}
			found = found || ok
		}
	}
	return "", found
}
