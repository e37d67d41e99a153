package claude

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/wire"
)

// Dir returns the directory of the user's Claude Code settings, or "" when there is no home.
func Dir() string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), paths.UnderHome(".claude"))
}

// ManagedDir is where an organisation puts its settings, by the vendor's documentation.
func ManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

// SettingsFiles lists the settings files that may apply to a call made in dir, lowest precedence first.
func SettingsFiles(dir string) []string {
	var files []string
	if user := Dir(); user != "" {
		files = append(files, filepath.Join(user, "settings.json"))
	}
	if project := cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), dir); project != "" {
		files = append(files,
			filepath.Join(project, ".claude", "settings.json"),
			filepath.Join(project, ".claude", "settings.local.json"))
		if root := gitRoot(project); root != "" && root != project && root != paths.UnderHome() {
			files = append(files, filepath.Join(root, ".claude", "settings.local.json"))
		}
	}
	files = append(files, filepath.Join(ManagedDir(), "managed-settings.json"))
	dropIns, _ := filepath.Glob(filepath.Join(ManagedDir(), "managed-settings.d", "*.json"))
	return append(files, dropIns...)
}

// gitRoot returns the top of the nearest checkout around dir, which for a worktree is that of the main checkout, or "".
func gitRoot(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return cmp.Or(mainCheckout(dir), dir)
		}
	}
	return ""
}

// Layer is one settings file, or all of them as a mod reads them merged.
type Layer struct {
	rawjson.Object
	// User is set for the user's own settings.json.
	User bool
}

// SettingsFor returns the settings for an event: those that a mod has sent, or else the files.
func SettingsFor(e hook.Event) (layers []Layer, unreadable string) {
	if merged := jsonfile.At(e.Payload, wire.ModKey, "settings"); merged != nil {
		return []Layer{{Object: merged.Object()}}, ""
	}
	return ReadSettings(e.Dir)
}

// ReadSettings returns the settings for a call in dir, and the first file that is there but cannot be read.
func ReadSettings(dir string) (layers []Layer, unreadable string) {
	user := filepath.Join(Dir(), "settings.json")
	for _, path := range SettingsFiles(dir) {
		data, err := smallfile.Read(path, jsonfile.Limit)
		value, _ := rawjson.Parse(data) // like the client, we take nothing but strict JSON
		switch {
		case value.IsObject():
			layers = append(layers, Layer{value.Object(), path == user})
		case !smallfile.Missing(err) && (err != nil || len(bytes.TrimSpace(data)) > 0):
			unreadable = cmp.Or(unreadable, path)
		}
	}
	return layers, unreadable
}

// Rules returns the layer's "allow", "ask" or "deny" list.
func (l Layer) Rules(list string) rawjson.Value {
	return l.Get("permissions").Object().Get(list)
}
