package gemini

import (
	"path/filepath"

	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/hook"
	"downshift/pkg/smallfile"
)

const inSettings hook.Chooser = "the client's settings"

// AgentFiles returns the start of every agent's file, with its front matter.
func AgentFiles(project string) (heads []string) {
	dirs := append(ExtensionPaths("agents"), filepath.Join(Dir(), "agents"), filepath.Join(project, ".gemini", "agents"))
	for _, dir := range dirs {
		for _, file := range FilesIn(dir, ".md") {
			head, _ := smallfile.Head(file, agentfile.HeadLimit)
			heads = append(heads, string(head))
		}
	}
	return heads
}

// chooserOf returns what the log calls an agent, and who has picked its model.
func chooserOf(name, project string, settings Settings) (agent string, in hook.Chooser) {
	agent, in = hook.CustomAgent, hook.Unseen
	switch name {
	case "generalist":
		agent, in = name, ""
	case "codebase_investigator", "cli_help", "browser_agent":
		agent, in = name, hook.InHarness
	}
	// Which file of several wins depends on trust and on what is enabled, so we assume one that sets a model.
	for _, head := range AgentFiles(project) {
		if a, ok := agentfile.Parse(head); ok && a.Name == name {
			agent, in = hook.CustomAgent, ""
			if a.Model != "" {
				return agent, hook.InAgentFile
			}
		}
	}
	for _, l := range settings {
		chosen := l.Get("agents", "overrides", name, "modelConfig") != nil
		for _, key := range []string{"overrides", "customOverrides"} {
			for override := range l.Get("modelConfigs", key).Elements() {
				match := override.Object().Get("match").Object()
				chosen = chosen || match.Get("overrideScope").Text() == name || match.Get("model").Text() == name+"-config"
			}
		}
		if chosen {
			return agent, inSettings
		}
	}
	return agent, in
}
