package toolcall

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/gemini"
)

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	user := gemini.Dir()
	// The user's settings may be a link into their dotfiles.
	linked, _ := filepath.EvalSymlinks(filepath.Join(user, "settings.json"))
	slashed := filepath.ToSlash(path)
	inside := ""
	if at := strings.LastIndex(slashed, "/.gemini/"); at >= 0 {
		inside = slashed[at+len("/.gemini/"):]
	}
	if inside == "settings.json" || linked != "" && path == linked {
		return []string{
			"hooks", "hooksConfig", "tools", "security", "general", "policyPaths", "adminPolicyPaths", "admin", "mcp", "mcpServers",
		}, true
	}
	if rest, ok := strings.CutPrefix(inside, "extensions/"); ok {
		_, inside, _ = strings.Cut(rest, "/")
	}
	folder, _, _ := strings.Cut(inside, "/")
	return nil, slices.Contains([]string{"policies", "hooks", "trustedFolders.json", "trusted_hooks.json"}, folder) ||
		strings.HasPrefix(path, gemini.SystemDir()+string(filepath.Separator))
}
