package grok

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/wire"
)

// SystemDir is where an organisation puts its settings.
const SystemDir = "/etc/grok"

// Settings is Grok's TOML files, merged.
type Settings struct {
	values map[string]string // by dotted key
	// Unreadable is a file that is there but cannot be read.
	Unreadable string
}

// ReadSettings returns the user's and the organisation's settings, with the subagents of a project if one is named.
func ReadSettings(project string) Settings {
	s := Settings{values: map[string]string{}}
	user, local := Dir(), paths.Under(project, ".grok")
	for _, dir := range []string{user, local} {
		for _, kind := range []string{"roles", "personas"} {
			entries, _ := os.ReadDir(paths.Under(dir, kind))
			for _, entry := range entries {
				if name, ok := strings.CutSuffix(entry.Name(), ".toml"); ok {
					for key, value := range s.read(paths.Under(dir, kind, entry.Name())) {
						s.values["subagents."+kind+"."+name+"."+key] = value
					}
				}
			}
		}
	}
	for _, path := range []string{
		paths.Under(SystemDir, "managed_config.toml"),
		paths.Under(user, "managed_config.toml"),
		paths.Under(user, "config.toml"),
		paths.Under(user, "requirements.toml"),
		paths.Under(SystemDir, "requirements.toml"),
	} {
		maps.Copy(s.values, s.read(path))
	}
	for key, value := range s.read(paths.Under(local, "config.toml")) {
		if strings.HasPrefix(key, "subagents.") {
			s.values[key] = value
		}
	}
	return s
}

// read returns a file's values by their dotted keys, and notes a file that cannot be read.
func (s *Settings) read(path string) map[string]string {
	doc, err := tomlfile.Read(path, 1<<20)
	if err != nil && !smallfile.Missing(err) {
		s.Unreadable = cmp.Or(s.Unreadable, path)
	}
	return doc.Flatten()
}

func (s Settings) enabled(variable, key string, unset bool) bool {
	if value := cmp.Or(os.Getenv(variable), s.values[key]); value != "" {
		return wire.Truthy(value)
	}
	return unset
}

// TakesModels reports whether a spawn is sure to be allowed a model. Under subagent_model_inheritance one that names
// a model fails, and xAI can turn that on remotely unless the user has turned it off.
func (s Settings) TakesModels() bool {
	const key = "features.subagent_model_inheritance"
	return s.values[key] != "true" && !s.enabled("GROK_SUBAGENT_MODEL_INHERITANCE", key, true)
}

// chosen returns the model that is set for a type of agent. No event says which persona applies, so one that sets a
// model or an effort counts for every type.
func (s Settings) chosen(agent string) (model string, ok bool) {
	role := "subagents.roles." + agent
	if model := cmp.Or(s.values[role+".model"], s.values["subagents.models."+agent]); model != "" {
		return model, true
	}
	return "", s.personaChooses() || s.usersEffort(role)
}

func (s Settings) personaChooses() bool {
	for key := range s.values {
		chooses := strings.HasSuffix(key, ".model") || strings.HasSuffix(key, ".reasoning_effort")
		if chooses && strings.HasPrefix(key, "subagents.personas.") {
			return true
		}
	}
	return false
}

// id returns the model behind a name that the user has defined.
func (s Settings) id(name string) string { return cmp.Or(s.values["model."+name+".model"], name) }

func (s Settings) filtered() bool {
	return slices.ContainsFunc([]string{"allowed", "hidden", "disabled"}, func(list string) bool {
		return s.values["models."+list+"_models"] != ""
	})
}

func (s Settings) fixed() string {
	switch {
	case s.Unreadable != "" || os.Getenv("GROK_CONFIG") != "":
		return "some of the client's settings cannot be read, and they may choose a model"
	case !s.TakesModels():
		return "subagent_model_inheritance is not set to false, so a subagent that names a model may fail"
	case s.filtered():
		return "the client's settings restrict its models"
	}
	return ""
}

// Targets returns the models that the account offered when the client last asked. Any other fails the spawn.
func Targets() (targets []hook.Target) {
	for _, m := range jsonfile.Read(paths.Under(Dir(), "models_cache.json")).Get("models").Object() {
		info := m.Value.Object().Get("info").Object()
		if !info.Get("hidden").True() && string(info.Get("user_selectable")) != "false" {
			targets = append(targets, hook.Target{Name: m.Key.Text(), Model: info.Get("model").Text()})
		}
	}
	return targets
}

// sessionModel reads a session's model from its summary, because no event names it.
func sessionModel(session, transcript string) string {
	if !filepath.IsLocal(session) {
		return ""
	}
	// Sessions are filed under an encoding of the directory in which they started, which need not be the call's.
	dirs := []string{filepath.Dir(transcript)}
	if !filepath.IsAbs(transcript) || filepath.Base(dirs[0]) != session {
		dirs = nil
		projects, _ := os.ReadDir(paths.Under(Dir(), "sessions"))
		for _, project := range projects {
			dirs = append(dirs, paths.Under(Dir(), "sessions", project.Name(), session))
		}
	}
	for _, dir := range dirs {
		if summary := jsonfile.Read(filepath.Join(dir, "summary.json")); summary != nil {
			return summary.Get("current_model_id").Text()
		}
	}
	return ""
}
