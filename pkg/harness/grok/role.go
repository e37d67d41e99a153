package grok

import (
	"slices"
	"strings"

	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/paths"
)

// RoleMark starts the description of the explore role that ds-setup writes, and each key=value that it wrote
// follows. A comment could not say this, as Grok drops them all whenever it saves a setting.
const RoleMark = "Read-only explorer, set by ds-setup:"

// Written returns the key=value words in the description of a role of ours, and none for any other.
func Written(description string) []string {
	if words, ours := strings.CutPrefix(description, RoleMark); ours {
		return strings.Fields(words)
	}
	return nil
}

// usersEffort reports whether a role has an effort that ds-setup did not write.
func (s Settings) usersEffort(role string) bool {
	effort := s.values[role+".reasoning_effort"]
	return effort != "" && !slices.Contains(Written(s.values[role+".description"]), "reasoning_effort="+effort)
}

// Explore is what the user's settings leave open for the explore agent.
type Explore struct {
	// Role is false when a role in config.toml would hide or outrank something that is set in another place.
	Role bool
	// Model is false when the user restricts or chooses the models of subagents.
	Model bool
	// Default is the model on which sessions start, if the settings name one.
	Default string
}

// ReadExplore returns what may be set for the explore agent at user scope.
func ReadExplore() Explore {
	s, user := ReadSettings(""), Dir()
	_, defined := agentfile.Find([]string{paths.Under(user, "agents"), paths.UnderHome(".claude", "agents")}, "explore")
	taken := defined || s.personaChooses() || len(s.read(paths.Under(user, "roles", "explore.toml"))) > 0
	// Our role replaces Grok's own as a whole, so we write it only if Grok's has no key that ours would lose.
	for key := range s.read(paths.Under(user, "bundled", "roles", "explore.toml")) {
		taken = taken || key != "description" && key != "default_capability_mode" && key != "reasoning_effort"
	}
	for _, dir := range []string{SystemDir, user} {
		for _, name := range []string{"managed_config.toml", "requirements.toml"} {
			for key := range s.read(paths.Under(dir, name)) {
				taken = taken || strings.HasPrefix(key, "subagents.")
			}
		}
	}
	return Explore{
		Role:    !taken && (s.Unreadable == "" || s.Unreadable == paths.Under(user, "config.toml")),
		Model:   !s.filtered() && s.values["features.subagent_model_inheritance"] != "true",
		Default: s.id(s.values["models.default"]),
	}
}
