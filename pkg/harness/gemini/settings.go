package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// Dir returns the user's folder of the client, or "".
func Dir() string {
	return paths.Under(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), paths.UnderHome()), ".gemini")
}

// SystemDir is where an organisation puts its settings.
func SystemDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/GeminiCli"
	case "windows":
		return `C:\ProgramData\gemini-cli`
	}
	return "/etc/gemini-cli"
}

// Layer is one of the client's settings files.
type Layer struct {
	Path     string
	Settings rawjson.Object
}

// Settings is the client's settings, lowest precedence first.
type Settings []Layer

// ReadSettings reads the settings of a client that starts in a folder. With a broken file it does not start.
func ReadSettings(project string) Settings {
	system := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(SystemDir(), "settings.json"))
	var settings Settings
	for _, path := range []string{
		cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json")),
		filepath.Join(Dir(), "settings.json"), filepath.Join(project, ".gemini", "settings.json"), system,
	} {
		o := commented.Read(path)
		if o != nil && !slices.ContainsFunc(settings, func(l Layer) bool { return l.Path == path }) {
			settings = append(settings, Layer{path, o})
		}
	}
	return settings
}

// Get returns the value under a path of keys, or nil.
func (l Layer) Get(keys ...string) rawjson.Value { return jsonfile.At(l.Settings, keys...) }

// Get returns a setting from the file that wins, and that file's path.
func (s Settings) Get(keys ...string) (value rawjson.Value, path string) {
	for _, l := range slices.Backward(s) {
		if value := l.Get(keys...); !value.Absent() {
			return value, l.Path
		}
	}
	return nil, ""
}

// On reports whether a setting is true.
func (s Settings) On(keys ...string) bool {
	value, _ := s.Get(keys...)
	return value.True()
}

// ExtensionPaths returns a path under each extension's folder, enabled or not.
func ExtensionPaths(name string) (found []string) {
	root := filepath.Join(Dir(), "extensions")
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		install := commented.Read(filepath.Join(dir, ".gemini-extension-install.json"))
		if install.Get("type").Text() == "link" {
			dir = install.Get("source").Text()
		}
		found = append(found, filepath.Join(dir, name))
	}
	return found
}

// FilesIn lists a folder's files of one type. A path of that type stands for itself.
func FilesIn(path, extension string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil && filepath.Ext(path) == extension {
		return []string{path}
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == extension {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}
