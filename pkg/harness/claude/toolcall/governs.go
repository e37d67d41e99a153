package toolcall

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/claude"
)

// governedKeys are the settings that decide what an agent may do, or whether our hooks run.
var governedKeys = []string{
	"permissions", "hooks", "disableAllHooks", "allowManagedHooksOnly", "enabledPlugins", "sandbox", "env", "apiKeyHelper", "autoMode",
}

// governedPaths are the beginnings, inside the client's folder, of the files that hold our mods, our plugin or a hook's script.
var governedPaths = []string{"/skills/ds-", "/hooks/", "/plugins/cache/downshift", "/plugins/installed_plugins.json"}

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	user := filepath.Clean(claude.Dir())
	settings := strings.HasPrefix(name, "settings") && filepath.Ext(name) == ".json" && (filepath.Base(dir) == ".claude" || dir == user)
	managed := strings.HasPrefix(path, claude.ManagedDir()+string(filepath.Separator))
	linked, _ := filepath.EvalSymlinks(filepath.Join(user, "settings.json")) // it may be a link into the user's dotfiles
	if settings || managed || path == linked {
		return slices.Clone(governedKeys), true
	}
	slashed := filepath.ToSlash(path)
	if isModsFile(slashed, filepath.ToSlash(user)) {
		return nil, true
	}
	return nil, name == ".claude.json" || slices.ContainsFunc(governedPaths, func(inside string) bool {
		return strings.Contains(slashed, "/.claude"+inside) || strings.HasPrefix(slashed, filepath.ToSlash(user)+inside)
	})
}

// isModsFile reports whether a file makes a mod of a skill's folder. Any mod can permit a call, and can set the variable
// that pauses our tools.
func isModsFile(path, userDir string) bool {
	inSkills, ok := strings.CutPrefix(path, userDir+"/skills/")
	if !ok {
		_, inSkills, _ = strings.Cut(path, "/.claude/skills/")
	}
	_, inSkill, _ := strings.Cut(inSkills, "/")
	return strings.HasPrefix(inSkill, "hooks/") || strings.HasPrefix(inSkill, ".claude-plugin/")
}
