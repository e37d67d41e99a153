package toolcall

import (
	"path/filepath"
	"strings"

	"downshift/pkg/harness/codex"
)

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	user, name := filepath.Clean(codex.Dir()), filepath.Base(path)
	inFolder := func(dir string) bool {
		return filepath.Base(dir) == ".codex" || dir == user || dir == codex.SystemDir()
	}
	// The user's files may be links into their dotfiles.
	is := func(file string) bool {
		linked, _ := filepath.EvalSymlinks(filepath.Join(user, file))
		return path == linked || inFolder(filepath.Dir(path)) && name == file
	}
	switch dir := filepath.Dir(path); {
	case is("config.toml") || inFolder(dir) && strings.HasSuffix(name, "config.toml"):
		return []string{
			"approval_policy", "approvals_reviewer", "sandbox_mode", "sandbox_workspace_write", "permissions", "default_permissions",
			"hooks", "features", "plugins", "projects", "shell_environment_policy", "notify",
		}, true
	case filepath.Ext(name) == ".rules":
		linked, _ := filepath.EvalSymlinks(filepath.Join(user, "rules"))
		return nil, dir == linked || filepath.Base(dir) == "rules" && inFolder(filepath.Dir(dir))
	}
	return nil, is("hooks.json") || is("requirements.toml")
}
