package advice

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"downshift/pkg/harness/claude"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
)

// smallestWindow is the least autoCompactWindow that the client does not ignore.
const smallestWindow = 100_000

// Configured is what the client's settings have today, which a history does not show. None of it is advised again.
type Configured struct {
	change
	tools []tools.Tool
}

// ReadConfigured reads the settings that apply in every project: the user's and the managed ones.
// It reads neither a project's own settings nor the client's environment variables.
func ReadConfigured() Configured {
	var c Configured
	cacheModIsOn := true
	layers, _ := claude.ReadSettings("")
	for _, layer := range layers {
		if window := layer.Get("autoCompactWindow").Int(); window >= smallestWindow {
			c.window = window
		}
		if lifetime, err := time.ParseDuration(layer.Get("promptCacheTtl").Text()); err == nil {
			c.lifetime = lifetime
		}
		c.tools = slices.Concat(c.tools, hookedTools(layer.Object), pluginTools(layer.Object))
		if on := layer.Get("enabledPlugins").Object().Get("ds-cache@skills-dir"); on != nil {
			cacheModIsOn = on.True()
		}
	}
	// ds-cache has no command hook. The client loads its mod from this folder, with no entry in the settings.
	_, err := os.Stat(filepath.Join(claude.Dir(), "skills", tools.Cache.Binary(), "hooks", "register.js"))
	if err == nil && cacheModIsOn {
		c.tools = append(c.tools, tools.Cache)
	}
	return c
}

func hookedTools(settings rawjson.Object) (found []tools.Tool) {
	for _, event := range settings.Get("hooks").Object() {
		for _, h := range hookline.List(event.Value) {
			command, _ := hookline.Parse(h.Line)
			for tool := range spell.Programs(command) {
				found = append(found, tool)
			}
		}
	}
	return found
}

// pluginTools returns the tools that our marketplace plugin runs, if it is enabled.
func pluginTools(settings rawjson.Object) []tools.Tool {
	for _, plugin := range settings.Get("enabledPlugins").Object() {
		if strings.HasPrefix(plugin.Key.Text(), "downshift@") && plugin.Value.True() {
			return []tools.Tool{tools.Route, tools.Compact}
		}
	}
	return nil
}
