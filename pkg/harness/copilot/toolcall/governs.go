package toolcall

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/copilot"
)

// approvalsFile, in the user's folder, has what the client need not ask about again.
const approvalsFile = "permissions-config.json"

// Governs reports whether a file holds the client's permissions or hooks, and under which keys.
func (Client) Governs(path string) (keys []string, ok bool) {
	settingsKeys := []string{
		"hooks", "disableAllHooks", "disabledHooks", "enabledPlugins", "extraKnownMarketplaces", "trustedFolders",
		"defaultPermissionMode", "allowedUrls", "deniedUrls", "sandbox",
	}
	path = filepath.ToSlash(path)
	for _, name := range []string{"settings.json", "config.json"} {
		if inUserFolder(path, name) {
			return settingsKeys, true
		}
	}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		if strings.HasSuffix(path, "/.github/copilot/"+name) {
			return settingsKeys, true
		}
	}
	ofUser := slices.ContainsFunc([]string{"hooks", approvalsFile, "extensions", "installed-plugins"}, func(name string) bool {
		return inUserFolder(path, name)
	})
	ofProject := strings.Contains(path+"/", "/.github/hooks/") || strings.Contains(path+"/", "/.github/extensions/")
	return nil, ofUser || ofProject || isAtOrUnder(path, copilot.ManagedDir)
}

// inUserFolder reports whether a path is, or is under, an entry of the user's folder. That may be a link into their dotfiles.
func inUserFolder(path, name string) bool {
	entry := filepath.Join(copilot.Dir(), name)
	linked, _ := filepath.EvalSymlinks(entry)
	return strings.Contains(path+"/", "/.copilot/"+name+"/") || isAtOrUnder(path, entry) || isAtOrUnder(path, linked)
}

func isAtOrUnder(path, entry string) bool {
	return entry != "" && strings.HasPrefix(path+"/", filepath.ToSlash(entry)+"/")
}
