package kiro

import (
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// Settings is the "agent" section of config.local.json and of config.json, in their order of precedence.
type Settings [2]rawjson.Object

// ReadSettings returns the user's settings. A file that cannot be read has none.
func ReadSettings() (s Settings) {
	for i, name := range []string{"config.local.json", "config.json"} {
		s[i] = jsonfile.Read(paths.Under(Dir(), name)).Get("agent").Object()
	}
	return s
}

func (s Settings) get(keys ...string) rawjson.Value {
	for _, section := range s {
		for _, key := range keys[:len(keys)-1] {
			section = section.Get(key).Object()
		}
		if value := section.Get(keys[len(keys)-1]); value != nil {
			return value
		}
	}
	return nil
}

func (s Settings) model(keys ...string) string { return namedModel(s.get(keys...).Text()) }

// namedModel returns "" for "auto", under which the provider picks.
func namedModel(name string) string {
	if strings.EqualFold(name, "auto") {
		return ""
	}
	return name
}

// Model returns the default model, or "". A subagent runs on it, and not on the one picked in its parent's chat.
func (s Settings) Model() string { return s.model("model") }

// SubagentModel returns the model that is pinned for subagents, or "".
func (s Settings) SubagentModel() string { return s.model("role_models", "subagent") }

// Overlaid reports whether config.local.json has hooks that replace those of config.json.
func (s Settings) Overlaid() bool {
	hooks := s[0].Get("kiro_hooks")
	return hooks.IsArray() || hooks.Object().Get("preToolUse") != nil
}
