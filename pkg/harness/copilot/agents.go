package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/internal/efforts"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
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

// agentPlacement returns the model and the effort that are set for an agent, as far as they are known, and who has set them.
// Whoever has chosen only an effort has chosen it for the parent's model.
func agentPlacement(agent, dir, parent string, customProvider bool) hook.Placement {
	folders := configfile.ProjectFolders(dir)
	saved := savedChoices(agent, folders)
	file, hasFile := findAgentFile(agent, folders)
	own, isBuiltIn := builtIns[agent]
	p := hook.Placement{Model: parent, Effort: efforts.Level(cmp.Or(saved.Get("effortLevel").Text(), file.Effort, own.effort))}
	switch model := saved.Get("model").Text(); {
	case model != "":
		p.Model, p.ChosenIn = model, inSettings
	case file.Model != "":
		p.Model, p.ChosenIn = file.Model, hook.InAgentFile
	case !hasFile && !isBuiltIn: // such as a plugin's or an organisation's
		p.Model, p.ChosenIn = "", hook.Unseen
	case own.ownModel && (!customProvider || hasProviderList()):
		p.Model, p.ChosenIn = "", hook.InHarness
	case len(saved) > 0:
		p.ChosenIn = inSettings
	case file.Effort != "":
		p.ChosenIn = hook.InAgentFile
	}
	if p.Model == "inherit" {
		p.Model, p.Inherits = parent, p.ChosenIn == hook.InAgentFile && len(saved) == 0
	}
	return p
}

// hasProviderList reports whether the user has providers.json, whose models a session can mix with GitHub's.
func hasProviderList() bool {
	_, err := os.Stat(paths.Under(Dir(), "providers.json"))
	return err == nil
}

// savedChoices returns what /subagents has saved for an agent: a model, an effort or a size of context.
func savedChoices(agent string, folders []string) rawjson.Object {
	var files []string
	for _, folder := range folders {
		dir := filepath.Join(folder, ".github", "copilot")
		files = append(files, filepath.Join(dir, "settings.local.json"), filepath.Join(dir, "settings.json"))
	}
	for _, file := range append(files, paths.Under(Dir(), "settings.json"), paths.Under(Dir(), "config.json")) {
		if choices := jsonfile.At(commented.Read(file), "subagents", "agents", agent).Object(); len(choices) > 0 {
			return choices
		}
	}
	return nil
}

// findAgentFile looks for an agent's definition, NAME.md or NAME.agent.md. Of several it assumes one that makes a choice.
func findAgentFile(agent string, folders []string) (_ agentfile.Agent, found bool) {
	dirs := []string{paths.Under(Dir(), "agents")}
	for _, folder := range folders {
		dirs = append(dirs, filepath.Join(folder, ".github", "agents"), filepath.Join(folder, ".claude", "agents"))
	}
	// The parser knows neither this client's key for the effort, nor a list of models that starts at the margin.
	respell := strings.NewReplacer("\nreasoning-effort:", "\neffort:", "\n- ", "\n ")
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			base, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
			head, _ := smallfile.Head(filepath.Join(dir, entry.Name()), agentfile.HeadLimit)
			file, ok := agentfile.Parse(respell.Replace(string(head)))
			if !isMarkdown || !ok || !agentfile.SameName(cmp.Or(file.Name, strings.TrimSuffix(base, ".agent")), agent) {
				continue
			}
			if file.Model != "" || file.Effort != "" {
				return file, true
			}
			found = true
		}
	}
	return agentfile.Agent{}, found
}
